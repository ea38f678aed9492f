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
from citadel_pbem.chain.writing import write_paste, write_short_turn, write_turns
from citadel_pbem.mail.letter import Letter
from tests.helpers.arrival_forms import CHATS, as_html, in_chat, mail, quoted, zipped
from tests.helpers.doors import chat_of, judged, opened, paste_of
from tests.helpers.game_table import Table


@cache
def game_at(turns, seed=0):
    return Table(seed).auto(turns).game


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


def translated(text):
    return text.replace("BEGIN CITADEL TURN", "DÉBUT DU TOUR").replace("END CITADEL TURN", "FIN DU TOUR")


def with_old_last_line(text):
    return re.sub("END CITADEL TURN [^-]*", "END CITADEL TURN", text)


MARKERS = {
    "both": lambda text: text,
    "as first released": with_old_last_line,
    "no last line": lambda text: without("END", text),
    "no first line": lambda text: without("BEGIN", text),
    "neither": lambda text: without("BEGIN", without("END", text)),
    "translated": translated,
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


def threads(newest):
    return newest, f"{newest}\nKim wrote:\n{quoted(message(5))}", f"{message(5)}\n{newest}\nBye\n"


@pytest.mark.slow
@pytest.mark.parametrize("markers", MARKERS)
@pytest.mark.parametrize("change", ["none", "html", "ligatures"])
def test_the_data_proves_itself(markers, change):
    for text in threads(MARKERS[markers](message(6))):
        assert outcome(CHANGES[change](text)) == 6, text


@pytest.mark.parametrize("markers", ["both", "as first released", "no last line"])
@pytest.mark.parametrize("change", ["json export", "spaces for pluses", "split by a chat"])
def test_a_first_line_lets_more_be_mended(markers, change):
    for text in threads(MARKERS[markers](message(6))):
        assert outcome(CHANGES[change](text)) == 6, text


@pytest.mark.slow
@pytest.mark.parametrize("markers", MARKERS)
@pytest.mark.parametrize("change", CHANGES)
def test_any_changed_paste_opens_or_names_its_turn_with_advice(markers, change):
    for text in threads(MARKERS[markers](message(6))):
        assert outcome(CHANGES[change](text)) in (6, ("cut-off", 6), ("paste-changed", 6)), text


@pytest.mark.slow
def test_a_chat_may_split_a_block_that_has_words_in_place_of_its_last_line():
    text = without("END", block(6))
    for at in range(text.index("\neN") + 4, len(text), 7):
        split = f"{text[:at]}{CHATS['slack']}{text[at:]}{CHATS['slack']}{'Good luck with that. ' * 20}"
        assert outcome(split) == 6, split


def test_an_export_is_not_taken_for_another_of_our_files():
    assert outcome(json.dumps({"actions": [], "link": "https://example.org/citadel-pbem", "text": message(6)})) == 6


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


def test_lost_pluses_get_advice_that_can_work():
    assert outcome(block(6, short=False).replace("+", "")) == ("paste-changed", 6)


def test_a_block_with_no_start_is_placed_by_its_last_line():
    assert outcome(block(6)[300:] + block(5)) == outcome(without("END", block(5)) + block(6)[-60:]) == ("cut-off", 6)
    assert outcome(block(5)[300:] + block(6)) == 6


def test_a_fault_with_no_number_holds_up_no_news_and_is_told_otherwise():
    assert outcome(with_old_last_line(block(5)[300:]) + block(6)) == 6
    assert outcome(with_old_last_line(block(6)[300:]) + block(5)) == ("cut-off", None)
    bare = MARKERS["neither"](spoiled(block(5)))
    assert outcome(block(6) + quoted(bare)) == outcome(block(4) + bare + block(6)) == 6
    assert outcome(block(3) + bare + block(4)) == ("cut-off", None)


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
        for _ in range(40):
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


def test_text_that_lacks_the_turn_that_it_announces_says_so():
    older = message(5)
    for text in (
        collapsed(6),
        older + collapsed(6),
        older + collapsed(6).replace(" ", "+"),
        collapsed(6) + quoted(older),
        collapsed(6) + older + message(1),
        collapsed(6) + quoted(message(2, short=False)),
        mail(collapsed(6) + quoted(older)),
    ):
        assert outcome(text) == ("cut-off", 6)
    assert re.search("announces turn 6 but lacks it.*Expand", verify(collapsed(6).encode())["message"])
    assert outcome(Letter(game_at(6), reminder=1).wording().text()) == ("cut-off", 6)
    assert outcome(collapsed(5) + message(6)) == outcome(message(6) + quoted(collapsed(5))) == 6


def test_an_announcement_holds_up_no_new_turn_and_is_still_told(cli):
    for text in ("Here is turn 7.\n" + message(6), message(6) + quoted(collapsed(7, seed=1))):
        assert outcome(text) == 6
    text = (message(5, short=False) + collapsed(6)).encode()
    assert "also announces turn 6" in verify(text)["message"]
    assert "also announces turn 6" in opened(cli, "watcher", text).message


def test_an_email_with_no_turn_keeps_its_code():
    assert outcome(mail(collapsed(6))) == ("no-turn-in-email", None)


def test_words_around_an_attachment_do_not_block_it():
    words = collapsed(8) + MARKERS["neither"](spoiled(block(7)))
    for attached in (write_turns(game_at(6).turns), write_short_turn(game_at(6).id, game_at(6).turns[-1])):
        assert outcome(mail(words, attached)) == 6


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


def test_a_chat_may_go_on_to_a_rematch():
    old, rematch = game_at(8), game_at(1, seed=1)
    assert outcome(collapsed(8) + message(1, seed=1), old) == 1
    assert outcome(collapsed(7) + collapsed(8) + message(2, seed=1), old, rematch) == 2
    assert outcome(block(8)[300:] + message(2, seed=1), old, rematch) == 2
    assert outcome(message(8) + message(1, seed=1) + collapsed(2, seed=1), old, rematch) == ("cut-off", 2)
    assert outcome(message(8) + spoiled(message(2, seed=1)), old, rematch) == ("paste-changed", 2)


def test_a_long_thread_may_lack_every_last_line():
    emails = [without("END", block(number)) for number in (4, 5, 6)]
    assert outcome("".join(f"{emails[count % 3]}On day {count} Kim wrote:\n" for count in range(1500))) == 6
