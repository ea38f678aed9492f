"""What becomes of a turn that arrives: the news, forfeits, the limits on strangers, and Downloads."""

import errno
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from citadel_pbem.chain.form import read_turns, write_paste, write_short_turn
from citadel_pbem.games.downloads import open_newest
from citadel_pbem.profile.profile import Profile
from tests.helpers import doors
from tests.helpers.arrival_forms import mail, zipped
from tests.helpers.bad_disks import unwritable
from tests.helpers.defective_files import IN, TAKE, WAIT
from tests.helpers.doors import answered_by_itself, fetched, forks, has_offer, listed, opened, seat, signed, spoil
from tests.helpers.game_table import Table, cheated, seat_profile
from tests.helpers.mail_games import EVIL, GOOD, at_turn, kinds, pasted
from tests.helpers.plain_citadel import orders, played, ready

MOST_STRANGERS, MOST_STRANGER_BYTES = 20, 256 * 1024  # as docs/profile.md promises
CHEAT, LEGAL = cheated(at_turn(3)), at_turn(4).file()


@pytest.fixture
def waiting(cli):
    """Evil waits for turn 4."""
    doors.evil_who_answers(cli, at_turn(3))


def winner_and_turns(cli):
    game = listed(cli, "evil")
    return game.winner, game.turns


def size_of(folder):
    return sum(path.stat().st_size for path in Path(folder).rglob("*.json"))


def test_every_way_in_tells_the_same_things(cli, post):
    impostor = ready(seed=9, turn_limit=7)
    Path("t.json").write_bytes(impostor.file())
    for home in ("by-open", "by-mail"):
        seat_profile(home, played(IN), "good")
    told = cli("by-open", "open", "t.json").briefing
    for words in ("fingerprint is", "with a different key", "Good's turns: 7", "not the six standard", "offers a game"):
        assert words in told
    cli("by-mail", "account", *post.account_flags("good"))
    post.deliver(GOOD, pasted(impostor))
    result = cli("by-mail", "mail", status=2)  # Its own game has no address.
    assert result.received[0]["briefing"] == told and told in result.message and "play --orders" in result.message
    later = cli("by-mail", "open", "t.json")
    assert later.briefing == told and "nothing has changed" not in later.message
    assert "nothing has changed" in cli("by-mail", "open", "t.json").message
    assert cli("by-mail", "board", impostor.game.id).briefing == told


def test_what_was_answered_or_refused_unseen_is_still_told(cli):
    table = ready()
    doors.evil_who_answers(cli, table)
    for turn in (orders("H1 H2", {"1E1": "H1"}, H1="1B1 1B2 1C2 1D2 1E2"), WAIT):
        fetched("evil", played(turn, table=table).file())
        table.game = answered_by_itself("evil")
    fetched("evil", played(IN).file())
    first, second = cli("evil", "board"), cli("evil", "board")
    assert "pitfall" in first.briefing and "pitfall" not in second.briefing
    (notice,) = second.notices
    assert "two versions of turn 2" in notice["message"]


@pytest.mark.parametrize("same_key", [True, False])
def test_two_answers_to_an_invitation_are_told_apart_from_one_player_answering_twice(cli, same_key):
    second = ready()
    second.secrets["good"] = Table(0 if same_key else 1).secrets["good"]
    seat(cli, played(IN))
    result = opened(cli, "evil", played(TAKE, table=second).file(), status=5)
    assert forks("evil") == {2} and ("Two people" in result.message) != same_key


def test_the_exit_status_survives_a_closed_pipe():
    Path("t.json").write_bytes(LEGAL[:-99])
    Path("sound.json").write_bytes(ready().file())
    read, write = os.pipe()
    os.close(read)
    run = subprocess.run([sys.executable, "-m", "citadel_pbem", "verify", "sound.json", "t.json"], stdout=write)
    os.close(write)
    assert run.returncode == 3


# Forfeits


def test_only_the_wronged_player_lifts_a_forfeit(cli, evil, post):
    cli("evil", "game", "--auto-reply", "on")
    cli("evil", "mail")
    post.deliver(EVIL, mail("citadel-", CHEAT), pasted(at_turn(4)))
    result = cli("evil", "mail")
    assert "waives your win" in result.message and result.answered == result.sent == []
    assert has_offer(cli, "evil") and signed(cli, "evil", "play", status=1).code == "forfeited"
    assert "kept as an offer" in opened(cli, "evil", LEGAL).message and winner_and_turns(cli) == ("evil", 3)
    assert "waived your win" in cli("evil", "game", "--play-on").message and winner_and_turns(cli) == (None, 4)
    assert cli("evil", "mail").answered == []


