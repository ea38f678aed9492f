"""A game is loaded once as a frozen value, and what it is depends on no accident of the disk or of a front end."""

import dataclasses
import itertools
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

import pytest

from citadel_pbem.chain.writing import write_short_turn
from citadel_pbem.cli import main
from citadel_pbem.editors.orders import OrdersDraft
from citadel_pbem.editors.setup import SetupDraft
from citadel_pbem.errors import Caution, Refusal
from citadel_pbem.games.game import draft_file, mark_seen, set_address, set_auto_reply
from citadel_pbem.games.listing import rematch_of, summaries
from citadel_pbem.games.sending import Way, hand_over, mark_sent
from citadel_pbem.games.signing import UNSIGNED_INVITATION, invite, resign
from citadel_pbem.profile.drafts import DraftFile
from citadel_pbem.profile.game_folder import GameFolder
from citadel_pbem.profile.profile import Profile
from tests.helpers.bad_disks import FULL, Killed, failing_after
from tests.helpers.defective_files import HOME, IN, TAKE, WAIT
from tests.helpers.doors import (
    answered_by_itself,
    copied,
    evil_who_answers,
    fetched,
    has_offer,
    listed,
    opened,
    paste_of,
    seat,
    send_as_seen,
    sign_as_seen,
    signed,
    snapshot,
    stored_json,
)
from tests.helpers.game_table import cheated, seat_profile
from tests.helpers.mail_games import GOOD, arrive, kinds, signed_turn_3, status
from tests.helpers.mail_servers import HOST, PASSWORD
from tests.helpers.other_systems import move_to
from tests.helpers.other_terms import SLOW_TERMS
from tests.helpers.plain_citadel import SETUP, orders, played, ready

evil = pytest.fixture(signed_turn_3, name="evil")
GAME = ready().game.id


def seated(cli, table, side="evil"):
    seat(cli, table, side)
    return snapshot(side)


def file(name, side="evil"):
    return Path(side, "games", GAME, name)


# A frozen value


def test_a_loaded_game_is_frozen_and_needs_no_disk(cli):
    table = played(IN, None)
    seat_profile("evil", table, "evil")
    opened(cli, "evil", cheated(table), status=1)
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


def test_a_window_left_on_an_old_turn_marks_and_sends_nothing(cli):
    old = seated(cli, played(IN, None))
    fetched("evil", played(IN, None, WAIT).file())
    mark_seen(old)
    assert snapshot("evil").state.seen < 4
    signed(cli, "evil", "play")
    copied("evil")
    mark_sent(old)
    assert listed(cli, "evil").status == "handed-over"
    with pytest.raises(Refusal, match="changed meanwhile"):
        hand_over(old, Way.TEXT)


def test_a_window_left_on_an_old_turn_erases_no_later_draft(cli):
    table = played(IN, None)
    left = OrdersDraft(seated(cli, table, "good"))
    table.game = sign_as_seen(left.stored, orders=WAIT).game
    opened(cli, "good", table.play().file())
    later = OrdersDraft(snapshot("good"))
    later.click("1C1")
    for change in (lambda: left.click("1E1"), lambda: left.file.change(comment="Hm")):
        with pytest.raises(Refusal) as refused:
            change()
        assert refused.value.code == "game-moved-on"
    assert OrdersDraft(later.stored).plan.orders == later.plan.orders and later.plan.orders.actions


def test_two_windows_on_one_turn_keep_each_others_parts_of_the_draft(cli):
    stored = seated(cli, played(IN, None), "good")
    one, other = draft_file(stored), OrdersDraft(stored)
    other.click("1C1")
    one.change(comment="Hello")
    assert draft_file(stored).draft.comment == "Hello" and draft_file(stored).draft.orders.actions


def test_a_turn_that_a_round_has_sent_meanwhile_does_not_go_twice(cli, evil, post):
    seen = snapshot("evil")
    cli("evil", "mail")
    send_as_seen(seen, PASSWORD)
    assert len(post.delivered) == 1


# Lost and corrupt files


