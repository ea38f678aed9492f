"""The pictures of a level, the poster, the picture in an email, and the diagram of doorways."""

import io
from itertools import combinations

import pytest
from PIL import Image, ImageChops, ImageStat

from citadel_pbem.maps import standard_maps
from citadel_pbem.picture import counters
from citadel_pbem.picture.diagram import Stair, diagram, stairs
from citadel_pbem.picture.level import Marks, cell_to_fit, draw_level
from citadel_pbem.picture.pen import Pen
from citadel_pbem.picture.poster import EMAIL_WIDTH, app_icon, email_png, legend, marked_news, poster
from citadel_pbem.picture.scene import Face, Scene, board_text, scene_of_setup, scene_of_view
from citadel_pbem.picture.stonework import margin_for, size_of
from citadel_pbem.rules import cards
from citadel_pbem.rules.levels import Level
from tests.helpers.defective_files import ONE_WAY, TAKE
from tests.helpers.game_table import Table
from tests.helpers.plain_citadel import ROOM, SETUP, orders, played, ready, setup_with


def grey(sprite):
    return Image.alpha_composite(Image.new("RGBA", sprite.size, "#d8d0c0"), sprite).convert("L")


def distance(first, second):
    return ImageStat.Stat(ImageChops.difference(first, second)).mean[0]


def emailed(view, since):
    return Image.open(io.BytesIO(email_png(view, since)))


def test_every_kind_of_piece_differs_without_colour():
    signs = [(counters.symbol(getattr(counters, name), 40), name) for name in ("GRAVE", "BONES")]
    for (first, name), (second, other) in combinations(legend(40, "Hidden") + signs, 2):
        assert distance(grey(first), grey(second)) > 2, (name, other)


def test_each_kind_of_minion_has_a_silhouette_of_its_own():
    outlines = [counters.counter("M1", points, 6, False, 40).getchannel("A") for points in cards.MINION_NAMES]
    assert min(distance(*pair) for pair in combinations(outlines, 2)) > 20


def test_no_two_heroes_of_the_largest_party_bear_the_same_arms():
    above_the_plate = [counters.counter(f"H{n}", 25, 6, False, 40).crop((0, 0, 40, 24)) for n in range(1, 41)]
    assert len({arms.tobytes() for arms in above_the_plate}) == 40
    devices = [grey(arms).point(lambda light: 255 * (light > 200)) for arms in above_the_plate[:10]]
    assert min(distance(*pair) for pair in combinations(devices, 2)) > 5
    portraits = [counters.portrait(number, points, 64) for number in (1, 2) for points in (25, 30, 35, 40, 50)]
    assert len({portrait.tobytes() for portrait in portraits}) == 10


@pytest.mark.parametrize("cell", [14, 20, 39, 78])
@pytest.mark.parametrize("brief", [False, True])
def test_the_talisman_hides_no_digit(cell, brief, monkeypatch):
    plain, carrying = (counters.counter("H11", 40, 6, carrier, cell, brief) for carrier in (False, True))
    monkeypatch.setattr(Pen, "text", lambda *_: None)
    blank = counters.counter.__wrapped__("H11", 40, 6, False, cell, brief)
    digits, badge = (
        ImageChops.difference(grey(plain), grey(other)).point(lambda change: 255 * (change > 40))
        for other in (blank, carrying)
    )
    assert digits.getbbox() and badge.getbbox() and not ImageChops.multiply(digits, badge).getbbox()


@pytest.mark.parametrize("cell", [6, 14, 39])
def test_textures_differ_by_map_and_never_hide_what_is_floor(cell):
    looks = set()
    for level in [*standard_maps(), ROOM]:
        picture, margin = draw_level(Scene([level], {}), 1, cell).convert("L"), margin_for(cell)
        for y, row in enumerate(level.rows):
            for x, letter in enumerate(row):
                left, top = margin + x * cell, margin + y * cell
                light = ImageStat.Stat(picture.crop((left, top, left + cell, top + cell))).mean[0]
                assert light > 175 if letter == "." else light < 85, (level.name, x, y)
        looks.add(draw_level(Scene([Level(level.name, ROOM.rows)], {}), 1, cell).tobytes())
    assert len(looks) == 13


