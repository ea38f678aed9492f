"""Servers, links and disks that misbehave: one bad thing blocks nothing else, and each error names its cause."""

import errno
import json
from email.message import EmailMessage
from pathlib import Path

import pytest

from citadel_pbem.mail import inbox, servers
from tests.helpers.arrival_forms import mail
from tests.helpers.bad_disks import unwritable
from tests.helpers.defective_files import WAIT
from tests.helpers.doors import email_of, file_name_of, paste_of, subject_of
from tests.helpers.mail_games import EVIL, GOOD, arrive, codes, invitations, signed_turn_3, status, turns
from tests.helpers.mail_servers import ACCENTS, DOWNLOAD, HANG_UP, HOST, PASSWORD, STALL, free_port

evil = pytest.fixture(signed_turn_3, name="evil")
SIGN_IN = rb"^\S+ (LOGIN|AUTHENTICATE) "
MAILBOX = Path("evil/mailbox.json")


def unrelated(subject, text="Hello", **attached):
    message = EmailMessage()
    message["From"], message["Subject"] = "shop@example.org", subject
    message.set_content(text)
    if attached:
        kind, size = attached["kind"].split("/"), attached.get("size", 100)
        message.add_attachment(bytes(size), *kind, filename=attached["name"])
    return message.as_bytes()


# What is downloaded


def test_50_games_and_5000_unrelated_emails_take_one_sign_in_to_fetch_one_to_send_and_one_for_the_copies(
    cli, evil, post
):
    games = [evil, *invitations(["kim@example.org"] * 49)]
    post.deliver(EVIL, *(b"Subject: Offer %d\r\n\r\nBuy the citadel-shaped cake." % n for n in range(0, 5000, 10)))
    post.deliver(EVIL, *(b"Subject: News %d\r\n\r\nNothing new." % n for n in range(4500)))
    arrive(post, games[1].auto(1))
    result = cli("evil", "mail")
    assert turns(result) == [2] and len(result.sent) == len(post.delivered) == 49
    assert (len(post.logins), post.count(SIGN_IN), post.count(DOWNLOAD)) == (1, 2, 1)
    assert len(post.emails_in(EVIL, "Sent")) == 49
    post.commands.clear()
    assert cli("evil", "mail").sent == [] and len(post.logins) == 1 and len(post.commands) < 10


def test_a_mere_mention_is_not_downloaded_from_a_server_that_searches_whole_words(cli, evil, post):
    post.rewrite = lambda data: data.replace(b"TEXT citadel- ", b"TEXT citadel ")
    post.deliver(
        EVIL,
        unrelated("Citadel paints, half price"),
        unrelated("Our trip", "We saw the citadel.", kind="image/jpeg", name="1.jpg"),
        unrelated("Your tickets", "For the citadel.", kind="application/pdf", name="tickets.pdf"),
        unrelated("The film", "Of the citadel.", kind="application/octet-stream", name="film.mkv"),
    )
    assert cli("evil", "mail").received == [] and (post.count(b"BODYSTRUCTURE"), post.count(DOWNLOAD)) == (1, 0)


@pytest.mark.parametrize("form", ["paste", "short turn", "named file", "renamed file", "forward"])
def test_a_turn_is_found_under_another_subject(cli, evil, post, form):
    game = evil.play(orders=WAIT).game
    forms = {
        "paste": lambda: mail(paste_of(game)),
        "short turn": lambda: mail(paste_of(game, short=True)),
        "named file": lambda: mail("Here", evil.file(), filename=file_name_of(game)),
        "renamed file": lambda: mail("For citadel-night", evil.file(), filename="move.json"),
        "forward": lambda: mail("Here", email_of(game)),
    }
    post.deliver(EVIL, forms[form]())
    assert turns(cli("evil", "mail")) == [4]
    assert cli("evil", "mail").received == [] and post.count(DOWNLOAD) == 1


@pytest.mark.parametrize("refusal", [b"BAD Could not parse command", b"NO [CANNOT] Unsupported search"])
def test_a_server_that_refuses_our_search_gets_a_simpler_one(cli, evil, post, refusal):
    post.imap_faults[rb"SEARCH .*\bOR\b"] = refusal
    post.deliver(EVIL, unrelated("Minutes", kind="application/zip", name="minutes.zip"))
    arrive(post, evil.play(orders=WAIT))
    assert turns(cli("evil", "mail")) == [4] and post.count(DOWNLOAD) == 1


