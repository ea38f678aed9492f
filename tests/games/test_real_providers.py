"""What real mail providers, key stores and clocks do, and addresses that change."""

import email.policy
import re
from pathlib import Path
from urllib.parse import parse_qs, unquote_plus, urlsplit

import keyring
import keyring.errors
import pytest

from citadel_pbem import verify
from citadel_pbem.games.listing import summaries
from citadel_pbem.mail.letter import Letter
from citadel_pbem.mail.providers import PROVIDERS
from tests.helpers.defective_files import IN, WAIT
from tests.helpers.doors import (
    account_of,
    change_settings,
    copied,
    email_of,
    mail_session,
    new_citadel,
    opened,
    send_as_seen,
    signed,
    snapshot,
)
from tests.helpers.game_table import seat_profile
from tests.helpers.mail_games import EVIL, GOOD, arrive, kinds, pasted, signed_turn_3, turns
from tests.helpers.mail_servers import PASSWORD, MemoryKeyStore
from tests.helpers.plain_citadel import SETUP, played, ready

evil = pytest.fixture(signed_turn_3, name="evil")
GAME = ready().game.id


@pytest.mark.parametrize("last_line", [b"", b"* SEARCH\r\n"])
def test_a_search_may_be_answered_in_several_lines(cli, evil, post, last_line):
    def one_to_a_line(answer):
        return b"".join(b"* SEARCH %s\r\n" % uid for uid in answer[1].split()) + last_line

    post.rewrite = lambda data: re.sub(rb"\* SEARCH ([\d ]+)\r\n", one_to_a_line, data)
    other = played(IN, table=ready(turn_limit=9))
    seat_profile("evil", other, "evil")
    post.deliver(EVIL, b"Subject: Lunch\n\nAt one?", pasted(ready(seed=3)), pasted(other, subject="No telling"))
    result = cli("evil", "mail")
    assert (turns(result), result.sent) == ([1, 2], [GAME])


@pytest.mark.parametrize("way", ["a round", "the window"])
@pytest.mark.parametrize("folder", ["", '"Sent Items"'])
def test_one_copy_is_put_in_sent(cli, evil, post, way, folder):
    if folder:
        with post.inbox(EVIL) as imap:
            imap.create(folder)
    if way == "a round":
        cli("evil", "mail")
    else:
        send_as_seen(snapshot("evil"), PASSWORD)
    cli("evil", "mail")
    (copy,) = post.emails_in(EVIL, folder or "Sent")
    assert verify(copy)["turns"] == 3 and post.emails_in(EVIL, "INBOX") == []


def test_no_second_copy_is_put_in_sent_where_the_provider_files_its_own(cli, evil, post):
    with post.inbox(EVIL) as imap:
        imap.create("Sent")
        imap.append("Sent", None, None, email_of(evil.game).as_bytes())
    assert cli("evil", "mail").sent == [GAME] and len(post.emails_in(EVIL, "Sent")) == 1


def test_a_turn_is_sent_once_although_its_copy_cannot_be_kept(cli, evil, post):
    post.imap_faults[rb" CREATE "] = b"NO [OVERQUOTA] Full"
    assert "no copy could be put in your Sent" in cli("evil", "mail").message
    assert cli("evil", "mail").sent == [] and len(post.delivered) == 1


@pytest.mark.parametrize("is_offered", [True, False])
def test_the_program_says_who_it_is_before_it_opens_the_inbox_where_that_is_offered(cli, evil, post, is_offered):
    def with_or_without_id(data):
        return data.replace(b" ID ", b" ").replace(b"IMAP4rev1", b"IMAP4rev1 ID" if is_offered else b"IMAP4rev1")

    post.rewrite = lambda data: with_or_without_id(data) if b"CAPABILITY" in data else data
    cli("evil", "account", "--test")
    commands = [line.split()[1] for line in post.commands]
    assert (b"ID" in commands[commands.index(b"LOGIN") : commands.index(b"EXAMINE")]) == is_offered


def test_a_refused_id_stops_nothing(cli, evil, post):
    post.imap_faults[rb" ID "] = b"BAD No"
    assert cli("evil", "mail").sent == [GAME] and post.count(rb" ID ")


def test_a_name_with_a_space_or_a_quotation_mark_signs_in(cli, evil, post):
    post.rewrite = lambda data: data.replace(rb'LOGIN "Kim \"K\" Lee" ', b"LOGIN %s " % EVIL.encode())
    assert "Both servers accept it" in cli("evil", "account", "--user", 'Kim "K" Lee', "--test").message


def test_fastmails_basic_plan_is_said_to_have_no_imap():
    assert "Basic plan has no IMAP" in PROVIDERS["Fastmail"].advice and PROVIDERS["Fastmail"].restricts_access


