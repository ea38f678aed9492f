"""What a verdict says, and the helpers that make sentences."""

import pytest

from citadel_pbem import verify
from citadel_pbem.chain.verdict import check
from citadel_pbem.rules.words import comment_lines, counted, listed, plain, quoted, spelled
from tests.helpers.defective_files import CHEATS, DAMAGE, HOME, IN, NEWER, TAKE, WAIT
from tests.helpers.plain_citadel import played

REFUSALS = """
move-too-far: Good moved H2 twelve steps, and the limit is ten.
rooted-minion-moves: Evil moved M1 one step, and the limit is 0.
not-on-board: Good gave an order to H2, who is still in reserve.
dead-hero-moves: Good gave an order to H1, who is dead.
not-adjacent: Good had H1 search 1C1 from 1A1, not beside it.
attacks-from-afar: Evil had M1 attack H2 from 1E3, not beside it.
reveals-nothing: Evil had to turn over 1C1, in that order, and turned over nothing.
reveals-unsorted: Evil had to turn over 1E6 and 2G6, in that order, and turned over 2G6 and 1E6.
map-in-pieces: The map of level 6 is in pieces: there is no way from A1 to A8.
map-ragged: The map of level 6 is not a rectangle: row 7 has 4 squares, and row 1 has 8.
map-letters: The map of level 6 has something other than # (wall) and . (floor) in row 7.
map-narrow: The map of level 6 must have 4 to 26 columns, and has 3.
hero-of-41: H7 costs 41, and a hero costs 25 to 40, or 50.
opened-too-many-talismans: A citadel has at most 1 Talisman, and there are 2: 1C1 and 1C3.
audit-too-many-pitfalls: A citadel has at most 3 pitfalls, and there are 4: 1E1, 2A1, 3A1 and 4A1.
audit-too-few-exits: Each level needs two doorways out, and level 1 has fewer.
shared-entrance: The doorways at 1C1 and 1C3 share one far end, at 2G6.
wakes-0: The term wakes is 0, and it must be 1 to 3.
wake-empty: Evil gave an empty list of minions to wake.
wake-too-many: Evil woke 2 minions, and the limit is 1 a turn.
wake-twice: Evil woke 1C1 twice.
wake-just-revealed: Evil woke 1C1, where there is no unopened marker.
wake-pitfall: Evil woke the marker at 1E1, which is not a minion.
"""


@pytest.mark.parametrize("line", REFUSALS.strip().splitlines(), ids=lambda line: line.split(":")[0])
def test_a_refusal_names_its_cause(line):
    name, sentence = line.split(": ", 1)
    _, turn, _, make = CHEATS[name]
    assert verify(make())["message"] == f"Turn {turn} is illegal: {sentence}"


@pytest.mark.parametrize(
    ("turns", "last", "sentence", "winner", "audited"),
    [
        ([IN], None, "It is Evil's move.", None, False),
        ([IN, None], None, "It is Good's move.", None, False),
        ([TAKE, None, HOME], None, "out of the citadel. Good wins. Evil has yet to show the set-up.", "good", False),
        ([IN], {"resign": True}, "Evil resigns. Good wins. The audit shows a legal set-up.", "good", True),
        ([IN, None], {"resign": True}, "Good resigns. Evil wins. That is unconfirmed until Evil shows", "evil", False),
        ([IN, None, WAIT, None], None, "Good has run out of turns. Evil wins. The audit", "evil", True),
    ],
)
def test_a_valid_file_says_where_the_game_stands(turns, last, sentence, winner, audited):
    table = played(*turns, turn_limit=2)
    report = verify((table.play(**last) if last else table).file())
    assert report["message"].startswith(f"Turn {len(table.game.turns)} is genuine and legal. ")
    assert sentence in report["message"]
    assert (report["game"], report["winner"], report["audited"]) == (table.game.id, winner, audited)


def test_a_newer_file_says_to_update():
    verdict = check(NEWER)
    assert (verdict.code, verdict.data, verdict.game.turns) == ("newer-version", NEWER, [])
    assert verdict.message.startswith("This game was made by a newer version")


@pytest.mark.parametrize("name", ["cut-off", "junk-after", "changed-move"])
def test_damage_says_what_to_do(name):
    assert check(DAMAGE[name][2]()).message.endswith("nobody is to blame. Ask for the turn to be sent again.")


def test_numbers_and_lists_in_words():
    assert [spelled(number) for number in (0, 1, 20, 21)] == ["0", "one", "twenty", "21"]
    assert [counted(1, "hero", "heroes"), counted(2, "hero", "heroes"), counted(0, "wound")] == [
        "1 hero",
        "2 heroes",
        "0 wounds",
    ]
    assert [listed("abcd"[:count], 3) for count in range(5)] == ["", "a", "a and b", "a, b and c", "a, b and 2 more"]
    assert listed("abcdefghi") == "a, b, c, d, e, f, g and 2 more"


def test_text_from_the_opponent_cannot_hide_or_reorder_anything():
    assert plain(" a\u202e\x07b \u200b c\u3164d\n") == "ab c d"
    assert plain("a\u200cb") == "a\u200cb"
    assert plain("שלום") == "\u200eשלום\u200e"
    assert quoted('Kim” wins "now"') == "“Kim' wins 'now'”"
    assert comment_lines("\n" + "x" * 71 + "\n\nend\n") == ["| " + "x" * 70, "| x", "| ", "| end"]
