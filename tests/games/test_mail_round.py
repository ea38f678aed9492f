"""A round of mail through real servers on loopback. One bad email, link or disk blocks nothing else."""

import errno
import json
import re
from pathlib import Path

import pytest

from citadel_pbem import verify
from citadel_pbem.mail import inbox, servers
from tests.helpers.arrival_forms import mail
from tests.helpers.bad_disks import unwritable
from tests.helpers.defective_files import FIND_GREAT, HOME, IN, TAKE, WAIT
from tests.helpers.doors import email_of, listed, paste_of, send_as_seen, snapshot, subject_of
from tests.helpers.game_table import seat_profile
from tests.helpers.mail_games import EVIL, GOOD, arrive, at_turn, codes, invitations, kinds, parsed, pasted, turns
from tests.helpers.mail_servers import DOWNLOAD, HANG_UP, HOST, PASSWORD, SIGN_IN, STALL
from tests.helpers.plain_citadel import played, ready

MAILBOX = Path("evil/mailbox.json")
TURN_4 = at_turn(4)
NAME_4, SUBJECT_4 = f"citadel-{TURN_4.game.id[:8]}-turn-004.json", subject_of(TURN_4.game)


def unrelated(subject, kind="", name="", size=100):
    message = parsed(f"From: shop@example.org\nSubject: {subject}\n\nWe saw the citadel.".encode())
    if kind:
        message.add_attachment(bytes(size), *kind.split("/"), filename=name)
    return message.as_bytes()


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

    messages = [parsed(envelope.content) for envelope in post.delivered]
    assert len(messages) == last.turns and len({message["Subject"] for message in messages[1:]}) == 1
    assert [it["In-Reply-To"] for it in messages[1:]] == [it["Message-ID"] for it in messages[:-1]]
    with post.inbox(GOOD) as imap:
        imap.select("INBOX", readonly=True)
        unmarked = imap.search(None, "UNSEEN UNANSWERED UNFLAGGED UNDELETED")[1][0].split()
    assert len(unmarked) == (last.turns + 1) // 2
    assert not any(PASSWORD.encode() in path.read_bytes() for path in Path().rglob("*") if path.is_file())


def test_answering_by_itself_is_off_until_chosen_and_goes_only_to_the_address_on_record(cli, evil, post):
    arrive(post, evil.play(orders=WAIT), sender="stranger@example.org")
    assert cli("evil", "mail").answered == [] and post.delivered == []
    cli("evil", "game", "--auto-reply", "on")
    assert cli("evil", "mail").answered == [evil.game.id]
    (envelope,) = post.delivered
    assert envelope.rcpt_tos == [GOOD] and verify(envelope.content)["turns"] == 5
    arrive(post, evil)
    assert cli("evil", "mail").sent == []


@pytest.mark.parametrize(
    ("before", "emails", "is_answered"),
    [
        (played(TAKE, None), [played(TAKE, None, HOME)], True),
        (played(TAKE, None), [played(TAKE, None, HOME), played(TAKE, None, WAIT)], False),
        (ready(), [played(FIND_GREAT)], False),
    ],
    ids=["the closing turn", "a fork", "a decision"],
)
def test_a_round_answers_only_where_there_is_nothing_to_decide(cli, post, before, emails, is_answered):
    seat_profile("evil", before, "evil")
    cli("evil", "account", *post.account_flags("evil"))
    cli("evil", "game", "--to", GOOD, "--auto-reply", "on")
    post.deliver(EVIL, *map(pasted, emails))
    result = cli("evil", "mail")
    assert result.received and bool(result.answered) == bool(post.delivered) == is_answered


# What is downloaded


def test_many_games_and_unrelated_emails_take_one_sign_in_to_fetch_one_to_send_and_one_for_the_copies(cli, evil, post):
    answered, *_ = invitations(["kim@example.org"] * 5)
    post.deliver(EVIL, *[b"Subject: Offer\r\n\r\nBuy the citadel-shaped cake.", b"Subject: News\r\n\r\nNone."] * 30)
    post.deliver(EVIL, pasted(answered.auto(1)))
    result = cli("evil", "mail")
    assert turns(result) == [2] and len(result.sent) == len(post.delivered) == len(post.emails_in(EVIL, "Sent")) == 5
    assert (len(post.logins), post.count(SIGN_IN), post.count(DOWNLOAD)) == (1, 2, 1)
    post.commands.clear()
    assert cli("evil", "mail").sent == [] and len(post.logins) == 1 and len(post.commands) < 10


def test_a_mere_mention_is_not_downloaded_from_a_server_that_searches_whole_words(cli, evil, post):
    post.rewrite = lambda data: data.replace(b"TEXT citadel- ", b"TEXT citadel ")
    files = [("image/jpeg", "1.jpg"), ("application/pdf", "tickets.pdf"), ("application/octet-stream", "film.mkv")]
    post.deliver(EVIL, unrelated("Citadel paints, half price"), *(unrelated("Our trip", *file) for file in files))
    assert cli("evil", "mail").received == [] and (post.count(b"BODYSTRUCTURE"), post.count(DOWNLOAD)) == (1, 0)