def test_a_thread_with_a_cheat_and_a_legal_turn_waives_nothing(cli, waiting):
    turns = [write_short_turn(ready().game.id, read_turns(data)[-1]) for data in (CHEAT, LEGAL)]
    assert opened(cli, "evil", "".join(write_paste(turn, 4) for turn in turns), status=1).code == "move-too-far"
    assert has_offer(cli, "evil")


def test_a_cheat_that_follows_a_legal_turn_is_a_second_version_and_stops_the_automatic_reply(waiting):
    fetched("evil", LEGAL)
    fetched("evil", CHEAT)
    assert forks("evil") == {4} and answered_by_itself("evil") is None


def test_a_waiver_holds_for_one_cheat_and_a_failed_one_loses_nothing(cli, waiting):
    opened(cli, "evil", CHEAT, status=1)
    cli("evil", "game", "--play-on")
    assert "waived that forfeit" in opened(cli, "evil", CHEAT, status=1).message
    opened(cli, "evil", at_turn(3).forged({"orders": orders(H1="1B2")}), status=1)
    assert listed(cli, "evil").winner == "evil"
    opened(cli, "evil", LEGAL)
    with unwritable("game.json", errno.ENOSPC):
        assert cli("evil", "game", "--play-on", status=2).code == "cannot-write"
    assert has_offer(cli, "evil")
    cli("evil", "game", "--play-on")
    assert listed(cli, "evil").turns == 4


def test_a_waiver_holds_however_many_cheats_came_before(cli, waiting):
    for comment in "abcdef":
        cheat = at_turn(3).forged({"orders": orders(H1="1H5")}, comment=comment)
        assert "forfeits" in opened(cli, "evil", cheat, status=1).message
        cli("evil", "game", "--play-on")
        assert "waived that forfeit" in opened(cli, "evil", cheat, status=1).message


EVENTS = {
    "cheat": lambda _: fetched("evil", CHEAT),
    "legal": lambda _: fetched("evil", LEGAL),
    "damage": lambda _: spoil("evil", "game.json"),
    "old-email": lambda cli: opened(cli, "evil", ready().file()),
    "waiver": lambda cli: cli("evil", "game", "--play-on"),
}


@pytest.mark.parametrize(
    ("events", "winner", "turns"),
    [
        ("damage cheat legal", "evil", 3),
        ("cheat damage legal", "evil", 3),
        ("cheat damage old-email legal", "evil", 3),
        ("cheat waiver legal damage legal", None, 4),
        ("cheat legal waiver damage legal", None, 4),
    ],
)
def test_a_forfeit_or_its_waiver_stands_though_the_copy_is_corrupt(cli, waiting, events, winner, turns):
    for event in events.split():
        EVENTS[event](cli)
    assert winner_and_turns(cli) == (winner, turns) and has_offer(cli, "evil") == bool(winner)


def test_a_cheat_on_another_version_does_not_replace_a_corrupt_copy(cli, waiting):
    spoil("evil", "game.json")
    receipt = fetched("evil", cheated(played(orders("H1"), None)))
    assert "nothing has changed" in receipt.message and receipt.put_off
    opened(cli, "evil", LEGAL)
    assert winner_and_turns(cli) == (None, 4)


# Room on the disk


@pytest.mark.parametrize(("kind", "status"), [("new", 0), ("fork", 5), ("illegal", 1)])
def test_the_profile_stores_its_own_spelling(cli, kind, status):
    seat(cli, at_turn(4 if kind == "fork" else 3))
    data = CHEAT if kind == "illegal" else at_turn(3).forged({"orders": orders(H1="1A2")})
    result = opened(cli, "evil", zipped(t=data.ljust(5_000_000)), status)
    assert getattr(result, "relation", result.verdict) == kind and size_of("evil") < 60_000


def test_strangers_cannot_bury_home(cli):
    own = seat(cli, played(IN)).game
    long_ago = "2001-01-01T00:00:00Z"
    invitations = [Table(seed, first="good").forged({}, time=long_ago) for seed in range(1, MOST_STRANGERS + 3)]
    kept = [fetched("evil", data) for data in invitations]
    assert [it.relation for it in kept] == ["new"] * MOST_STRANGERS + [None] * 2 and "not kept" in kept[-1].message
    assert cli("evil", "games").games[0]["game"] == own
    assert opened(cli, "evil", invitations[-1]).relation == "new"  # The player can still open one.
    for receipt in kept[:2]:
        cli("evil", "game", receipt.game, "--put-away", "on")
    assert fetched("evil", invitations[-2]).relation == "new"


