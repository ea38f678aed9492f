"""The board at any moment, and the frames between."""

from functools import cache
from itertools import groupby, pairwise

import pytest

from citadel_pbem.picture.level import draw_level
from citadel_pbem.picture.playback import LONGEST_TURN, PER_SECOND, frames, scene_at
from citadel_pbem.picture.scene import Face, position_at, scene_of_view
from citadel_pbem.rules.events import Blow, Hurt, Moved, Woke
from citadel_pbem.rules.levels import column_and_row
from citadel_pbem.rules.orders import NO_ORDERS
from citadel_pbem.story.deeds import events_of
from tests.helpers.defective_files import FIND_HUMAN, ONE_WAY, TAKE
from tests.helpers.game_table import Table
from tests.helpers.other_terms import AMBUSH_TERMS
from tests.helpers.plain_citadel import orders, played


@cache
def whole_game(seed):
    return Table(seed, AMBUSH_TERMS, good="strong", evil="strong").auto().game.public_view()


def square_of(frame, id):
    return next((unit.square for unit in frame.scene.units if unit.id == id), "")


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_events_of_each_turn_lead_to_the_position_that_the_rules_gave(seed):
    view = whole_game(seed)
    assert {Woke, Moved, Blow, Hurt} <= {type(event) for chapter in view.chapters for event in events_of(chapter)}
    for chapter in view.chapters[1:]:
        ours, theirs = position_at(view, chapter.number), chapter.position
        for part in ("found", "heroes", "minions", "carrier", "dropped_at", "pending", "ending"):
            assert getattr(ours, part) == getattr(theirs, part), (chapter.number, part)
    assert scene_at(view, len(view.chapters)) == scene_of_view(view)


def test_a_dropped_talisman_leaves_the_floor_when_it_is_picked_up():
    fall = orders(act={"1G1": "H1"}, H1="1D2 1E2 1F2 1G2")
    view = played(
        TAKE, None, fall, None, orders(H2="1A2 1B2 1C2 1D2 1E2 1F2 1G2"), sinkhole_wounds=8
    ).game.public_view()
    assert [scene_at(view, 6, index).dropped_at for index in (-1, 1)] == ["1G2", ""]


def test_a_moment_has_the_units_and_markers_as_they_were_then():
    view = played(FIND_HUMAN, None, fight_rounds=20).game.public_view()
    before, entered, walked, found = (scene_at(view, 2, index) for index in (-1, 0, 1, 2))
    assert not before.units and len(position_at(view, 2, -1).reserve()) == 6
    assert [unit.square for unit in (*entered.units, *walked.units)] == ["1A1", "1A1", "1B1", "1A1"]
    assert walked.faces["1C1"] == Face("face-down") and "1C1" not in found.faces
    assert [(unit.id, unit.wounds_left) for unit in found.units] == [("H1", 6), ("H2", 6), ("M1", 6)]
    assert not found.fallen


def test_the_fallen_leave_a_mark_that_stays():
    view = played(FIND_HUMAN, None, NO_ORDERS, None, fight_rounds=20).game.public_view()
    for scene in (scene_at(view, 2), scene_at(view, 4, -1), scene_of_view(view), list(frames(view, 2))[-1].scene):
        assert scene.describe("1C1") == "1·C1: Human (M1) fell here."
        assert draw_level(scene, 1, 30) != draw_level(scene._replace(fallen=()), 1, 30)


def test_the_outcome_of_ones_own_turn_comes_first_and_its_walking_is_not_shown_again():
    view = played(FIND_HUMAN, None, fight_rounds=20).game.public_view()
    shown = list(frames(view, 2))
    assert {square_of(frame, "H1") for frame in shown} == {"1B1"}
    faces = [face for face, _ in groupby(frame.scene.faces.get("1C1") for frame in shown)]
    assert faces == [Face("face-down"), Face("minion", "25"), None]
    assert min(frame.marks.turning.get("1C1", 1) for frame in shown) < 0.3
    assert any("1C1" in frame.marks.wounds for frame in shown)
    assert "human" in shown[0].caption and "kills" in " ".join(frame.caption for frame in shown)
    assert list(frames(view, 3)) == list(frames(played(FIND_HUMAN).game.public_view(), 2)) == []


def test_the_view_follows_walkers_through_a_doorway_and_nobody_jumps():
    walk = orders("H2", H2="1B1 1B2 1B3 1B4 1B5 1C5 1D5 1E5 1E6 2G6 2G5 2G4", H1="2F6 2F5")
    view = played(ONE_WAY, None, walk, hero_move=12).game.public_view()
    shown = [frame for frame in frames(view, 3) if isinstance(view.chapters[3].events[frame.event], Moved)]
    assert all(square_of(frame, "H2")[0] == str(frame.level) for frame in shown if "H2" in frame.marks.shifts)
    assert {frame.level for frame in shown if "H2" in frame.marks.shifts} == {1, 2}
    assert (square_of(shown[-1], "H1"), square_of(shown[-1], "H2"), shown[-1].marks.shifts) == ("2F5", "2G4", {})
    places = [
        (square_of(frame, "H2")[0], *map(sum, zip(column_and_row(square_of(frame, "H2")), shift, strict=True)))
        for frame in shown
        for shift in [frame.marks.shifts.get("H2", (0, 0))]
    ]
    steps = [abs(a[1] - b[1]) + abs(a[2] - b[2]) for a, b in pairwise(places) if a[0] == b[0]]
    assert 0 < max(steps) < 1


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_turn_plays_for_a_few_seconds_and_all_that_one_email_brings_for_five(seed):
    view = whole_game(seed)
    lengths = [len(list(turn)) for _, turn in groupby(frames(view, 0), lambda frame: frame.turn)]
    assert 2 < max(lengths) / PER_SECOND <= LONGEST_TURN
    opened = [view._replace(chapters=view.chapters[:turns]) for turns in range(3, len(view.chapters))]
    assert 4 < max(len(list(frames(it, len(it.chapters) - 1))) for it in opened) / PER_SECOND <= 5


def test_a_woken_minion_turns_over_and_the_talisman_shows_before_it_is_taken():
    table = played(TAKE, wakes=1).play(wake=["1E3"])
    shown = list(frames(table.game.public_view(), 2))
    faces = [face for face, _ in groupby(frame.scene.faces.get("1C3") for frame in shown)]
    assert faces == [Face("face-down"), Face("talisman"), None]
    assert shown[-1].scene.carrier == "H1" and shown[-1].scene.faces["1E3"] == Face("minion", "50")