def test_a_server_that_keeps_hanging_up_on_our_search_gets_a_simpler_one(cli, evil, post):
    post.imap_faults[rb"SEARCH .*TEXT"] = HANG_UP
    arrive(post, evil.play(orders=WAIT))
    assert [codes(cli("evil", "mail", status=2)) for _ in range(3)] == [["no-connection"]] * 3
    assert turns(cli("evil", "mail")) == [4]


def test_a_large_inbox_is_searched_in_pieces(cli, evil, post, monkeypatch):
    monkeypatch.setattr(inbox, "MOST_LISTED_AT_ONCE", 2)
    monkeypatch.setattr(inbox, "MOST_SEARCHED_AT_ONCE", 3)
    for table in invitations([GOOD] * 7):
        post.deliver(EVIL, unrelated("Lunch?"))
        arrive(post, table.auto(1))
    assert turns(cli("evil", "mail")) == [2] * 7 and post.count(DOWNLOAD) == 7


def test_a_rebuilt_inbox_is_read_afresh(cli, evil, post):
    arrive(post, evil)
    cli("evil", "mail")
    bookmark = json.loads(MAILBOX.read_bytes())
    name = bookmark["mailbox"]
    assert name.split()[:2] == [EVIL, HOST] and name.split()[2].isdigit()
    arrive(post, evil.play(orders=WAIT))
    for changes, downloads in (({}, 1), ({"mailbox": "one since rebuilt", "uid": 10**6}, 2)):
        MAILBOX.write_bytes(json.dumps(bookmark | changes).encode())
        post.commands.clear()
        cli("evil", "mail")
        assert post.count(DOWNLOAD) == downloads and status(cli, evil) == "your-move"


# One bad thing


def test_a_large_email_on_a_link_that_drops_blocks_nothing(cli, evil, post):
    post.longest_answer = 500_000
    post.deliver(EVIL, unrelated("Citadel photos", kind="application/zip", name="photos.zip", size=1_500_000))
    arrive(post, evil.play(orders=WAIT))
    result = cli("evil", "mail", status=2)
    assert turns(result) == [4] and codes(result) == ["no-connection"] and "Citadel photos" in result.message
    assert "will be tried again" in cli("evil", "mail", status=2).message
    assert "will not be tried again" in cli("evil", "mail", status=2).message
    assert cli("evil", "mail").problems == []


@pytest.mark.parametrize("fault", [b"NO [SERVERBUG] Cannot read it", b"OK Done", HANG_UP, STALL])
@pytest.mark.parametrize("asked", [DOWNLOAD, rb"BODY"], ids=["its text", "anything of it"])
def test_an_email_that_the_server_cannot_read_blocks_nothing_and_is_not_lost(
    cli, evil, post, monkeypatch, fault, asked
):
    monkeypatch.setattr(servers, "PATIENCE", 3 if fault == STALL else 30)
    (other,) = invitations([GOOD])
    uid = arrive(post, other.auto(1))
    post.imap_faults[rb"FETCH (\S*,)?%d\b.*%b" % (uid, asked)] = fault
    arrive(post, evil.play(orders=WAIT))
    rounds = [cli("evil", "mail", status=2) for _ in range(3 if fault == STALL else 5)]
    assert [turn for result in rounds for turn in turns(result)] == [4] and "was not fetched" in rounds[-1].message
    post.imap_faults.clear()
    assert turns(cli("evil", "mail")) == [2]


def test_an_unreadable_email_is_forgotten_when_it_leaves_the_inbox(cli, evil, post):
    arrive(post, evil)
    post.imap_faults[DOWNLOAD] = b"NO Cannot read it"
    assert codes(cli("evil", "mail", status=2)) == ["email-unreadable"]
    post.empty()
    assert cli("evil", "mail").problems == []


def test_an_email_over_the_limit_is_named_once(cli, evil, post, monkeypatch):
    monkeypatch.setattr(inbox, "MAX_ARRIVAL", 1000)
    arrive(post, evil)
    result = cli("evil", "mail", status=2)
    assert codes(result) == ["too-large"] and subject_of(evil.game) in result.message
    assert cli("evil", "mail").problems == [] and post.count(DOWNLOAD) == 0