@pytest.mark.parametrize("harm", [lambda path: path.write_bytes(b"{"), Path.unlink], ids=["corrupt", "lost"])
def test_an_unsent_turn_stays_unsent_without_the_record_of_its_signing(cli, evil, post, harm):
    opened(cli, "evil", evil.play(orders=WAIT).file())
    signed(cli, "evil", "play")
    harm(file("signed.json"))
    assert status(cli, evil) == "unsent" and cli("evil", "mail").sent == [GAME]


def test_an_unsent_turn_stays_unsent_with_only_a_corrupt_record_of_its_signing(cli, evil):
    file("signed.json").write_bytes(b"{")
    assert status(cli, evil) == "unsent"


@pytest.mark.slow
@pytest.mark.parametrize("table", [ready(), played(IN)], ids=["an invitation", "a game"])
def test_a_lost_secret_is_named_and_the_backup_brings_it_back(cli, monkeypatch, table):
    monkeypatch.setenv("CITADEL_PBEM_PASSPHRASE", "three plain words")
    seat(cli, table)
    before = cli("evil", "games")
    cli("evil", "backup", "--out", "backup.json")
    Path("evil/secret.json").unlink()
    after = cli("evil", "games")
    assert after.games[0]["status"] == "damaged" and kinds(after) == ["secret-lost"]
    for result in (cli("evil", "board"), cli("evil", "play", "--auto", "--out", "t.json", status=1)):
        assert "secret is lost" in result.message and "Restore your backup" in result.message
    cli("evil", "restore", "backup.json")
    assert cli("evil", "games") == before


@pytest.mark.parametrize("error", [Killed(), FULL], ids=["killed", "full"])
def test_a_round_that_stops_at_any_write_ends_as_if_it_had_not(cli, evil, post, capsys, error):
    cli("evil", "mail")
    cli("evil", "game", "--auto-reply", "on", "--put-away", "on")
    arrive(post, evil.play(orders=WAIT))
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


@pytest.mark.parametrize("when", ["before the cheat", "after the cheat", "and mended from an old email"])
def test_a_forfeit_stands_though_the_copy_is_corrupt(cli, when):
    table = played(IN, None)
    seat_profile("evil", table, "evil")
    if when == "before the cheat":
        file("game.json").write_bytes(b"{")
    fetched("evil", cheated(table))
    if when != "before the cheat":
        file("game.json").write_bytes(b"{")
    if when == "and mended from an old email":
        opened(cli, "evil", ready().file())
    fetched("evil", table.play(orders=WAIT).file())
    game = listed(cli, "evil")
    assert has_offer(cli, "evil") and (game.winner, game.turns) == ("evil", 3)


def test_a_cheat_on_another_version_does_not_replace_a_corrupt_copy(cli):
    seat_profile("evil", played(IN, None), "evil")
    file("game.json").write_bytes(b"{")
    receipt = fetched("evil", cheated(played(orders("H1"), None)))
    assert "nothing has changed" in receipt.message and receipt.put_off
    opened(cli, "evil", played(IN, None, WAIT).file())
    assert (listed(cli, "evil").turns, listed(cli, "evil").winner) == (4, None)


@pytest.mark.parametrize("waived", ["before", "after"])
def test_a_waiver_stands_though_the_copy_is_corrupt(cli, waived):
    table = played(IN, None)
    seat_profile("evil", table, "evil")
    opened(cli, "evil", cheated(table), status=1)
    if waived == "before":
        cli("evil", "game", "--play-on")
    fetched("evil", table.play(orders=WAIT).file())
    if waived == "after":
        cli("evil", "game", "--play-on")
    file("game.json").write_bytes(b"{")
    fetched("evil", table.file())
    mended = listed(cli, "evil")
    assert (mended.turns, mended.winner) == (4, None)


def test_the_advice_for_a_damaged_game_works_when_its_newest_email_is_a_short_turn(cli):
    short = paste_of(played(IN, None, WAIT).game, short=True)
    seat(cli, played(IN, None))
    cli("evil", "games")
    file("game.json").write_bytes(b"{")
    (notice,) = cli("evil", "games").notices
    assert "Dawn Company" in notice["message"] and "whole game attached" in notice["message"]
    assert "ask for the whole game" in opened(cli, "evil", short, status=3).message
    opened(cli, "evil", played(IN).file())
    assert opened(cli, "evil", short).turns == 4 and cli("evil", "games").notices == []