def test_a_plus_in_an_address_outlasts_outlooks_second_decoding():
    link = Letter(played(IN).game, "kim+citadel@example.org").compose("outlook").link
    (decoded_once,) = parse_qs(urlsplit(link).query)["to"]
    assert unquote_plus(decoded_once) == "kim+citadel@example.org"


class LockedKeyStore(MemoryKeyStore):
    prompts = 0
    is_locked = True

    def get_password(self, service, user):
        self.prompts += 1
        if self.is_locked:
            raise keyring.errors.KeyringLocked("Failed to unlock the collection!")
        return PASSWORD


def test_a_locked_key_store_is_asked_once_and_named(cli, evil, monkeypatch):
    store = LockedKeyStore()
    monkeypatch.setattr(keyring, "get_keyring", lambda: store)
    session = mail_session("evil")
    for _ in range(3):
        session.check_unattended(print)
    assert store.prompts == 1 and "key store, which is locked" in session.notice.text
    monkeypatch.delenv("CITADEL_PBEM_MAIL_PASSWORD")
    assert cli("evil", "mail", status=2).code == "key-store-locked"
    store.is_locked = False
    assert session.password_for(account_of("evil")) == PASSWORD  # The player checks mail.
    assert session.check_unattended(print).sent == [GAME] and session.notice is None


def test_an_address_that_comes_too_late_to_be_signed_is_refused(cli):
    cli("evil", "new", "--side", "evil", "--name", "E", "--email", EVIL, "--out", "t.json")
    cli("good", "open", "t.json")
    cli("good", "play", "--auto", "--out", "t.json")
    cli("evil", "open", "t.json")
    refusal = cli("evil", "play", "--auto", "--email", "new@example.org", "--out", "t.json", status=2)
    assert refusal.code == "address-is-signed" and "game --to" in refusal.message
    assert cli("evil", "play", "--auto", "--email", EVIL.title(), "--out", "t.json").turns == 3


def test_the_emails_of_a_game_under_way_tell_of_an_address_that_has_changed_in_the_settings(cli):
    change_settings("evil", email=EVIL)
    table = played()
    table.game = new_citadel(cli, "evil", SETUP)
    opened(cli, "evil", played(IN, table=table).file())
    signed(cli, "evil", "play")
    assert "My address" not in copied("evil")
    change_settings("evil", email="new@example.org")
    cli("evil", "export", "--out", "t.eml")
    message = email.message_from_bytes(Path("t.eml").read_bytes(), policy=email.policy.default)
    for text in (copied("evil"), message.get_body(("html",)).get_content()):
        assert "My address is now new@example.org" in text
    assert "new@example.org" in message["From"]
    invitation = signed(cli, "evil", "new", "--side", "good")
    change_settings("evil", email="newer@example.org")
    assert "My address is now newer@example.org" in copied("evil", invitation.id)


def test_a_turn_from_another_address_offers_that_address_and_does_not_use_it(cli, evil, post):
    arrive(post, evil.play(orders=WAIT), sender="new@example.org")
    (notice,) = cli("evil", "mail").notices
    assert notice["kind"] == "new-address" and "new@example.org" in notice["message"]
    cli("evil", "play", "--out", "t.json")
    assert kinds(cli("evil", "mail")) == ["new-address"] and post.delivered[-1].rcpt_tos == [GOOD]
    cli("evil", "game", "--to", "new@example.org")
    assert cli("evil", "games").notices == []


def test_an_address_that_was_declined_is_not_offered_again_and_nor_is_the_one_on_record(cli, evil, post):
    for sender, offered in (("new@example.org", True), ("new@example.org", False), (GOOD.title(), False)):
        arrive(post, evil.play(orders=WAIT), sender)
        assert kinds(cli("evil", "mail")) == (["new-address"] if offered else [])
        cli("evil", "games", "--dismiss")
        evil.game = signed(cli, "evil", "play")


def test_an_old_turn_from_another_address_offers_nothing(cli, evil, post):
    arrive(post, played(IN), sender="stranger@example.org")
    assert cli("evil", "mail").notices == []


def test_waiting_is_measured_by_this_computers_clock(cli):
    table = played(IN, None)
    profile = seat_profile("evil", table, "evil")
    Path("t.json").write_bytes(table.forged({"orders": WAIT}, time="2015-01-01T00:00:00Z"))
    cli("evil", "open", "t.json")
    assert summaries(profile)[0].waited() == "just now"
    cli("evil", "play", "--out", "t.json")  # An empty reply has the time of the turn before.
    assert summaries(profile)[0].waited() == "just now"