EMAILS = {
    "paste": mail(paste_of(TURN_4.game)),
    "short turn": mail(paste_of(TURN_4.game, short=True)),
    "named file": mail("Here", TURN_4.file(), filename=NAME_4),
    "renamed file": mail("For citadel-night", TURN_4.file(), filename="move.json"),
    "forward": mail("Here", email_of(TURN_4.game)),
    "marked automatic": b"Auto-Submitted: auto-generated\n" + pasted(TURN_4),
    "pluses in the paste": mail(paste_of(TURN_4.game).replace(" ", "+")),
    "pluses in the subject": mail("Here", TURN_4.file(), filename="my.move").replace(
        b"Re: a game", SUBJECT_4.replace(" ", "+").encode()
    ),
}


@pytest.mark.parametrize("form", EMAILS)
def test_a_turn_is_found_in_any_email_and_is_downloaded_once(cli, evil, post, form):
    post.deliver(EVIL, EMAILS[form])
    assert turns(cli("evil", "mail")) == [4]
    assert cli("evil", "mail").received == [] and post.count(DOWNLOAD) == 1


@pytest.mark.parametrize("refusal", [b"BAD Could not parse command", b"NO [CANNOT] Unsupported search"])
def test_a_server_that_refuses_our_search_gets_a_simpler_one(cli, evil, post, refusal):
    post.imap_faults[rb"SEARCH .*\bOR\b"] = refusal
    post.deliver(EVIL, unrelated("Minutes", "application/zip", "minutes.zip"), pasted(TURN_4))
    assert turns(cli("evil", "mail")) == [4] and post.count(DOWNLOAD) == 1


def test_a_server_that_keeps_hanging_up_on_our_search_gets_a_simpler_one(cli, evil, post):
    post.imap_faults[rb"SEARCH .*TEXT"] = HANG_UP
    post.deliver(EVIL, pasted(TURN_4))
    assert [codes(cli("evil", "mail", status=2)) for _ in range(3)] == [["no-connection"]] * 3
    assert turns(cli("evil", "mail")) == [4]


@pytest.mark.parametrize("last_line", [b"", b"* SEARCH\r\n"])
def test_a_search_may_be_answered_in_several_lines(cli, evil, post, last_line):
    def one_to_a_line(answer):
        return b"".join(b"* SEARCH %s\r\n" % uid for uid in answer[1].split()) + last_line

    post.rewrite = lambda data: re.sub(rb"\* SEARCH ([\d ]+)\r\n", one_to_a_line, data)
    other = played(IN, table=ready(turn_limit=9))
    seat_profile("evil", other, "evil")
    post.deliver(EVIL, b"Subject: Lunch\n\nAt one?", pasted(ready(seed=3)), pasted(other, subject="No telling"))
    result = cli("evil", "mail")
    assert (turns(result), result.sent) == ([1, 2], [evil.game.id])


def test_a_large_inbox_is_searched_in_pieces(cli, evil, post, monkeypatch):
    monkeypatch.setattr(inbox, "MOST_LISTED_AT_ONCE", 2)
    monkeypatch.setattr(inbox, "MOST_SEARCHED_AT_ONCE", 3)
    for number in range(4, 9):
        post.deliver(EVIL, unrelated("Lunch?"), pasted(at_turn(number)))
    assert turns(cli("evil", "mail")) == [4, 5, 6, 7, 8] and post.count(DOWNLOAD) == 5


def test_a_rebuilt_inbox_is_read_afresh(cli, evil, post):
    arrive(post, evil)
    cli("evil", "mail")
    bookmark = json.loads(MAILBOX.read_bytes())
    name = bookmark["mailbox"]
    assert name.split()[:2] == [EVIL, HOST] and name.split()[2].isdigit()
    post.deliver(EVIL, pasted(TURN_4))
    for changes, downloads in (({}, 1), ({"mailbox": "one since rebuilt", "uid": 10**6}, 2)):
        MAILBOX.write_bytes(json.dumps(bookmark | changes).encode())
        post.commands.clear()
        cli("evil", "mail")
        assert post.count(DOWNLOAD) == downloads and listed(cli, "evil").status == "your-move"


# What cannot be fetched


def test_a_large_email_on_a_link_that_drops_blocks_nothing(cli, evil, post):
    post.longest_answer = 500_000
    post.deliver(EVIL, unrelated("Citadel photos", "application/zip", "photos.zip", 1_500_000), pasted(TURN_4))
    result = cli("evil", "mail", status=2)
    assert turns(result) == [4] and codes(result) == ["no-connection"] and "Citadel photos" in result.message
    assert "will be tried again" in cli("evil", "mail", status=2).message
    assert "will not be tried again" in cli("evil", "mail", status=2).message
    assert cli("evil", "mail").problems == []