@pytest.mark.parametrize("shift", [-(10**6), 10**6], ids=["past", "future"])
def test_the_list_is_cached_whatever_the_dates_and_still_follows_each_file(cli, monkeypatch, shift):
    table = played(IN, None)
    profile = seat_profile("evil", table, "evil")
    opened(cli, "evil", table.forged({"orders": orders(H1="1B2")}), status=1)
    date = time.time() + shift

    def summary():
        os.utime(file(""), (date, date))
        return summaries(profile)[0]

    before = summary()
    with monkeypatch.context() as patch:
        patch.delattr(GameFolder, "game")
        assert summary() == before and before.winner == "evil"
    file("state.json").write_bytes(b'{"played_on": 3}')
    assert summary().winner is None
    stamp = summary().stamp
    opened(cli, "evil", played(orders("H1")).file(), status=5)
    assert summary().stamp != stamp


# Signing twice


@pytest.mark.parametrize("flags", [[], ["--orders", "wait.json", "--comment", " "]], ids=["nothing", "blanks"])
def test_an_empty_reply_has_the_same_bytes_by_hand_and_after_a_rollback_by_itself(cli, flags):
    Path("wait.json").write_text("{}")
    evil_who_answers(cli, ready())
    shutil.copytree("evil", "yesterday")
    opened(cli, "evil", played(IN).file())
    fetched("yesterday", played(IN).file())
    assert answered_by_itself("yesterday").turns == signed(cli, "evil", "play", *flags).turns


@pytest.mark.parametrize("by_mail", [False, True])
def test_a_later_turn_shows_a_rollback_and_stops_a_second_answer(cli, by_mail):
    evil_who_answers(cli, ready())
    fetched("evil", played(IN).file())
    later = write_short_turn(GAME, played(IN, None, WAIT).game.turns[-1])
    if by_mail:
        fetched("evil", later)
    else:
        opened(cli, "evil", later, status=3)
    cli("evil", "games", "--dismiss")
    assert answered_by_itself("evil") is None
    refusal = signed(cli, "evil", "play", status=2)
    assert refusal.code == "confirm-newest" and "Turn 4 of this game has come" in refusal.message
    signed(cli, "evil", "play", "--newest")
    assert stored_json("evil/notices.json") == []


def test_a_read_only_profile_still_says_which_turn_is_missing(cli):
    seat(cli, played(IN))
    Path("t.txt").write_text(paste_of(played(IN, None, WAIT).game, short=True))
    with failing_after(0, FULL):
        assert cli("evil", "open", "t.txt", status=3).code == "earlier-turns-missing"


@pytest.mark.parametrize("comes", ["before the move", "after the move"])
@pytest.mark.parametrize("noted", [True, False], ids=["this build", "a release"])
def test_a_copied_profile_asks_before_it_accepts_an_invitation(cli, monkeypatch, comes, noted):
    profile = seat_profile("good", played(IN, table=ready(turn_limit=9)), "good")
    if comes == "before the move":
        opened(cli, "good", ready().file())
    if not noted:
        profile.change_settings(computer="")
    move_to("new laptop", monkeypatch)
    assert "another computer" in opened(cli, "good", ready().file()).message + cli("good", "board", GAME).briefing
    assert cli("good", "play", GAME, "--auto", "--out", "t.json", status=2).code == "confirm-newest"
    assert cli("good", "play", GAME, "--auto", "--newest", "--out", "t.json").turns == 2


def test_once_it_has_signed_there_it_asks_only_about_older_invitations(cli, monkeypatch):
    def invitation(time):
        monkeypatch.setattr("citadel_pbem.games.signing.now", lambda: time)
        game = cli("evil", "new", "--side", "evil", "--name", "E", "--out", "t.json").game
        cli("good", "open", "t.json")
        return game

    seat_profile("good", ready(), "good")
    move_to("new laptop", monkeypatch)
    monkeypatch.setattr("citadel_pbem.profile.profile.now", lambda: "2002-01-01T00:00:00Z")
    cli("good", "new", "--side", "good", "--name", "G", "--out", "own.json")
    older, newer = invitation("2001-01-01T00:00:00Z"), invitation("2003-01-01T00:00:00Z")
    assert "older than your move" in cli("good", "play", older, "--auto", "--out", "t.json", status=2).message
    assert cli("good", "play", newer, "--auto", "--out", "t.json").turns == 2


