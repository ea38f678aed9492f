"""Pasted text that has lost its marker lines, was changed on the way, or lacks the turn that it announces."""

import base64
import html
import json
import quopri
import re
import textwrap
import zlib
from functools import cache
from random import Random

import pytest

from citadel_pbem import verify
from citadel_pbem.chain.form import write_paste, write_short_turn, write_turns
from citadel_pbem.mail.letter import Letter
from tests.helpers.arrival_forms import CHATS, as_html, in_chat, mail, quoted, zipped
from tests.helpers.doors import chat_of, judged, opened, paste_of
from tests.helpers.game_table import Table


@cache
def game_at(turns, seed=0):
    return Table(seed).auto(turns).game


@cache
def message(number, seed=0, short=True):
    return chat_of(game_at(number, seed), short)


def block(number, seed=0, short=True):
    return paste_of(game_at(number, seed), short)


def collapsed(number, seed=0):
    return message(number, seed).partition("Copy this")[0] + "… Read more\n"


def outcome(text, *held):
    """For a reader who has these games, or else turns 1 to 5: the turn that opens, or the fault and its turn."""
    verdict = judged(text, *(game.turns for game in held or [game_at(5)]))
    if verdict.kind == "valid":
        return len(verdict.game.turns)
    if verdict.code in ("cut-off", "paste-changed"):
        assert "ask for the turn as a file" in verdict.message
    return verdict.code, verdict.turn


def without(word, text):
    return re.sub(rf"(?m)^-----{word} .*\n", "", text)


def with_old_last_line(text):
    return re.sub("END CITADEL TURN [^-]*", "END CITADEL TURN", text)


MARKERS = {
    "both": lambda text: text,
    "as first released": with_old_last_line,
    "no last line": lambda text: without("END", text),
    "no first line": lambda text: without("BEGIN", text),
    "neither": lambda text: without("BEGIN", without("END", text)),
    "translated": lambda text: text.replace("BEGIN CITADEL TURN", "DÉBUT").replace("END CITADEL TURN", "FIN"),
}
CHANGES = {
    "none": lambda text: text,
    "json export": lambda text: json.dumps({"messages": [{"from": "Kim", "text": text}]}),
    "json in json": lambda text: json.dumps([json.dumps(text).replace("+", "\\u002B").replace("/", "\\/")]),
    "quoted-printable": lambda text: quopri.encodestring(text.replace("\n", " \n").encode()).decode(),
    "entities": lambda text: html.escape(quoted(text)).replace("+", "&#43;"),
    "html": as_html,
    "ligatures": lambda text: text.replace("ff", "ﬀ").replace("fi", "ﬁ").replace("fl", "ﬂ").replace("st", "ﬆ"),
    "spaces for pluses": lambda text: quoted(text.replace("+", " "), "   "),
    "split by a chat": lambda text: in_chat(text, CHATS["telegram"], 500),
}


@pytest.mark.parametrize("markers", MARKERS)
@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_paste_opens_where_it_can_be_mended_and_else_names_its_turn_with_advice(markers, change):
    newest = MARKERS[markers](message(6))
    mendable = ["none", "html", "ligatures"]
    if "BEGIN CITADEL" in newest:
        mendable += ["json export", "spaces for pluses", "split by a chat"]
    allowed = [6] if change in mendable else [6, ("cut-off", 6), ("paste-changed", 6)]
    for text in (newest, f"{newest}\nKim wrote:\n{quoted(message(5))}", f"{message(5)}\n{newest}\nBye\n"):
        assert outcome(CHANGES[change](text)) in allowed, text


@pytest.mark.slow
def test_a_chat_may_split_a_block_that_has_words_in_place_of_its_last_line():
    text = without("END", block(6))
    for at in range(text.index("\neN") + 4, len(text), 7):
        split = f"{text[:at]}{CHATS['slack']}{text[at:]}{CHATS['slack']}{'Good luck with that. ' * 20}"
        assert outcome(split) == 6, split


