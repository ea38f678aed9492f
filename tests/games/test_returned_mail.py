"""What comes back to the sender, through real servers."""

from pathlib import Path

import pytest

from tests.helpers import returned_emails
from tests.helpers.arrival_forms import mail
from tests.helpers.doors import file_name_of, game_folder, note_as_sent, opened, signed, subject_of
from tests.helpers.mail_games import EVIL, GOOD, at_turn, codes, kinds, parsed, pasted, status, turns

MAILBOX = Path("evil/mailbox.json")


@pytest.fixture(autouse=True)
def sent(cli, evil, post):
    cli("evil", "mail")
    return post.delivered[0].content


def bounce(post, which=-1, form="report with headers only"):
    post.deliver(EVIL, returned_emails.bounces(post.delivered[which].content)[form])


def test_every_form_of_bounce_is_seen_and_the_turn_goes_once_the_address_is_mended(cli, evil, post, sent):
    forms = returned_emails.bounces(sent)
    for count, form in enumerate(forms, 1):
        bounce(post, form=form)
        result = cli("evil", "mail", status=2)
        assert (codes(result), result.received, result.sent, status(cli, evil)) == (["bounced"], [], [], "unsent"), form
        cli("evil", "game", "--to", f"kim{count}@example.org")
        assert cli("evil", "mail").sent == [evil.game.id] and status(cli, evil) == "waiting"
        assert post.delivered[-1].rcpt_tos == [f"kim{count}@example.org"]
    assert len({parsed(envelope.content)["Message-ID"] for envelope in post.delivered}) == len(forms) + 1


def test_a_bounce_is_a_problem_once_and_a_notice_until_the_turn_goes_again(cli, evil, post):
    for _ in range(2):
        assert cli("evil", "mail").notices == []
        bounce(post, form="report")
        assert codes(cli("evil", "mail", status=2)) == ["bounced"]
        later = cli("evil", "mail")
        assert later.problems == [] and kinds(later) == kinds(cli("evil", "games", "--dismiss")) == ["bounced"]
        cli("evil", "game", "--to", GOOD)


def test_an_old_bounce_read_again_changes_nothing(cli, evil, post):
    def read_again():
        MAILBOX.unlink()
        return cli("evil", "mail")

    bounce(post)
    cli("evil", "mail", status=2)
    assert cli("evil", "mail").sent == read_again().sent == [] and status(cli, evil) == "unsent"
    cli("evil", "game", "--to", "kim@example.org")
    bounce(post, form="plain text")  # a second notice about the first email
    assert read_again().sent == [evil.game.id]
    bounce(post, 0, "report")  # and a third
    assert read_again().sent == [] and status(cli, evil) == "waiting"


def test_the_address_may_be_mended_before_the_bounce_is_fetched(cli, evil, post):
    bounce(post)
    cli("evil", "game", "--to", "kim@example.org")
    assert cli("evil", "mail").sent == [evil.game.id] and post.delivered[-1].rcpt_tos == ["kim@example.org"]
    bounce(post)
    cli("evil", "game", "--to", "kim@example.org")  # The same again is no mending.
    assert codes(cli("evil", "mail", status=2)) == ["bounced"] and len(post.delivered) == 2


def test_a_bounce_that_the_first_release_saw_is_not_seen_again(cli, evil, post):
    bounce(post)
    state = b'{"address":"good@example.org","sent":0,"handed_over":3,"send_error":"Your email came back."}'
    (game_folder("evil") / "state.json").write_bytes(state)
    cli("evil", "game", "--to", "kim@example.org")
    assert cli("evil", "mail").sent == [evil.game.id]
    assert parsed(post.delivered[0].content)["Message-ID"] != parsed(post.delivered[1].content)["Message-ID"]


def test_a_bounce_counts_for_nothing_once_the_opponent_has_replied(cli, evil, post):
    bounce(post)
    post.deliver(EVIL, pasted(at_turn(4)))
    assert turns(cli("evil", "mail")) == [4]


def test_a_turn_that_comes_back_from_webmail_counts_once(cli, evil, post):
    from_webmail = b"Message-ID: <1@example.org>\n" + mail("Your move", evil.file(), filename=file_name_of(evil.game))
    post.deliver(EVIL, returned_emails.bounces(from_webmail)["report"])
    assert codes(cli("evil", "mail", status=2)) == ["bounced"]
    cli("evil", "game", "--to", "kim@example.org")
    cli("evil", "mail")
    MAILBOX.unlink()
    assert cli("evil", "mail").sent == [] and status(cli, evil) == "waiting"


def test_other_answers_are_neither_bounces_nor_damaged_turns(cli, evil, post, sent):
    post.deliver(EVIL, *returned_emails.automatic(sent).values())
    assert cli("evil", "mail").message == "There is no new turn, and nothing to send."
    for form, data in returned_emails.personal(sent).items():
        post.deliver(EVIL, data)
        result = cli("evil", "mail")
        assert result.received == [] and "no turn in it" in result.message, form
    assert status(cli, evil) == "waiting"


GAME = at_turn(3).game
DAEMON = "Return-Path: <>\nFrom: mailer-daemon@example.org\nSubject: Sorry\n"
OUR_ID = f"<{GAME.hashes[-1][:32]}@citadel-pbem.invalid>"
CHAT = f"Message-ID: <1@example.org>\nSubject: {subject_of(GAME)}\n\nHello".encode()
HINTS = {
    "our email": f"Return-Path: <>\nFrom: <>\nAuto-Submitted: auto-replied\nIn-Reply-To: {OUR_ID}\n\nNo such account.",
    "the opponent": f"{DAEMON}\nThe mailbox of <{GOOD.upper()}> is full.",
    "the game": returned_emails.bounces(CHAT)["report with headers only"].decode(),
}


@pytest.mark.parametrize("about", HINTS)
def test_a_mail_systems_word_is_mentioned_until_the_turn_goes_again(cli, evil, post, about):
    post.deliver(EVIL, HINTS[about].encode())
    result = cli("evil", "mail")
    assert kinds(result) == ["perhaps-bounced"] and "send it again" in result.message
    assert result.sent == [] and status(cli, evil) == "waiting"
    note_as_sent("evil")
    MAILBOX.unlink()
    assert cli("evil", "mail").notices == []


def test_a_mail_systems_word_about_the_last_turn_of_a_game_leaves_a_notice(cli, post):
    opened(cli, "evil", at_turn(4).file())
    signed(cli, "evil", "play", "--resign")
    cli("evil", "mail")
    post.deliver(EVIL, f"From: mailer-daemon@example.org\n\nSorry.\nSubject: {subject_of(GAME)}".encode())
    assert kinds(cli("evil", "mail")) == ["perhaps-bounced"]


def test_a_mail_systems_word_about_another_address_or_from_long_ago_leaves_no_notice(cli, post):
    post.deliver(EVIL, f"{DAEMON}\nThe mailbox of no.{GOOD} is full.".encode())
    post.deliver(EVIL, f"Date: Mon, 1 Jan 2001 10:00:00 -0000\n{HINTS['the opponent']}".encode())
    assert cli("evil", "mail").notices == []
