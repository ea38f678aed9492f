"""A game is loaded once as a frozen value, and what it is depends on no accident of the disk or of a front end."""

import dataclasses
import itertools
import json
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

import pytest

from citadel_pbem.cli import main
from citadel_pbem.editors.orders import OrdersDraft
from citadel_pbem.games.game import mark_seen, set_address, set_auto_reply
from citadel_pbem.games.listing import summaries
from citadel_pbem.games.sending import Way, hand_over, mark_sent
from citadel_pbem.profile.game_folder import GameFolder
from tests.helpers import doors
from tests.helpers.bad_disks import FULL, Killed, failing_after
from tests.helpers.defective_files import FIND_GREAT, HOME, IN, TAKE, WAIT
from tests.helpers.doors import game_folder, listed, opened, refusal_of, seat, sign_as_seen, signed, snapshot, spoil
from tests.helpers.game_table import cheated, seat_profile
from tests.helpers.mail_games import EVIL, GOOD, at_turn, pasted, status
from tests.helpers.plain_citadel import orders, played, ready


def seated(cli, table, side="evil"):
    seat(cli, table, side)
    return snapshot(side)


# A frozen value


def test_a_loaded_game_is_frozen_and_needs_no_disk(cli):
    seat_profile("evil", at_turn(3), "evil")
    opened(cli, "evil", cheated(at_turn(3)), status=1)
    stored = snapshot("evil")
    shutil.rmtree("evil")
    assert (stored.offered_turn, stored.winner, stored.delivery) == (None, "evil", "sent")
    assert stored.last_own == 3 and not stored.from_elsewhere and "forfeited" in stored.standing()
    with pytest.raises(dataclasses.FrozenInstanceError):
        stored.secret_lost = True
    with pytest.raises(AttributeError, match="immutable"):
        stored.state.put_away = True


def test_signing_changes_no_value_that_was_loaded(cli):
    seen = seated(cli, played(IN))
    assert sign_as_seen(seen).turns == 3 and seen.turns == 2 and len(seen.game.chapters) == 2


def test_a_change_made_from_an_old_value_keeps_the_changes_made_since(cli):
    old = seated(cli, played(IN, None))
    set_address(old, GOOD)
    mark_sent(old)
    now = set_auto_reply(old, True)
    assert (now.address, now.delivery, now.state.auto_reply) == (GOOD, "sent", True) and not old.address


def test_a_game_cannot_be_resigned_before_the_first_move_or_once_it_is_decided(cli):
    invited, decided = seated(cli, ready(), "good"), seated(cli, played(TAKE, None, HOME))
    assert not invited.may_resign and not decided.may_resign
    assert decided.known_winner == listed(cli, "evil").winner == "good"


def test_a_window_left_on_an_old_turn_marks_and_sends_nothing(cli):
    old = seated(cli, at_turn(3))
    doors.fetched("evil", at_turn(4).file())
    mark_seen(old)
    assert snapshot("evil").state.seen < 4
    signed(cli, "evil", "play")
    doors.copied("evil")
    mark_sent(old)
    assert listed(cli, "evil").status == "handed-over"
    assert "changed meanwhile" in refusal_of(hand_over, old, Way.TEXT).message


def test_a_window_left_on_an_old_turn_erases_no_later_draft(cli):
    left = OrdersDraft(seated(cli, at_turn(3), "good"))
    later = OrdersDraft(seated(cli, at_turn(5), "good"))
    later.click("1C1")
    assert refusal_of(left.click, "1E1").code == refusal_of(left.file.change, comment="Hm").code == "game-moved-on"
    assert OrdersDraft(later.stored).plan.orders == later.plan.orders and later.plan.orders.actions


def test_two_windows_on_one_turn_keep_each_others_parts_of_the_draft(cli):
    one, other = OrdersDraft(seated(cli, at_turn(3), "good")), doors.draft_of("good")
    one.click("1C1")
    other.change(comment="Hello")
    assert doors.draft_of("good").draft.comment == "Hello" and doors.draft_of("good").draft.orders.actions


def test_board_is_the_players_own_view(cli, capsys):
    table = played(FIND_GREAT)
    for side in ("good", "evil"):
        seat(cli, table, side)
    evil, good = cli("evil", "board"), cli("good", "board")
    assert [minion["square"] for minion in evil.minions] == ["1E3"] and "1E3" not in evil.unopened and evil.rolls
    assert (evil.talisman, good.minions, good.rolls) == (None, [], []) and "1E3" in good.unopened
    for side in ("good", "evil"):
        assert main(["board", "--home", side]) == 0
        printed = capsys.readouterr().out
        assert ("great monster" in printed) == ("Give your orders" in printed) == (side == "evil")


def test_typed_orders_wake_a_sleeper_for_all_to_see(cli):
    table = played(orders("H1", H1="1B1"), wakes=1)
    seat(cli, table)
    for wake, exit_status in (("1C3", 1), ("1c1", 0)):
        Path("o.json").write_text(json.dumps({"wake": [wake], "actions": [{"attack": "H1", "by": ["M1"]}]}))
        cli("evil", "play", "--orders", "o.json", "--out", "t.json", status=exit_status)
    for shown in (cli(None, "show", "t.json"), cli("evil", "board")):
        assert shown.minions[0]["square"] == "1C1" and "1C1" not in shown.unopened
    terms = ["--preset", "hunt", "--terms", "wakes=0", "longest_trip=0"]
    cli("good", "new", "--side", "good", "--name", "G", *terms, "--out", "t.json")
    assert json.loads(Path("t.json").read_bytes())["version"] == 1