def test_an_unwritable_game_blocks_no_other_and_its_turn_is_fetched_later(cli, evil, post):
    answered, _ = invitations([GOOD, GOOD])
    arrive(post, evil.play(orders=WAIT))
    arrive(post, answered.auto(1))
    with unwritable(evil.game.id, errno.EROFS):
        result = cli("evil", "mail", status=2)
    assert turns(result) == [2] and len(result.sent) == 1 and set(codes(result)) == {"cannot-write"}
    assert turns(cli("evil", "mail")) == [4]


def test_on_a_full_disk_a_turn_is_not_sent_again_and_again(cli, evil, post):
    post.drop = "before"
    cli("evil", "mail", status=2)
    post.drop = ""
    with unwritable("evil", errno.ENOSPC):
        for _ in range(3):
            assert "disk is full" in cli("evil", "mail", status=2).message
    assert post.delivered == [] and cli("evil", "mail").sent == [evil.game.id]


def test_a_turn_is_sent_only_once_if_the_disk_fills_just_as_it_goes(cli, evil, post):
    with unwritable("evil", errno.ENOSPC, when=lambda: post.delivered):
        assert [cli("evil", "mail", status=2).sent for _ in range(3)] == [[evil.game.id], [], []]
    assert len(post.delivered) == 1


@pytest.mark.parametrize("fault", [HANG_UP, "552 5.3.4 Too big"])
def test_a_turn_that_cannot_be_sent_blocks_no_other(cli, evil, post, fault):
    post.smtp_faults["odd@example.org"] = fault
    invitations(["odd@example.org", "nobody@example.org", "odd@example.org", "", "kim@example.org"])
    for _ in range(3 if fault == HANG_UP else 1):
        cli("evil", "mail", status=2)
    assert sorted(envelope.rcpt_tos[0] for envelope in post.delivered) == [GOOD, "kim@example.org"]


@pytest.mark.parametrize("fault", ["password", "sender", "stall"])
def test_sending_stops_at_the_first_refusal_or_stall(cli, evil, post, monkeypatch, fault):
    invitations([GOOD] * 3)
    if fault == "password":
        post.password = "another"
    elif fault == "sender":
        post.smtp_faults["MAIL"] = "550 5.4.5 Daily limit reached"
    else:
        monkeypatch.setattr(servers, "PATIENCE", 3)
        post.smtp_faults["DATA"] = STALL
    result = cli("evil", "mail", status=2)
    assert len(post.logins) == len(result.problems) == 1 and "3 other turns" in result.message
    assert fault != "stall" or "stopped answering" in result.message
    assert [game["status"] for game in cli("evil", "games").games] == ["unsent"] * 4


def test_a_password_that_the_inbox_refuses_is_not_tried_for_sending(cli, evil, post, monkeypatch):
    monkeypatch.setenv("CITADEL_PBEM_MAIL_PASSWORD", "wrong")
    assert codes(cli("evil", "mail", status=2)) == ["wrong-password"]
    assert (post.count(SIGN_IN), post.logins) == (1, [])


# The true cause


@pytest.mark.parametrize(
    ("step", "answer", "code", "later"),
    [
        ("AUTH", "535 5.7.8 Bad credentials", "wrong-password", False),
        ("AUTH", "454 4.7.0 Our database is down", "server-unavailable", True),
        ("AUTH", "554 5.7.1 This account is suspended", "account-refused", False),
        ("MAIL", "553 5.7.1 You do not own that address", "send-refused", False),
        ("RCPT", "550 5.1.1 No such mailbox", "address-refused", False),
        ("RCPT", "450 4.2.0 Greylisted", "send-refused", True),
        ("DATA", "554 5.7.1 It looks like spam", "send-refused", False),
        ("DATA", "451 4.3.0 Queue full", "send-refused", True),
    ],
)
def test_what_the_smtp_server_refuses(cli, evil, post, step, answer, code, later):
    post.smtp_faults[step] = answer  # After a refused AUTH, it hangs up.
    (problem,) = cli("evil", "mail", status=2).problems
    assert problem["code"] == code and answer in problem["message"] and ("Try later" in problem["message"]) == later


