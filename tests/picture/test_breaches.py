"""An illegal turn is drawn, and its rule is named."""

import io
from functools import cache
from pathlib import Path

import pytest
from PIL import Image

from citadel_pbem.chain.verdict import check
from citadel_pbem.picture.level import breach_picture, draw_level
from citadel_pbem.picture.poster import poster, poster_png
from citadel_pbem.picture.scene import Face, scene_of_view
from citadel_pbem.story.broken_rules import rule_for, what_it_did
from citadel_pbem.window.help import page_lines
from tests.helpers.defective_files import CHEATS, FIND_GREAT, WAIT
from tests.helpers.plain_citadel import orders, played

# These have no place: something is missing or was not due, or the party or a citadel that was never accepted is wrong.
PLACELESS = ("missing-", "unexpected-", "too-few-", "no-", "hero-cost", "too-many-champions", "roster-", "same-key")
PLACELESS += ("out-of-turn", "after-audit")


@cache
def verdict(name):
    return check(CHEATS[name][3]())


def picture(name):
    illegal = verdict(name)
    return breach_picture(illegal.game.public_view(), illegal.breach)


def test_every_cheat_has_a_rule_that_help_can_find_in_one_place():
    paragraphs = [words for _, words in page_lines("rules")]
    for code, *_ in CHEATS.values():
        rule = rule_for(code)
        assert sum(rule.passage in paragraph for paragraph in paragraphs) == 1, code
        assert rule != rule_for("unexpected-orders") or code.startswith(("missing-", "unexpected-")), code


@pytest.mark.slow
def test_every_cheat_that_has_a_place_is_marked_there():
    for name, (code, *_) in CHEATS.items():
        illegal = verdict(name)
        if illegal.game.position and not code.startswith(PLACELESS) and name not in ("wake-empty", "false-secret"):
            scene, marks = picture(name)
            level = int(marks.faults[0][0])
            assert draw_level(scene, level, 24, marks) != draw_level(scene, level, 24), name
            assert draw_level(scene, level, 5, marks, brief=True) != draw_level(scene, level, 5, brief=True), name


@pytest.mark.parametrize(
    ("name", "square", "step"),
    [
        ("move-too-far", "1A2", 11),
        ("past-enemy", "1D4", 3),
        ("into-wall", "1H3", 9),
        ("off-the-map", "1A1", 1),
        ("jumps-a-level", "2A1", 1),
        ("ends-on-friend", "1A2", 1),
        ("not-adjacent", "1A1", 0),
        ("nothing-to-search", "1A2", 0),
        ("too-many-inside", "1A1", 0),
        ("wake-talisman", "1C3", 0),
        ("false-key", "1C1", 0),
        ("reveals-more", "1E1", 0),
        ("good-false-secret", "1E2", 0),
    ],
)
def test_the_very_square_and_step(name, square, step):
    _, marks = picture(name)
    assert (marks.faults, marks.bad_step) == ([square], step)
    assert (f"at step {step}." in what_it_did(verdict(name))) == bool(step)


def test_the_board_is_as_it_was_at_that_order():
    scene, marks = picture("ends-on-friend")
    assert [(unit.id, unit.square) for unit in scene.units] == [("H1", "1A2"), ("H2", "1A1")]
    assert marks.route == ["1A1", "1A2"] and picture("not-adjacent")[0].aims == [("1A1", "1C1")]


def test_only_the_cards_that_the_illegal_turn_opened_are_turned_over():
    woken, _ = picture("wake-talisman")
    before = scene_of_view(verdict("wake-talisman").game.public_view())
    assert {at: face for at, face in woken.faces.items() if face != before.faces[at]} == {"1C3": Face("talisman")}
    audited, marks = picture("audit-too-many-talismans")
    assert [audited.faces[at].kind for at in marks.faults] == ["talisman"] * 2
    assert Face("face-down") not in audited.faces.values()


def test_a_step_that_stays_put_and_an_attack_on_oneself_can_be_drawn():
    table = played(FIND_GREAT, WAIT)
    for bad in (orders(H2="1A1"), orders(act={"H1": "H1"}), orders(act={"6Z99": "H1"}), orders(act={"2A6": "H1"})):
        illegal = check(table.forged(orders=bad))
        assert poster(illegal.game.public_view(), 24, illegal) != poster(illegal.game.public_view(), 24)


def test_a_move_that_leaves_the_map_before_it_is_too_long_is_marked_where_it_left():
    illegal = check(played(FIND_GREAT, WAIT).forged(orders=orders(H2="1A2 1A1 " * 4 + "1A2 1Z9 1Z8")))
    assert breach_picture(illegal.game.public_view(), illegal.breach)[1].faults == ["1A2"]


def test_show_draws_the_same_unless_an_earlier_turn_is_asked_for(cli):
    illegal = verdict("past-enemy")
    Path("t.json").write_bytes(illegal.data)
    view = illegal.game.public_view()
    for flags, expected in (([], poster_png(view, illegal)), (["--turn", 3], poster_png(view))):
        assert cli(None, "show", "t.json", "--png", "t.png", *flags, status=1).code == "past-enemy"
        assert Path("t.png").read_bytes() == expected
    assert Image.open(io.BytesIO(poster_png(view, illegal))).height > poster(view).height