def test_every_mark_shows_and_no_two_look_alike():
    scene = scene_of_view(played(TAKE, None).game.public_view())
    kinds = {name: ["1E3"] for name in ("reach", "targets", "faults", "wakeable", "group", "changed")}
    kinds |= {"selected": "1E3", "wounds": {"1E3": 2}, "turning": {"1E3": 0.5}}
    marks = [Marks(), *(Marks(**{name: value}) for name, value in kinds.items())]
    assert len({draw_level(scene, 1, 40, each).tobytes() for each in marks}) == len(marks)
    assert len({draw_level(scene, 2, 40, each).tobytes() for each in marks}) == 1


def test_counters_show_wounds_strength_and_the_talisman():
    states = [(40, 6, False), (40, 5, False), (35, 6, False), (40, 6, True)]
    assert len({grey(counters.counter("H1", *state, 40)).tobytes() for state in states}) == 4


def test_a_doorway_shows_where_it_leads_and_which_way():
    scene = scene_of_view(played(ONE_WAY, None).game.public_view())
    assert (scene.faces["1E6"], scene.faces["2G6"]) == (Face("one-way", "2G6"), Face("arrival", "1E6"))
    assert "1E6: A one-way doorway to 2G6." in board_text(scene)
    picture, at = draw_level(scene, 1, 40), (margin_for(40) + 4 * 40, margin_for(40) + 5 * 40)
    sprite = counters.marker(scene.faces["1E6"], 40)
    assert picture.crop((at[0] + 8, at[1] + 12, at[0] + 32, at[1] + 36)) == sprite.convert("RGB").crop((8, 12, 32, 36))


def test_a_level_fits_any_room_that_it_is_given():
    scene = scene_of_view(played(TAKE, None).game.public_view())
    for width in range(30, 900, 37):
        picture = draw_level(scene, 1, cell_to_fit(ROOM, width, 500))
        assert picture.width <= width and picture.height <= 500


def test_the_diagram_has_each_doorway_once_and_only_those_that_the_viewer_knows():
    table = played(ONE_WAY, None)
    good, evil = (stairs(scene_of_view(table.seat(side).view())) for side in ("good", "evil"))
    assert good == [Stair(1, 2, two_way=False, hidden=False)]
    assert len(evil) == 12 and sum(stair.two_way for stair in evil) == 6
    assert [stair for stair in evil if not stair.hidden] == good


def test_a_doorway_with_one_end_known_is_a_stub():
    walk = "1A2 1B2 1B3 1B4 1B5 1C5 1D5 1E5 1F5 1G5"
    table = played(orders("H1", {"1G6": "H1"}, H1=walk), None, hero_move=12)
    assert stairs(scene_of_view(table.seat("good").view())) == [Stair(0, 1, False, False)]
    assert len(stairs(scene_of_view(table.seat("evil").view()))) == 12
    assert stairs(scene_of_setup(SETUP._replace(cards={"2B2": cards.Card("exit")}))) == [Stair(2, 0, False, False)]


def test_the_diagram_shows_direction_secrecy_notes_and_the_talisman_without_colour():
    def seen(faces, **more):
        return diagram(Scene(SETUP.levels, faces), 350, 150, **more).convert("L").tobytes()

    pictures = [
        seen({}),
        seen({}, level=2),
        seen({}, notes={3: "needs 2 Exits"}),
        *(seen({"4B2": Face(kind)}) for kind in ("main", "talisman", "face-down")),
        *(seen({"1A1": Face(kind, "3A1", hidden)}) for kind in ("one-way", "two-way") for hidden in (False, True)),
        seen({"3A1": Face("one-way", "1A1")}),
    ]
    assert len(set(pictures)) == len(pictures)


