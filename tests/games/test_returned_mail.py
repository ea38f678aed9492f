"""What comes back to the sender, through real servers."""

from pathlib import Path

import pytest

from tests.helpers import returned_emails
from tests.helpers.arrival_forms import mail
from tests.helpers.defective_files import WAIT
from tests.helpers.doors import email_of, file_name_of, game_folder, paste_of, subject_of
from tests.helpers.mail_games import EVIL, GOOD, arrive, codes, parsed, signed_turn_3, status

evil = pytest.fixture(signed_turn_3, name="evil")
MAILBOX = Path("evil/mailbox.json")


def bounce(post, which=-1, form="report with headers only"):
    post.deliver(EVIL, returned_emails.bounces(post.delivered[which].content)[form])


def test_every_form_of_bounce_is_seen_and_the_turn_goes_once_the_address_is_mended(cli, evil, post):
    cli("evil", "mail")
    forms = returned_emails.bounces(post.delivered[0].content)
    for count, form in enumerate(forms, 1):
        bounce(post, form=form)
        result = cli("evil", "mail", status=2)
        assert (codes(result), result.received, result.sent, status(cli, evil)) == (["bounced"], [], [], "unsent"), form
        cli("evil", "game", "--to", f"kim{count}@example.org")
        assert cli("evil", "mail").sent == [evil.game.id] and status(cli, evil) == "waiting"
        assert post.delivered[-1].rcpt_tos == [f"kim{count}@example.org"]
    assert len({parsed(envelope)["Message-ID"] for envelope in post.delivered}) == len(forms) + 1


def test_an_old_bounce_read_again_changes_nothing(cli, evil, post):
    def read_again():
        MAILBOX.unlink()
        return cli("evil", "mail")

    cli("evil", "mail")
    bounce(post)
    cli("evil", "mail", status=2)
    assert cli("evil", "mail").sent == read_again().sent == [] and status(cli, evil) == "unsent"
    cli("evil", "game", "--to", "kim@example.org")
    bounce(post, form="plain text")  # a second notice about the first email
    assert read_again().sent == [evil.game.id]
    bounce(post, 0, "report")  # and a third
    assert read_again().sent == [] and status(cli, evil) == "waiting"


def test_the_address_may_be_mended_before_the_bounce_is_fetched(cli, evil, post):
    cli("evil", "mail")
    bounce(post)
    cli("evil", "game", "--to", "kim@example.org")
    assert cli("evil", "mail").sent == [evil.game.id] and post.delivered[-1].rcpt_tos == ["kim@example.org"]
    bounce(post)
    cli("evil", "game", "--to", "kim@example.org")  # The same again is no mending.
    assert codes(cli("evil", "mail", status=2)) == ["bounced"] and len(post.delivered) == 2


def test_a_bounce_that_the_first_release_saw_is_not_seen_again(cli, evil, post):
    cli("evil", "mail")
    bounce(post)
    state = b'{"address":"good@example.org","sent":0,"handed_over":3,"send_error":"Your email came back."}'
    (game_folder("evil") / "state.json").write_bytes(state)
    cli("evil", "game", "--to", "kim@example.org")
    assert cli("evil", "mail").sent == [evil.game.id]
    assert parsed(post.delivered[0])["Message-ID"] != parsed(post.delivered[1])["Message-ID"]


def test_a_bounce_counts_for_nothing_once_the_opponent_has_replied(cli, evil, post):
    cli("evil", "mail")
    bounce(post)
    arrive(post, evil.play(orders=WAIT))
    assert [it["turns"] for it in cli("evil", "mail").received] == [4]


def test_a_turn_that_comes_back_from_webmail_counts_once(cli, evil, post):
    cli("evil", "mail")
    from_webmail = b"Message-ID: <1@example.org>\n" + mail("Your move", evil.file(), filename=file_name_of(evil.game))
    post.deliver(EVIL, returned_emails.bounces(from_webmail)["report"])
    assert codes(cli("evil", "mail", status=2)) == ["bounced"]
    cli("evil", "game", "--to", "kim@example.org")
    cli("evil", "mail")
    MAILBOX.unlink()
    assert cli("evil", "mail").sent == [] and status(cli, evil) == "waiting"


def test_a_bounce_that_names_only_the_game_is_mentioned(cli, evil, post):
    cli("evil", "mail")
    chat = f"Message-ID: <1@example.org>\nSubject: {subject_of(evil.game)}\n\nHello".encode()
    post.deliver(EVIL, returned_emails.bounces(chat)["report with headers only"])
    assert "came back" in cli("evil", "mail").message and status(cli, evil) == "waiting"


def test_other_answers_are_neither_bounces_nor_damaged_turns(cli, evil, post):
    cli("evil", "mail")
    sent = post.delivered[0].content
    post.deliver(EVIL, *returned_emails.automatic(sent).values())
    assert cli("evil", "mail").message == "There is no new turn, and nothing to send."
    for form, data in returned_emails.personal(sent).items():
        post.deliver(EVIL, data)
        result = cli("evil", "mail")
        assert result.received == [] and "no turn in it" in result.message, form
    assert status(cli, evil) == "waiting"


def test_a_new_turn_that_was_cut_off_is_still_reported(cli, evil, post):
    game = evil.play(orders=WAIT).game
    post.deliver(EVIL, f"From: {GOOD}\nSubject: Re: {subject_of(game)}\n\n{paste_of(game)[:300]}".encode())
    assert [it["code"] for it in cli("evil", "mail").received] == ["cut-off"]


def test_a_turn_in_an_email_marked_automatic_is_taken(cli, evil, post):
    post.deliver(EVIL, b"Auto-Submitted: auto-generated\r\n" + email_of(evil.play(orders=WAIT).game).as_bytes())
    assert [it["turns"] for it in cli("evil", "mail").received] == [4]