@pytest.mark.parametrize("fault", [b"NO [SERVERBUG] Cannot read it", b"OK Done", HANG_UP, STALL])
@pytest.mark.parametrize("asked", [DOWNLOAD, rb"BODY"], ids=["its text", "anything of it"])
def test_an_email_that_the_server_cannot_read_blocks_nothing_and_is_kept(cli, evil, post, monkeypatch, fault, asked):
    monkeypatch.setattr(servers, "PATIENCE", 2 if fault == STALL else 30)
    (other,) = invitations([GOOD])
    uid = arrive(post, other.auto(1))
    post.imap_faults[rb"FETCH (\S*,)?%d\b.*%b" % (uid, asked)] = fault
    post.deliver(EVIL, pasted(TURN_4))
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


def test_an_email_over_the_limit_is_a_problem_once_and_leaves_a_notice(cli, evil, post, monkeypatch):
    monkeypatch.setattr(inbox, "MAX_ARRIVAL", 1000)
    arrive(post, TURN_4)
    result = cli("evil", "mail", status=2)
    assert codes(result) == ["too-large"] and SUBJECT_4 in result.message
    assert kinds(cli("evil", "mail")) == ["not-kept"] and post.count(DOWNLOAD) == 0


def test_an_unwritable_game_blocks_no_other_and_its_turn_is_fetched_later(cli, evil, post):
    answered, _ = invitations([GOOD, GOOD])
    post.deliver(EVIL, pasted(TURN_4))
    arrive(post, answered.auto(1))
    with unwritable(evil.game.id, errno.EROFS):
        result = cli("evil", "mail", status=2)
    assert turns(result) == [2] and len(result.sent) == 1 and set(codes(result)) == {"cannot-write"}
    assert turns(cli("evil", "mail")) == [4]


# Sending


@pytest.mark.parametrize("drop", ["before", "after"])
def test_a_dropped_send_stays_in_the_outbox_and_the_retry_is_the_same_turn(cli, evil, post, drop):
    post.drop = drop
    assert cli("evil", "mail", status=2).problems[0]["code"] == "send-doubtful"
    assert listed(cli, "evil").status == "unsent"
    post.drop = ""
    assert cli("evil", "mail").sent == [evil.game.id] and cli("evil", "mail").sent == []
    assert len(post.delivered) == 1 + (drop == "after")
    assert len({parsed(envelope.content)["Message-ID"] for envelope in post.delivered}) == 1
    assert all(next(parsed(it.content).iter_attachments()).get_content() == evil.file() for it in post.delivered)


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


def test_a_turn_that_a_round_has_sent_meanwhile_does_not_go_twice(cli, evil, post):
    seen = snapshot("evil")
    cli("evil", "mail")
    send_as_seen(seen, PASSWORD)
    assert len(post.delivered) == 1


@pytest.mark.parametrize(("fault", "code"), [(HANG_UP, "send-doubtful"), ("552 5.3.4 Too big", "send-refused")])
def test_a_turn_that_cannot_be_sent_blocks_no_other(cli, evil, post, fault, code):
    post.smtp_faults["odd@example.org"] = fault
    invitations(["odd@example.org", "nobody@example.org", "odd@example.org", "", "kim@example.org"])
    rounds = [cli("evil", "mail", status=2) for _ in range(3 if fault == HANG_UP else 1)]
    assert {it for result in rounds for it in codes(result)} == {code, "address-refused", "no-address"}
    assert sorted(envelope.rcpt_tos[0] for envelope in post.delivered) == [GOOD, "kim@example.org"]


@pytest.mark.parametrize(
    ("step", "fault", "words"),
    [
        ("AUTH", "535 No", "name or password"),
        ("MAIL", "550 Daily limit", "Daily"),
        ("DATA", STALL, "stopped answering"),
    ],
)
def test_sending_stops_at_the_first_refusal_or_stall(cli, evil, post, monkeypatch, step, fault, words):
    monkeypatch.setattr(servers, "PATIENCE", 2 if fault == STALL else 30)
    invitations([GOOD] * 3)
    post.smtp_faults[step] = fault
    result = cli("evil", "mail", status=2)
    assert len(post.logins) == len(result.problems) == 1 and "3 other turns" in result.message
    assert words in result.message and [game["status"] for game in cli("evil", "games").games] == ["unsent"] * 4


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
    assert cli("evil", "mail").sent == [evil.game.id] and len(post.emails_in(EVIL, "Sent")) == 1


def test_a_turn_is_sent_once_although_its_copy_cannot_be_kept(cli, evil, post):
    post.imap_faults[rb" CREATE "] = b"NO [OVERQUOTA] Full"
    assert "no copy could be put in your Sent" in cli("evil", "mail").message
    assert cli("evil", "mail").sent == [] and len(post.delivered) == 1