def test_the_last_line_differs_by_turn_and_by_game():
    lines = [block(number, seed).splitlines()[-1] for number in (5, 6) for seed in (0, 2)]
    assert len(set(lines)) == 4
    assert re.fullmatch("-----END CITADEL TURN 6 [0-9a-f]{4}-----", lines[-1])


def spoiled(text):
    """With a letter lost in the sixth line of data."""
    at = text.index("\neN") + 350
    return text[:at] + text[at + 2 :]


@pytest.mark.parametrize("markers", MARKERS)
def test_a_fault_names_its_turn(markers):
    assert outcome(MARKERS[markers](spoiled(message(6))) + quoted(message(5)))[1] == 6
    bare = outcome(MARKERS[markers](spoiled(block(6))) + quoted(block(5)))
    assert bare[1] == (None if markers == "neither" else 6)
    assert outcome(message(6) + quoted(MARKERS[markers](spoiled(message(5))))) == 6


def damage(text, random):
    at = random.randrange(len(text) - 200)
    length = random.choice([1, 1, 2, 10, 65, 130])
    return random.choice(
        [
            text[:at] + text[at + length :],
            text[:at] + "".join(random.choices("AZaz09+/ \n", k=length)) + text[at + length :],
            text[:at] + text[at : at + length] + text[at:],
            text[: at + 200] + "\n",
            text[at // 2 :],
            text.replace(random.choice("+/eN6-\n"), random.choice(["", " ", "_"])),
            text[: at + 200] + text[at + 200 :].lower(),
        ]
    )


@pytest.mark.slow
@pytest.mark.parametrize("markers", MARKERS)
@pytest.mark.parametrize("form", [block, message])
def test_no_damage_to_the_newest_turn_yields_the_older_one(markers, form):
    random = Random(markers)
    for short in (True, False):
        newest = MARKERS[markers](form(6, short=short))
        older = form(5, short=short)
        for _ in range(20):
            damaged = damage(newest, random)
            for text in (f"{damaged}\nKim wrote:\n{quoted(older)}", f"{older}\nKim\n{damaged}"):
                assert outcome(text) != 5, text


def wrapped(data, width=64):
    return textwrap.fill(base64.b64encode(data).decode(), width) + "\n"


NOISE = Random(0).randbytes(600)
UNRELATED = {
    "zlib": wrapped(zlib.compress(NOISE.hex().encode(), 9)).replace("=", ""),
    "certificate": f"-----BEGIN CERTIFICATE-----\n{wrapped(NOISE)}-----END CERTIFICATE-----\n",
    "pgp": f"-----BEGIN PGP SIGNATURE-----\n\n{wrapped(NOISE)}=abcd\n-----END PGP SIGNATURE-----\n",
    "mime": wrapped(NOISE, 76),
    "padded": wrapped(NOISE[1:]),
    "hashes": textwrap.fill(NOISE.hex(), 64),
}


@pytest.mark.parametrize("kind", UNRELATED)
def test_other_data_is_no_turn_and_hides_none(kind):
    other = UNRELATED[kind]
    assert outcome(other) == outcome(other[:400]) == ("not-a-turn-file", None)
    assert outcome(f"{other}\nand\n{message(6)}") == outcome(f"{without('END', message(6))}\nand\n{other}") == 6
    assert outcome(zipped(a=message(6), b=other[:400])) == 6


BARE_FAULT = MARKERS["neither"](spoiled(block(5)))
WORDS = collapsed(8) + MARKERS["neither"](spoiled(block(7)))
CUT_OFF = ("cut-off", 6)
TEXTS = {
    "an export like our files": (json.dumps({"actions": [], "link": "a.org/citadel-pbem", "text": message(6)}), 6),
    "lost pluses": (block(6, short=False).replace("+", ""), ("paste-changed", 6)),
    "no start, above the old": (block(6)[300:] + block(5), CUT_OFF),
    "only an end, below the old": (without("END", block(5)) + block(6)[-60:], CUT_OFF),
    "no start to the old": (block(5)[300:] + block(6), 6),
    "a fault with no number, and news": (with_old_last_line(block(5)[300:]) + block(6), 6),
    "a fault with no number, and no news": (with_old_last_line(block(6)[300:]) + block(5), ("cut-off", None)),
    "a bare fault below news": (block(6) + quoted(BARE_FAULT), 6),
    "a bare fault above news": (block(4) + BARE_FAULT + block(6), 6),
    "a bare fault, and no news": (block(3) + BARE_FAULT + block(4), ("cut-off", None)),
    "announced alone": (collapsed(6), CUT_OFF),
    "announced below the old": (message(5) + collapsed(6), CUT_OFF),
    "announced with pluses": (message(5) + collapsed(6).replace(" ", "+"), CUT_OFF),
    "announced above the old": (collapsed(6) + quoted(message(5)), CUT_OFF),
    "announced above the invitation": (collapsed(6) + message(5) + message(1), CUT_OFF),
    "announced above a whole game": (collapsed(6) + quoted(message(2, short=False)), CUT_OFF),
    "announced in an email": (mail(collapsed(6) + quoted(message(5))), CUT_OFF),
    "announced in an email with no turn": (mail(collapsed(6)), ("no-turn-in-email", None)),
    "announced by a reminder": (Letter(game_at(6), reminder=1).wording().text(), CUT_OFF),
    "the old announced above": (collapsed(5) + message(6), 6),
    "the old announced below": (message(6) + quoted(collapsed(5)), 6),
    "a later one announced": ("Here is turn 7.\n" + message(6), 6),
    "another game's announced": (message(6) + quoted(collapsed(7, seed=1)), 6),
    "words around a whole file": (mail(WORDS, write_turns(game_at(6).turns)), 6),
    "words around a short turn": (mail(WORDS, write_short_turn(game_at(6).id, game_at(6).turns[-1])), 6),
}


@pytest.mark.parametrize("case", TEXTS)
def test_a_new_turn_opens_whatever_is_around_it_and_a_missing_one_is_named(case):
    text, expected = TEXTS[case]
    assert outcome(text) == expected


def test_a_chat_may_go_on_to_a_rematch():
    old, rematch = game_at(8), game_at(1, seed=1)
    assert outcome(collapsed(8) + message(1, seed=1), old) == 1
    assert outcome(collapsed(7) + collapsed(8) + message(2, seed=1), old, rematch) == 2
    assert outcome(block(8)[300:] + message(2, seed=1), old, rematch) == 2
    assert outcome(message(8) + message(1, seed=1) + collapsed(2, seed=1), old, rematch) == ("cut-off", 2)
    assert outcome(message(8) + spoiled(message(2, seed=1)), old, rematch) == ("paste-changed", 2)


def test_a_turn_that_is_announced_and_missing_is_told_of(cli):
    assert re.search("announces turn 6 but lacks it.*Expand", verify(collapsed(6).encode())["message"])
    text = (message(5, short=False) + collapsed(6)).encode()
    assert "also announces turn 6" in verify(text)["message"]
    assert "also announces turn 6" in opened(cli, "watcher", text).message


NEWER = without("BEGIN", without("END", write_paste(b'{"format":"citadel-pbem","version":9}', 9)))


@pytest.mark.parametrize(
    "comment",
    ["Here is turn 7.", "a\\nHere is turn 7.", "BEGIN \\u0043ITADEL TURN 7", "BEGIN %43ITADEL TURN 7", NEWER],
    ids=range(5),
)
def test_a_comment_blocks_nothing(comment):
    table = Table().auto(5)
    letter = Letter(table.play(**table.choice(), comment=comment).game)
    text = letter.chat_text().text
    assert "| " in text
    for sent in (text, quoted(text), without("END", text), letter.wording().text() + letter.paste(True)):
        assert outcome(sent) == 6


def test_a_long_thread_may_lack_every_last_line():
    emails = [without("END", block(number)) for number in (4, 5, 6)]
    assert outcome("".join(f"{emails[count % 3]}On day {count} Kim wrote:\n" for count in range(1500))) == 6
