"""A notice stays until it is dealt with, and every command tells the same ones."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from msgspec.structs import replace

from citadel_pbem.chain.form import write_paste, write_short_turn
from citadel_pbem.cli import main
from tests.helpers import returned_emails
from tests.helpers.arrival_forms import mail
from tests.helpers.defective_files import IN, WAIT
from tests.helpers.doors import fetched, note_as_sent, opened, signed, subject_of
from tests.helpers.game_table import Table
from tests.helpers.mail_games import EVIL, GOOD, arrive, at_turn, attached, invitations, kinds, pasted
from tests.helpers.plain_citadel import orders, played

TURN_4 = at_turn(4)
DAMAGED = attached(TURN_4, TURN_4.file()[:-400])
CHAT = f"From: {GOOD}\nSubject: Re: {subject_of(TURN_4.game)}\n\nSoon!".encode()
# The emails, the turns or the faults that the round finds, and the notices that it leaves.
INBOXES = {
    "twice and out of order": ([pasted(TURN_4), pasted(at_turn(2)), pasted(TURN_4)], [4], []),
    "damage to a turn that is held": ([attached(played(IN), played(IN).file()[:-400])], ["cut-off"], []),
    "a paste cut off": ([pasted(TURN_4)[:-300]], ["cut-off"], ["damaged-turn"]),
    "that, under another subject": ([pasted(TURN_4, "Your move")[:-300]], ["cut-off"], ["damaged-turn"]),
    "the player's own email": ([pasted(at_turn(3), sender=EVIL)], [], []),
    "an old turn from another address": ([pasted(at_turn(2), sender="stranger@example.org")], [], []),
    "a forgotten attachment": ([CHAT], [], ["no-turn"]),
}


@pytest.mark.parametrize("inbox", INBOXES)
def test_an_email_leaves_a_notice_only_if_a_turn_is_still_awaited(cli, evil, post, inbox):
    emails, found, notices = INBOXES[inbox]
    post.deliver(EVIL, *emails)
    result = cli("evil", "mail")
    assert [receipt.get("code") or receipt["turns"] for receipt in result.received] == found
    assert kinds(result) == notices
    assert ("no turn in it" in result.message) == (CHAT in emails) and cli("evil", "mail").received == []


def test_a_damaged_turn_stays_with_its_game_in_every_command_until_the_sound_one_comes(cli, evil, post, capsys):
    others = invitations([GOOD] * 3)
    post.deliver(EVIL, DAMAGED, DAMAGED + b"\n", *(pasted(table.auto(1)) for table in others))
    (notice,) = cli("evil", "mail").notices
    assert (notice["kind"], notice["game"]) == ("damaged-turn", evil.game.id)
    assert all(words in notice["message"] for words in (evil.game.id[:8], "Dawn Company", "sent again"))
    for command in (["mail"], ["games"], ["board", evil.game.id]):
        result = cli("evil", *command)
        assert result.notices == [notice] and getattr(result, "problems", []) == []
        assert main([*command, "--home", "evil"]) == 0 and notice["message"] in capsys.readouterr().out
    assert cli("evil", "board", others[0].game.id).notices == []
    opened(cli, "evil", TURN_4.file())
    assert cli("evil", "games").notices == []


def test_a_short_turn_that_its_side_has_not_signed_stops_no_reply(cli, evil, post):
    cli("evil", "game", "--auto-reply", "on")
    newest = TURN_4.game.turns[-1]
    forged = replace(newest, turn=replace(newest.turn, number=4000, previous="0" * 64))
    post.deliver(EVIL, mail(write_paste(write_short_turn(evil.game.id, forged), 4000)), pasted(TURN_4))
    result = cli("evil", "mail")
    assert result.answered == [evil.game.id] and result.notices == []


def test_an_earlier_turn_does_not_end_the_notice_about_a_later_one(cli, evil, post):
    post.deliver(EVIL, pasted(at_turn(6))[:-300])
    cli("evil", "mail")
    opened(cli, "evil", at_turn(5).file())
    assert kinds(cli("evil", "games")) == ["damaged-turn"]


def test_a_game_has_one_notice_of_each_kind_and_they_can_be_dismissed(cli, evil, post):
    post.deliver(EVIL, DAMAGED, CHAT, DAMAGED, CHAT, pasted(played(orders("H1"))))
    assert sorted(kinds(cli("evil", "mail"))) == ["damaged-turn", "fork", "no-turn"]
    assert cli("evil", "games", "--dismiss").notices == cli("evil", "mail").notices == []


def test_what_is_said_in_a_notice_is_not_said_twice(cli, evil, post):
    cli("evil", "mail")
    post.deliver(EVIL, DAMAGED, returned_emails.bounces(post.delivered[0].content)["report"])
    message = cli("evil", "mail", status=2).message
    assert message.count("came back") == message.count("stops before its end") == 1
    post.deliver(EVIL, pasted(at_turn(6)))
    assert cli("evil", "mail").message.count("ask for the whole game") == 1


def test_strangers_share_one_counted_notice_which_pushes_out_nothing(cli, evil):
    fetched("evil", DAMAGED, game=evil.game.id[:8])
    for count in range(1, 70):
        fetched("evil", b'{"format": "citadel-pbem", "tur', game=f"{count:08}")
        if count == 3:
            assert cli("evil", "games").notices[1]["message"].startswith("3 turns of games that you have not joined")
    listed = cli("evil", "games")
    assert kinds(listed) == ["damaged-turn", "strangers"] and listed.notices[1]["game"] is None
    assert "At least 50" in listed.notices[1]["message"] and Path("evil/notices.json").stat().st_size < 30_000


def test_trouble_in_games_that_were_kept_but_not_joined_counts_among_the_strangers(cli):
    for seed in (1, 2):
        table = Table(seed).auto(2)
        fetched("me", table.file())
        fetched("me", table.auto(1).file()[:-99])
    assert kinds(cli("me", "games")) == ["strangers"] and cli("me", "games", "--dismiss").notices == []


def test_a_game_that_has_waited_for_days_suggests_the_spam_folder(cli, evil, monkeypatch):
    def sent_ago(days):
        time = (datetime.now(UTC) - timedelta(days=days)).strftime("%Y-%m-%dT%H:%M:%SZ")
        monkeypatch.setattr("citadel_pbem.profile.state.now", lambda: time)
        note_as_sent("evil")
        return cli("evil", "mail")

    assert sent_ago(2).notices == [] and "spam folder" in sent_ago(4).message
    assert cli("evil", "games", "--dismiss").notices == [] and kinds(sent_ago(5)) == ["no-reply"]
    cli("evil", "game", "--put-away", "on")
    assert cli("evil", "games").notices == []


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
