"""Open newest in Downloads."""

import errno
import os
import time
from pathlib import Path

import pytest

from citadel_pbem.errors import Refusal
from citadel_pbem.games.downloads import open_newest
from citadel_pbem.games.receiving import take_in
from citadel_pbem.mail.letter import Letter
from citadel_pbem.profile.profile import Profile
from tests.helpers.bad_disks import unwritable
from tests.helpers.defective_files import IN, WAIT
from tests.helpers.game_table import seat_profile
from tests.helpers.mail_games import kinds
from tests.helpers.plain_citadel import played, ready


def at_turn(number):
    return played(*[IN, None, WAIT, None, WAIT][: number - 1])


def short(number):
    return Letter(at_turn(number).game).turn_file(short=True)


@pytest.fixture
def look():
    """Gives the turns that opened, and the problems."""
    profile = seat_profile("evil", at_turn(3), "evil")

    def open_them():
        found = open_newest(profile, Path("downloads"))
        return [(receipt.relation, receipt.stored.turns) for receipt in found.receipts], found.problems

    return open_them


def save(name, data, age=0):
    Path("downloads").mkdir(exist_ok=True)
    Path("downloads", name).write_bytes(data)
    os.utime(Path("downloads", name), (time.time() - age,) * 2)


def test_a_folder_with_no_turn_says_so(look):
    with pytest.raises(Refusal, match="Cannot read"):
        look()
    save("bill.json", b"{}")
    with pytest.raises(Refusal, match="no turn among"):
        look()


def test_every_unread_turn_is_opened_a_bad_one_is_named_and_then_the_newest_opens_again(look):
    save("citadel-1-turn-009.json", ready().file()[:500], age=3)
    save("a.json", ready(seed=1).file(), age=2)
    save("b.json", short(4), age=1)
    opened, (problem,) = look()
    assert opened == [("new", 1), ("new", 4)] and "citadel-1-turn-009.json" in problem
    assert look() == ([("known", 4)], [])


def test_a_turn_on_a_full_disk_is_named_and_taken_once_there_is_space(look):
    save("turn.json", at_turn(4).file())
    with unwritable("evil", errno.ENOSPC):
        opened, (problem,) = look()
    assert opened == [] and "turn.json" in problem and "disk is full" in problem
    assert look() == ([("new", 4)], [])


@pytest.mark.parametrize("ages", [(1, 2, 3), (3, 2, 1), (2, 1, 3)])
def test_short_turns_are_all_taken_whatever_their_order(look, ages):
    for number, age in zip((4, 5, 6), ages, strict=True):
        save(f"{number}.json", short(number), age)
    assert look() == ([("new", 4), ("new", 5), ("new", 6)], [])


def test_a_turn_that_came_early_is_told_of_once_and_is_still_taken(cli, look):
    save("six.json", short(6), age=10)
    save("three.json", at_turn(3).file())
    assert "six.json" in look()[1][0] and kinds(cli("evil", "games")) == ["earlier-turns-missing"]
    cli("evil", "games", "--dismiss")
    assert look() == ([("known", 3)], []) and cli("evil", "games").notices == []
    take_in(Profile.open("evil"), at_turn(5).file())
    assert look() == ([("new", 6)], [])


@pytest.mark.parametrize("age", [0, -(10**6)], ids=["dated now", "dated in the future too"])
def test_files_dated_in_the_future_hide_no_new_turn(look, age):
    for number in range(120):
        save(f"bill {number}.json", b"{}", age=-(10**7))
    time.sleep(0.05)  # A file's times are no finer than this everywhere.
    save("turn.json", at_turn(4).file(), age)
    if Path("downloads", "turn.json").stat().st_ctime > time.time() + 60:
        pytest.skip("Wine gives a file's date as the time of its creation, so nothing says which file came last")
    assert look() == ([("new", 4)], [])