def test_a_strangers_game_cannot_fill_the_disk_by_its_size_or_its_forks():
    table = played(IN)
    for _ in range(25):
        for comment in "語言":
            fetched("watcher", table.forged({"orders": WAIT}, comment=comment * 2000))
        table.play(orders=WAIT, comment="語" * 2000)
    assert forks("watcher") and size_of("watcher") < 2 * MOST_STRANGER_BYTES
    assert "large" in fetched("other", table.file()).message and size_of("other") < 1000


def test_only_the_first_four_versions_of_a_turn_and_the_newest_are_kept(cli):
    seat(cli, at_turn(4))
    for age, comment in enumerate("abcdefg"):
        opened(cli, "evil", at_turn(3).forged({"orders": WAIT}, comment=comment), status=5)
        for file in Path("evil").rglob("fork-4-*"):  # A disk's clock may not have ticked yet.
            os.utime(file, (min(age, file.stat().st_mtime),) * 2)
    kept = [read_turns(file.read_bytes())[-1].turn.comment or "held" for file in Path("evil").rglob("fork-4-*")]
    assert sorted(kept) == ["a", "b", "c", "g", "held"]


# Downloads


def look():
    """The turns that opened, and the problems."""
    found = open_newest(Profile.open("evil"), Path("downloads"))
    return [(receipt.relation, receipt.stored.turns) for receipt in found.receipts], found.problems


def short(number):
    game = at_turn(number).game
    return write_short_turn(game.id, game.turns[-1])


def save(name, data, age=0):
    Path("downloads").mkdir(exist_ok=True)
    Path("downloads", name).write_bytes(data)
    os.utime(Path("downloads", name), (time.time() - age,) * 2)


def test_a_folder_with_no_turn_says_so():
    assert "Cannot read" in doors.refusal_of(look).message
    save("bill.json", b"{}")
    assert "no turn among" in doors.refusal_of(look).message


def test_every_unread_turn_is_opened_a_bad_one_is_named_and_then_the_newest_opens_again(waiting):
    save("citadel-1-turn-009.json", ready().file()[:500], age=3)
    save("a.json", ready(seed=1).file(), age=2)
    save("b.json", short(4), age=1)
    taken, (problem,) = look()
    assert taken == [("new", 1), ("new", 4)] and "citadel-1-turn-009.json" in problem
    assert look() == ([("known", 4)], [])


def test_a_turn_on_a_full_disk_is_named_and_taken_once_there_is_space(waiting):
    save("turn.json", at_turn(4).file())
    with unwritable("evil", errno.ENOSPC):
        taken, (problem,) = look()
    assert taken == [] and "turn.json" in problem and "disk is full" in problem
    assert look() == ([("new", 4)], [])


@pytest.mark.parametrize("ages", [(1, 2, 3), (3, 2, 1), (2, 1, 3)])
def test_short_turns_are_all_taken_whatever_their_order(waiting, ages):
    for number, age in zip((4, 5, 6), ages, strict=True):
        save(f"{number}.json", short(number), age)
    assert look() == ([("new", 4), ("new", 5), ("new", 6)], [])


def test_a_turn_that_came_early_is_told_of_once_and_is_still_taken(cli, waiting):
    save("six.json", short(6), age=10)
    save("three.json", at_turn(3).file())
    assert "six.json" in look()[1][0] and kinds(cli("evil", "games")) == ["earlier-turns-missing"]
    cli("evil", "games", "--dismiss")
    assert look() == ([("known", 3)], []) and cli("evil", "games").notices == []
    opened(cli, "evil", at_turn(5).file())
    assert look() == ([("new", 6)], [])


@pytest.mark.parametrize("age", [0, -(10**6)], ids=["dated now", "dated in the future too"])
def test_files_dated_in_the_future_hide_no_new_turn(waiting, age):
    for number in range(120):
        save(f"bill {number}.json", b"{}", age=-(10**7))
    time.sleep(0.05)  # A file's times are no finer than this everywhere.
    save("turn.json", at_turn(4).file(), age)
    if Path("downloads", "turn.json").stat().st_ctime > time.time() + 60:
        pytest.skip("Wine gives a file's date as the time of its creation, so nothing says which file came last")
    assert look() == ([("new", 4)], [])