def test_an_email_shows_just_the_levels_with_news_and_marks_what_changed():
    view = played(ONE_WAY, None).game.public_view()
    scene, marks, levels = marked_news(view, 2)
    assert marks.changed == {"1E6", "2G6"} and levels == [1, 2] and not scene.trails
    assert marked_news(view, 3)[1:] == (Marks(changed=set(), wounds={}), [2])  # No news: where the heroes are.
    both, one = (emailed(view, since) for since in (2, 3))
    assert both.width == one.width == EMAIL_WIDTH and both.height > 1.5 * one.height


@pytest.mark.parametrize(("columns", "rows", "cell"), [(4, 4, 80), (16, 11, 42), (26, 26, 27), (4, 26, 27)])
def test_an_email_shows_a_level_whole_and_as_large_as_a_phone_allows(columns, rows, cell, monkeypatch):
    view = ready().game.public_view()
    scene = Scene([Level("Plain", ("." * columns,) * rows)], {"1A1": Face("main")})
    monkeypatch.setattr("citadel_pbem.picture.poster.scene_of_view", lambda *_, **__: scene)
    width, height = size_of(scene.levels[0], cell)
    shown = emailed(view, 1).convert("RGB").crop((24, 144, 24 + width, 144 + height))
    assert distance(shown, draw_level(scene, 1, cell)) < 2


def test_changed_squares_that_touch_look_the_same_in_any_order():
    first, second = (Marks(changed=squares) for squares in (["1B2", "1C2"], ["1C2", "1B2"]))
    assert draw_level(Scene([ROOM], {}), 1, 40, first) == draw_level(Scene([ROOM], {}), 1, 40, second)


def test_a_sprung_pitfall_shows_with_its_wounds_in_an_email_and_then_leaves_a_mark():
    table = played(orders("H1", {"1E1": "H1"}, H1="1A2 1B2 1C2 1D2 1E2"))
    assert not scene_of_view(table.game.public_view()).sprung
    view = table.play().game.public_view()
    scene, marks, _ = marked_news(view, 2)
    assert scene.faces["1E1"] == Face("pitfall") and marks.wounds == {"1E2": view.terms.pitfall_wounds}
    scene = scene_of_view(view)
    assert scene.describe("1E1") == "1·E1: A sprung pitfall, which is plain floor now."
    assert draw_level(scene, 1, 32) != draw_level(scene._replace(sprung=()), 1, 32)
    assert "  1  @  .  ?  .  _  .  ?  ." in board_text(scene)


def test_an_email_shows_no_secret_card_even_from_evils_view():
    tables = [played(ONE_WAY, None, setup=it) for it in (SETUP, setup_with({"1G1": cards.MONSTER}))]
    views = [view for table in tables for view in (table.game.public_view(), table.seat("evil").view())]
    assert len({email_png(view, 1) for view in views}) == 1


def test_every_turn_of_a_game_has_a_picture_and_the_last_shows_the_hiding_place():
    table = Table(2, first="good", good="strong")
    for _ in range(8):
        table.auto(1)
        assert emailed(table.game.public_view(), len(table.game.turns) - 1).width == EMAIL_WIDTH
    assert not scene_of_view(table.seat("evil").view()).hiding_place
    view = table.play(resign=True).play().game.public_view()
    scene, _, levels = marked_news(view, 9)
    assert view.cards[scene.hiding_place] == cards.TALISMAN and int(scene.hiding_place[0]) in levels
    level = int(scene.hiding_place[0])
    assert draw_level(scene, level, 20) != draw_level(scene._replace(hiding_place=""), level, 20)
    assert poster(view, 16).width > EMAIL_WIDTH


def test_the_icon_comes_in_any_size_with_clear_corners():
    for size in (16, 48, 256):
        icon = app_icon(size)
        assert icon.size == (size, size) and icon.getpixel((0, 0))[3] < 128 < icon.getpixel((size // 2,) * 2)[3]