# Rules that every front end has


def test_resigning_is_refused_before_the_first_move_and_once_the_game_is_decided(cli):
    for table, side, code in (
        (ready(), "good", "unexpected-resign"),
        (played(TAKE, None, HOME), "evil", "game-decided"),
    ):
        stored = seated(cli, table, side)
        with pytest.raises(Refusal) as refused:
            resign(stored)
        assert refused.value.code == signed(cli, side, "play", "--resign", status=1).code == code
        assert not stored.may_resign
    assert (listed(cli, "evil").winner, stored.known_winner) == ("good", "good")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["game.json", "../../secret.json", "../../Notices.JSON", "evidence/x.png"])
@pytest.mark.parametrize("home", ["evil", "another"])
def test_show_draws_no_picture_over_a_part_of_any_profile(cli, name, home):
    seat(cli, played(IN))
    before = {path: path.read_bytes() for path in Path("evil").rglob("*.json")}
    refusal = cli(home, "show", file("game.json"), "--png", file(name), status=2)
    assert "part of your profile" in refusal.message and not Path("another").exists()
    assert {path: path.read_bytes() for path in Path("evil").rglob("*.json")} == before


def test_another_programs_profile_json_makes_no_folder_ours(cli):
    Path("games").mkdir()
    Path("profile.json").write_text('{"format": "theirs"}')
    Path("t.json").write_bytes(played(IN).file())
    cli(None, "show", "t.json", "--png", "games/board.png")
    assert Path("games/board.png").read_bytes().startswith(b"\x89PNG")


def test_evils_rematch_stays_one_whatever_its_comment():
    profile = Profile.open("evil")
    invite(profile, "evil", SLOW_TERMS, GOOD, rematch_of=GAME)
    draft = SetupDraft.open(profile)
    draft.replace(SETUP)
    draft.file.change(comment="This time I win")
    invite(profile, "evil", SLOW_TERMS, GOOD, rematch_of=GAME)  # Offering it again only goes back to it.
    game = SetupDraft.open(profile).sign().game
    assert rematch_of(game) == GAME[:8] and game.turns[0].turn.comment.endswith("\nThis time I win")


def test_a_second_unsigned_invitation_asks_before_it_replaces_the_first():
    profile = Profile.open("evil")
    invite(profile, "evil", SLOW_TERMS, GOOD, "For you", rematch_of=GAME)
    before = DraftFile(profile).draft
    with pytest.raises(Caution, match=GOOD):
        invite(profile, "evil", SLOW_TERMS, "kim@example.org")
    assert DraftFile(profile).draft == before
    invite(profile, "evil", SLOW_TERMS, "kim@example.org", confirmed=[UNSIGNED_INVITATION])
    assert (DraftFile(profile).draft.address, DraftFile(profile).draft.rematch_of) == ("kim@example.org", "")


def test_the_account_changes_without_its_address_being_given_again(cli, evil, monkeypatch):
    before = stored_json("evil/account.json")
    monkeypatch.delenv("CITADEL_PBEM_MAIL_PASSWORD")
    cli("evil", "account", "--smtp", f"{HOST}:2525:starttls", "--user", "kim")
    after = stored_json("evil/account.json")
    assert after["smtp"]["port"] == 2525 and after == before | {"smtp": after["smtp"], "user": "kim"}
    # Another server is not given the old password.
    assert cli("evil", "account", "--imap", "other.invalid", status=2).code == "no-passphrase"
    assert cli("nobody", "account", "--user", "kim", status=2).code == "no-account"


def test_a_damaged_game_can_be_put_away_and_a_change_that_needs_the_game_changes_nothing(cli):
    seat(cli, played(IN))
    file("game.json").write_bytes(b"{")
    assert cli("evil", "game", "--put-away", "on", "--to", GOOD, status=2).code == "stored-game-damaged"
    assert not cli("evil", "games").games[0]["put_away"]
    assert cli("evil", "game", "--put-away", "on").put_away and cli("evil", "games").notices == []
