"""A round of mail through real servers on loopback: signing in, sending, fetching and answering by itself."""

from pathlib import Path

import keyring
import pytest

from citadel_pbem import verify
from tests.helpers.arrival_forms import mail
from tests.helpers.defective_files import FIND_GREAT, HOME, IN, TAKE, WAIT
from tests.helpers.doors import game_folder, subject_of
from tests.helpers.game_table import cheated, seat_profile
from tests.helpers.mail_games import EVIL, GOOD, arrive, parsed, signed_turn_3
from tests.helpers.mail_servers import HOST, PASSWORD, MemoryKeyStore
from tests.helpers.plain_citadel import played

evil = pytest.fixture(signed_turn_3, name="evil")


def test_two_profiles_finish_a_game_through_real_servers(cli, post):
    cli("good", "account", *post.account_flags("good", "starttls"), "--test")
    cli("evil", "account", *post.account_flags("evil"), "--test")
    terms = ["--terms", "turn_limit=4"]
    last = cli("evil", "new", "--side", "evil", "--name", "É", "--email", EVIL, "--to", GOOD, *terms, "--out", "t.json")
    assert cli("evil", "mail").sent == [last.game]
    while last.to_move:
        side = last.to_move
        fetched = cli(side, "mail")
        assert [it["turns"] for it in fetched.received] == [last.turns] and fetched.sent == fetched.answered == []
        last = cli(side, "play", "--auto", "--name", "G", "--out", "t.json")
        assert cli(side, "mail").sent == [last.game]
    assert cli("good", "mail").received[0]["audited"]

    messages = [parsed(envelope) for envelope in post.delivered]
    assert len(messages) == last.turns and len({message["Subject"] for message in messages[1:]}) == 1
    assert [it["In-Reply-To"] for it in messages[1:]] == [it["Message-ID"] for it in messages[:-1]]
    assert all(b"\\" not in flags for flags in post.flags(GOOD)) and len(post.flags(GOOD)) == (last.turns + 1) // 2
    assert not any(PASSWORD.encode() in path.read_bytes() for path in Path().rglob("*") if path.is_file())


def test_a_wrong_password(cli, evil, post, monkeypatch):
    monkeypatch.setenv("CITADEL_PBEM_MAIL_PASSWORD", "wröng")
    assert cli("evil", "account", "--test", status=2).code == "wrong-password"
    monkeypatch.setenv("CITADEL_PBEM_MAIL_PASSWORD", "wrong")
    assert cli("evil", "account", "--test", status=2).code == "wrong-password"
    assert cli("evil", "mail", status=2).problems[0]["code"] == "wrong-password"
    assert cli("evil", "games").games[0]["status"] == "unsent"


@pytest.mark.parametrize("security", ["tls", "starttls"])
@pytest.mark.parametrize("fault", ["unknown authority", "another name"])
def test_a_bad_certificate_gets_no_password(cli, evil, post, security, fault):
    flags = post.account_flags("evil", security)
    flags = flags[:2] + flags[4:] if fault == "unknown authority" else [it.replace(HOST, "localhost") for it in flags]
    cli("evil", "account", *flags)
    assert [it["code"] for it in cli("evil", "mail", status=2).problems] == ["bad-certificate"] * 2
    assert post.logins == []


def test_a_server_with_no_tls_gets_no_password(cli, evil, post):
    flags = post.account_flags("evil")
    for security in ("starttls", "tls"):
        flags[5] = f"{HOST}:{post.smtp['clear'].port}:{security}"
        assert cli("evil", "account", *flags, "--test", status=2).code == "no-tls"
    flags[5] = f"{HOST}:{post.smtp['clear'].port}:none"
    assert cli("evil", "account", *flags, status=2).code == "bad-server"
    assert post.logins == []


@pytest.mark.parametrize("drop", ["before", "after"])
def test_a_dropped_send_stays_in_the_outbox_and_the_retry_is_the_same_turn(cli, evil, post, drop):
    post.drop = drop
    assert cli("evil", "mail", status=2).problems[0]["code"] == "send-doubtful"
    assert cli("evil", "games").games[0]["status"] == "unsent"
    post.drop = ""
    assert cli("evil", "mail").sent == [evil.game.id] and cli("evil", "mail").sent == []
    assert len(post.delivered) == 1 + (drop == "after")
    assert len({parsed(envelope)["Message-ID"] for envelope in post.delivered}) == 1
    assert all(next(parsed(it).iter_attachments()).get_content() == evil.file() for it in post.delivered)


def test_an_unknown_or_missing_address(cli, evil):
    for address, code in (("nobody@example.org", "address-refused"), ("", "no-address")):
        cli("evil", "game", "--to", address)
        assert cli("evil", "mail", status=2).problems[0]["code"] == code


def test_mail_that_is_duplicated_or_out_of_order(cli, evil, post):
    for table in (played(IN, None, WAIT), played(IN), played(IN, None, WAIT)):
        arrive(post, table)
    assert [it["turns"] for it in cli("evil", "mail").received] == [4]
    assert cli("evil", "mail").received == []


def test_answering_by_itself_is_off_until_chosen_and_goes_only_to_the_address_on_record(cli, evil, post):
    arrive(post, evil.play(orders=WAIT), sender="stranger@example.org")
    assert cli("evil", "mail").answered == [] and post.delivered == []
    cli("evil", "game", "--auto-reply", "on")
    assert cli("evil", "mail").answered == [evil.game.id]
    (envelope,) = post.delivered
    assert envelope.rcpt_tos == [GOOD] and verify(envelope.content)["turns"] == 5
    arrive(post, evil)
    assert cli("evil", "mail").sent == []


@pytest.mark.parametrize("case", ["closing", "decision", "illegal", "fork", "restored"])
def test_what_is_answered_by_itself(cli, post, case):
    table = played(TAKE, None) if case != "decision" else played()
    seat_profile("evil", table, "evil")
    cli("evil", "account", *post.account_flags("evil"))
    cli("evil", "game", "--to", GOOD, "--auto-reply", "on")
    if case == "restored":
        (game_folder("evil") / "signed.json").unlink()
    if case == "illegal":
        cli("evil", "mail")
        post.delivered.clear()
        post.deliver(EVIL, mail("citadel-", cheated(table)))
    else:
        arrive(post, played(FIND_GREAT) if case == "decision" else played(TAKE, None, HOME))
    if case == "fork":
        arrive(post, played(TAKE, None, WAIT))
    result = cli("evil", "mail")
    assert result.received and bool(result.answered) == bool(post.delivered) == (case == "closing")


@pytest.mark.parametrize("priority", [1, 0.5])
def test_the_password_goes_only_to_a_recommended_key_store(cli, post, monkeypatch, priority):
    store = MemoryKeyStore()
    store.priority = priority
    monkeypatch.setattr(keyring, "get_keyring", lambda: store)
    cli("evil", "account", *post.account_flags("evil"))
    monkeypatch.delenv("CITADEL_PBEM_MAIL_PASSWORD")
    assert list(store.passwords.values()) == [PASSWORD] * (priority == 1)
    cli("evil", "mail", status=0 if priority == 1 else 2)
    cli("evil", "account", "--remove")
    assert store.passwords == {}


def test_a_forgotten_attachment_is_reported(cli, evil, post):
    post.deliver(EVIL, f"From: {GOOD}\nSubject: Re: {subject_of(evil.game)}\n\nYour move!".encode())
    assert "no turn in it" in cli("evil", "mail").message