def test_a_servers_words_are_plain_text_and_never_hold_the_password(cli, evil, post):
    post.smtp_faults["DATA"] = "554-\x1b[2JSee\r\n554 the rules"
    assert "“554 [2JSee the rules”" in cli("evil", "mail", status=2).message
    post.smtp_faults["AUTH"] = f"535 {PASSWORD[:9]}... is not it"
    assert "(code 535)" in cli("evil", "mail", status=2).message
    post.imap_faults[SIGN_IN] = f"NO {PASSWORD} is not it".encode()
    assert "is not it" not in cli("evil", "mail", status=2).message


@pytest.mark.parametrize(
    ("command", "fault", "code", "words"),
    [
        (SIGN_IN, b"NO [UNAVAILABLE] Back in an hour", "server-unavailable", "“[UNAVAILABLE] Back in an hour”"),
        (SIGN_IN, b"NO [ALERT] Too many simultaneous connections", "server-unavailable", "Try later"),
        (SIGN_IN, b"NO [ALERT] IMAP is turned off", "account-refused", "IMAP is turned off"),
        (SIGN_IN, b"NO [ALERT] Application-specific password needed", "wrong-password", "app password"),
        (SIGN_IN, b"NO [AUTHENTICATIONFAILED] No", "wrong-password", "refused the name or password"),
        (SIGN_IN, HANG_UP, "no-connection", "dropped"),
        (SIGN_IN, STALL, "no-connection", "no answer"),
        (b"EXAMINE", b"NO [UNAVAILABLE] Being moved", "server-unavailable", "“[UNAVAILABLE] Being moved”"),
    ],
)
def test_what_the_imap_server_refuses(cli, evil, post, monkeypatch, command, fault, code, words):
    monkeypatch.setattr(servers, "PATIENCE", 3 if fault == STALL else 30)
    post.imap_faults[command] = fault
    result = cli("evil", "mail", status=2)
    assert codes(result) == [code] and words in result.message
    assert bool(result.sent) == (code != "wrong-password")


@pytest.mark.parametrize("method", ["PLAIN", "LOGIN", "CRAM-MD5"])
def test_each_method_of_signing_in_to_send(cli, evil, post, method):
    post.methods, post.password = f"XOAUTH2 {method}", "another"
    assert codes(cli("evil", "mail", status=2)) == ["wrong-password"]
    post.password = PASSWORD
    assert cli("evil", "mail").sent == [evil.game.id] and len(post.logins) == 2


def test_a_server_that_takes_no_passwords(cli, evil, post):
    post.methods = "XOAUTH2"
    assert codes(cli("evil", "mail", status=2)) == ["oauth-only"] and post.logins == []


def test_a_port_that_nothing_listens_on(cli, post):
    flags = post.account_flags("evil")
    flags[5] = f"{HOST}:{free_port()}"
    assert "nothing answers on port" in cli("evil", "account", *flags, "--test", status=2).message


@pytest.mark.parametrize(
    "typed", ["correct\u00a0horse", "\u200ecorrect\u202fhorse\u00a0", "correct horse\n"], ids=range(3)
)
def test_a_password_copied_from_a_web_page_signs_in(cli, evil, post, monkeypatch, typed):
    monkeypatch.setenv("CITADEL_PBEM_MAIL_PASSWORD", typed)
    assert cli("evil", "mail").sent == [evil.game.id]


@pytest.mark.parametrize("typed", ["crème brûlée", "cre\u0300me bru\u0302le\u0301e"], ids=["composed", "decomposed"])
def test_a_password_with_accents_signs_in(cli, post, monkeypatch, typed):
    monkeypatch.setenv("CITADEL_PBEM_MAIL_PASSWORD", typed)
    post.password = ACCENTS
    assert "Both servers accept it" in cli("zoe", "account", *post.account_flags("zoe"), "--test").message


def test_a_password_that_cannot_be_sent_is_explained(cli, evil, post, monkeypatch):
    post.rewrite = lambda data: data.replace(b" AUTH=PLAIN", b"")
    for typed, words in ((ACCENTS, "takes no accents"), ("two\nlines", "line break")):
        monkeypatch.setenv("CITADEL_PBEM_MAIL_PASSWORD", typed)
        result = cli("evil", "mail", status=2)
        assert codes(result) == ["bad-password"] and words in result.message
    assert post.count(SIGN_IN) == 0