# Lost and corrupt files


@pytest.mark.parametrize("harm", [lambda path: path.write_bytes(b"{"), Path.unlink], ids=["corrupt", "lost"])
def test_an_unsent_turn_stays_unsent_without_the_record_of_its_signing(cli, evil, harm):
    opened(cli, "evil", evil.play(orders=WAIT).file())
    signed(cli, "evil", "play")
    harm(game_folder("evil") / "signed.json")
    assert status(cli, evil) == "unsent" and cli("evil", "mail").sent == [evil.game.id]


def test_an_unsent_turn_stays_unsent_with_only_a_corrupt_record_of_its_signing(cli):
    seat_profile("evil", at_turn(3), "evil")
    spoil("evil", "signed.json")
    assert listed(cli, "evil").status == "unsent"


@pytest.mark.parametrize("error", [Killed(), FULL], ids=["killed", "full"])
def test_a_round_that_stops_at_any_write_ends_as_if_it_had_not(cli, evil, post, capsys, error):
    cli("evil", "mail")
    cli("evil", "game", "--auto-reply", "on", "--put-away", "on")
    post.deliver(EVIL, pasted(at_turn(4)))
    for writes in itertools.count():
        home = shutil.copytree("evil", f"evil {writes}")
        post.delivered.clear()
        with failing_after(writes, error), suppress(Killed):
            if main(["mail", "--home", home]) == 0:
                break
        assert "fault of its own" not in capsys.readouterr().err
        cli(home, "mail")
        game = listed(cli, home)
        assert (game.turns, game.status, game.put_away) == (5, "waiting", False) and post.delivered
    assert writes >= 6


def test_an_invitation_that_stops_at_any_write_has_its_address_or_is_not_signed(cli):
    for writes in itertools.count():
        home = f"good {writes}"
        cli(home, "games")
        with failing_after(writes, Killed()), suppress(Killed):
            signed(cli, home, "new", "--side", "good", "--name", "G", "--to", GOOD)
            break
        assert [cli(home, "game", game["game"]).address for game in cli(home, "games").games] in ([], [GOOD])
    assert writes >= 7  # Three follow the signing: the name, the list of games, and the file for the opponent.


def test_the_advice_for_a_damaged_game_works_when_its_newest_email_is_a_short_turn(cli):
    short = doors.paste_of(played(IN, None, WAIT).game, short=True)
    seat(cli, played(IN, None))
    cli("evil", "games")
    spoil("evil", "game.json")
    (notice,) = cli("evil", "games").notices
    assert "Dawn Company" in notice["message"] and "whole game attached" in notice["message"]
    assert "ask for the whole game" in opened(cli, "evil", short, status=3).message
    opened(cli, "evil", played(IN).file())
    assert opened(cli, "evil", short).turns == 4 and cli("evil", "games").notices == []


def test_a_damaged_game_can_be_put_away_and_a_change_that_needs_the_game_changes_nothing(cli):
    seat(cli, played(IN))
    spoil("evil", "game.json")
    assert cli("evil", "game", "--put-away", "on", "--to", GOOD, status=2).code == "stored-game-damaged"
    assert not cli("evil", "games").games[0]["put_away"]
    assert cli("evil", "game", "--put-away", "on").put_away and cli("evil", "games").notices == []


@pytest.mark.parametrize("shift", [-(10**6), 10**6], ids=["past", "future"])
def test_the_list_is_cached_whatever_the_dates_and_still_follows_each_file(cli, monkeypatch, shift):
    table = played(IN, None)
    profile = seat_profile("evil", table, "evil")
    opened(cli, "evil", table.forged({"orders": orders(H1="1B2")}), status=1)
    date = time.time() + shift

    def summary():
        os.utime(game_folder("evil"), (date, date))
        return summaries(profile)[0]

    before = summary()
    with monkeypatch.context() as patch:
        patch.delattr(GameFolder, "game")
        assert summary() == before and before.winner == "evil"
    (game_folder("evil") / "state.json").write_bytes(b'{"played_on": 3}')
    assert summary().winner is None
    stamp = summary().stamp
    opened(cli, "evil", played(orders("H1")).file(), status=5)
    assert summary().stamp != stamp


def test_waiting_is_measured_by_this_computers_clock(cli):
    table = played(IN, None)
    profile = seat_profile("evil", table, "evil")
    opened(cli, "evil", table.forged({"orders": WAIT}, time="2015-01-01T00:00:00Z"))
    assert summaries(profile)[0].waited() == "just now"
    cli("evil", "play", "--out", "t.json")  # An empty reply has the time of the turn before.
    assert summaries(profile)[0].waited() == "just now"


@pytest.mark.parametrize("home", ["evil", "another"])
def test_show_draws_no_picture_over_a_part_of_any_profile(cli, home):
    seat(cli, played(IN))
    before = {path: path.read_bytes() for path in Path("evil").rglob("*.json")}
    for name in ("game.json", "../../secret.json", "../../Notices.JSON", "evidence/x.png"):
        refusal = cli(home, "show", "arrived", "--png", game_folder("evil") / name, status=2)
        assert "part of your profile" in refusal.message and not Path("another").exists()
    assert {path: path.read_bytes() for path in Path("evil").rglob("*.json")} == before


def test_another_programs_profile_json_makes_no_folder_ours(cli):
    Path("games").mkdir()
    Path("profile.json").write_text('{"format": "theirs"}')
    Path("t.json").write_bytes(played(IN).file())
    cli(None, "show", "t.json", "--png", "games/board.png")
    assert Path("games/board.png").read_bytes().startswith(b"\x89PNG")
