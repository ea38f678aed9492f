"""Reading short turns: alone, in a thread, and beside whole files."""

import json
import re
import textwrap
from pathlib import Path
from random import Random

import pytest
from msgspec import UNSET
from msgspec.structs import replace

from citadel_pbem import verify
from citadel_pbem.arrival.judge import read_arrival
from citadel_pbem.chain.form import read_turns, write_paste, write_short_turn, write_turns
from tests.helpers.arrival_forms import CHATS, as_html, in_chat, mail, quoted, zipped
from tests.helpers.doors import judged, listed, opened, seat
from tests.helpers.game_table import Table, cheated, seat_profile
from tests.helpers.other_terms import terms_with
from tests.helpers.outlook_files import msg


def fork_at(number, turns):
    table = Table().auto(number - 1)
    return table.play(**table.choice(), comment="Another version").auto(turns - number).game


GAME, OTHER = Table().auto(8).game, Table(1).auto(5).game
CHEAT = read_turns(cheated(Table().auto(5)))[-1]
PASTED_CHEAT = write_paste(write_short_turn(GAME.id, CHEAT), 6)
FORK_AT_5, FORK_AT_6 = fork_at(5, 7), fork_at(6, 6)
GAP = "earlier-turns-missing"


def short(number, game=GAME, marked=None, **changes):
    return write_short_turn(marked or game.id, replace(game.turns[number - 1], **changes))


def pasted(number, game=GAME, **changes):
    return write_paste(short(number, game, **changes), number)


def whole(turns, game=GAME):
    return write_turns(game.turns[:turns])


def results(data, turns, other=0):
    """For a reader who has that many turns of each game: each valid whole file, or else the code."""
    copies = {GAME.id: GAME.turns[:turns], OTHER.id: OTHER.turns[:other]}
    arrival = read_arrival(data.encode() if isinstance(data, str) else data, lambda game_id: copies.get(game_id, ()))
    return [verdict.data if verdict.kind == "valid" else verdict.code for verdict in arrival.verdicts]


def thread(emails):
    """The newest on top, each quoting all before it."""
    text = ""
    for email in emails:
        text = f"Your move.\n\n{email}\nOn Friday, Kim <kim@example.org> wrote:\n{quoted(text)}"
    return text


SHORT = short(6).decode()
FORMS = {
    "json": SHORT,
    "json with its keys in another order": json.dumps(dict(reversed(json.loads(SHORT).items()))),
    "json with escaped keys": SHORT.replace('"game"', '"g\\u0061me"').replace('"turn"', '"\\u0074urn"'),
    "json in utf-16": SHORT.encode("utf-16"),
    "json wrapped": "Here:\n" + textwrap.fill(SHORT, 50, break_on_hyphens=False),
    "json attached": mail("Hi", short(6)),
    "text": pasted(6),
    "text with a wrong first line": pasted(6).replace("TURN 6", "TURN 2") + pasted(5).replace("TURN 5", "TURN 9"),
    "text straight after headers": f"From: Kim\nSubject: Re: a game\n{pasted(6)}\n{quoted(pasted(5))}",
    "text after headers, double-spaced": "From: Kim\n" + pasted(6).replace("\n", "\n\n"),
    "text in html mail": mail(as_html(pasted(6)), subtype="html"),
    "text in a msg": msg(pasted(6)),
    "text split by a chat": in_chat(pasted(6), CHATS["discord"], 300),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_short_turn_gives_the_whole_file(form):
    assert results(FORMS[form], 5) == results(FORMS[form], 8) == [whole(6)]


@pytest.mark.slow
@pytest.mark.parametrize("terms", [{}, {"wakes": 2}])
def test_each_turn_joins_in_its_games_own_version(terms):
    game = Table(3, terms_with(turn_limit=8, **terms), evil="strong").auto().game
    for number in range(2, len(game.turns) + 1):
        verdict = judged(pasted(number, game), game.turns[: number - 1])
        assert verdict.data == whole(number, game)
        assert json.loads(verdict.data)["version"] == 1 + len(terms)
    assert verdict.report()["audited"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("form", [pasted, lambda number: short(number).decode()])
def test_a_thread_in_any_order_needs_no_copy(seed, form):
    emails = [write_paste(whole(2), 2), *map(form, range(3, 9)), form(5)]
    Random(seed).shuffle(emails)
    for text in (thread(emails), "\n".join(emails), mail(as_html(thread(emails)), subtype="html").decode()):
        assert verify(text.encode()) == verify(whole(8))


@pytest.mark.slow
def test_a_compose_page_may_mix_up_pluses_and_spaces():
    table = Table().auto(5)
    choice = table.choice()
    for number in range(40):
        signed = table.signed(**choice, comment=str(number))
        text = write_paste(write_short_turn(GAME.id, signed), 6)
        spaced = text.replace("+", " ")
        for changed in (text.replace(" ", "+"), quoted(spaced), re.sub(r" *\n *", "\r\n", spaced)):
            assert results(changed, 5) == [write_turns([*GAME.turns[:5], signed])]


def test_a_cheat_is_judged_as_in_a_whole_file(cli):
    Path("cheat.json").write_bytes(write_short_turn(GAME.id, CHEAT))
    opened(cli, "me", whole(4))
    assert "blame" not in vars(cli("me", "verify", "cheat.json", status=3))
    opened(cli, "me", whole(5))
    report = cli("me", "verify", "cheat.json", status=1)
    Path("cheat.json").write_bytes(write_turns([*GAME.turns[:5], CHEAT]))
    assert report == cli(None, "verify", "cheat.json", status=1)
    assert (report.code, report.blame, report.turn) == ("move-too-far", "good", 6)
    assert judged(pasted(6) + PASTED_CHEAT, GAME.turns[:5]).kind == "illegal"


# What arrives, how many turns of the game and of the other game the reader has, and the results.
THREADS = {
    "at the end of a long thread": (quoted(pasted(5)) * 3000 + pasted(6), (4, 0), [whole(6)]),
    "at the end of much json": (short(5) * 200 + short(6), (4, 0), [whole(6)]),
    "a whole file as a link": (mail(pasted(6), whole(5)), (0, 0), [whole(6)]),
    "a whole file as a link, in a zip": (zipped(a=short(6), b=whole(5)), (0, 0), [whole(6)]),
    "a whole file as the newest": (mail(quoted(pasted(6)), whole(7)), (0, 0), [whole(7)]),
    "short and whole, with no copy": (mail(pasted(6), whole(6)), (0, 0), [whole(6)]),
    "short and whole": (mail(pasted(6), whole(6)), (5, 0), [whole(6)]),
    "a fork": (pasted(5, FORK_AT_5), (6, 0), [whole(5, FORK_AT_5)]),
    "a fork and its answer": (pasted(6, FORK_AT_5) + pasted(5, FORK_AT_5), (6, 0), [whole(6, FORK_AT_5)]),
    "a fork's answer alone": (pasted(6, FORK_AT_5), (5, 0), ["other-version"]),
    "two turns after a fork": (pasted(7, FORK_AT_5) + pasted(6, FORK_AT_5), (5, 0), ["other-version"]),
    "a gap after a fork": (pasted(7, FORK_AT_5), (5, 0), [GAP]),
    "two versions": (thread([pasted(6), pasted(6, FORK_AT_6), pasted(6)]), (5, 0), [whole(6), whole(6, FORK_AT_6)]),
    "two versions, one whole": (mail(pasted(6, FORK_AT_6), whole(6)), (5, 0), [whole(6, FORK_AT_6), whole(6)]),
    "two versions, one a cheat": (pasted(6) + PASTED_CHEAT, (5, 0), [whole(6), "move-too-far"]),
    "two versions, one after a fork": (pasted(6) + pasted(6, FORK_AT_5), (5, 0), [whole(6), "other-version"]),
    "two versions, one answered": (pasted(7) + PASTED_CHEAT + pasted(6), (5, 0), [whole(7)]),
    "a foreign game": (pasted(3, OTHER), (8, 0), [GAP]),
    "marked with a game that is not held": (pasted(6, marked=OTHER.id), (5, 0), [GAP]),
    "marked with another game": (pasted(6, marked=OTHER.id), (5, 5), ["other-version"]),
    "a link marked with another game": (pasted(5, marked=OTHER.id) + pasted(6), (4, 4), [whole(6)]),
    "a link marked with no game": (zipped(a=short(5, marked="0" * 64), b=short(6)), (4, 0), [whole(6)]),
    "an invitation above an old game": (mail(quoted(pasted(8)), whole(1, OTHER)), (8, 0), [whole(8), whole(1, OTHER)]),
    "two games in a zip": (zipped(a=short(6), b=short(3, OTHER)), (5, 2), ["several-games"]),
}


@pytest.mark.parametrize("case", THREADS)
def test_each_version_of_the_newest_turn_is_joined_to_what_it_follows(case):
    data, held, expected = THREADS[case]
    assert results(data, *held) == expected


def test_a_thread_of_two_games_loses_neither():
    for text in (pasted(6) + pasted(3, OTHER), pasted(3, OTHER) + pasted(6)):
        assert results(text, 5, other=2) == [whole(6), whole(3, OTHER)]
        assert results(text, 5, other=3) == results(text, 5) == [whole(6)]
        assert results(text, 4, other=2) == [GAP]


def test_too_many_versions_are_not_dropped_in_silence():
    table = Table().auto(1)
    versions = [table.signed(**table.choice(), comment=str(number)) for number in range(40)]
    assert results(b"".join(write_short_turn(GAME.id, it) for it in versions), 1)[-1] == "too-large"


def test_a_gap_names_the_game_and_the_last_turn_held():
    verdict = judged(pasted(8) + pasted(7), GAME.turns[:4])
    assert (verdict.kind, verdict.code, verdict.game.turns) == ("damaged", GAP, [])
    assert re.search(f"game {GAME.id[:8]}.*turn 6.*you have is turn 4.*emails between.*whole game", verdict.message)
    assert "whole game" in judged(short(6, FORK_AT_5), GAME.turns[:5]).message


@pytest.mark.parametrize("signed", [GAME.turns[5], CHEAT], ids=["legal", "a cheat"])
def test_a_turn_that_is_marked_with_the_wrong_game_proves_nothing(signed):
    verdict = judged(zipped(a=whole(5), b=write_short_turn("0" * 64, signed)), GAME.turns[:5])
    assert (verdict.kind, verdict.code, verdict.game.turns) == ("damaged", "wrong-game", [])


BAD_SIGNATURE = GAME.turns[0].signature


def misspelt(number):
    return short(number).replace(b'"side"', b'"sides"')


DAMAGED = {
    "cut off": (lambda number: pasted(number)[:200] + "\n", "cut-off", GAP),
    "wrong form": (lambda number: write_paste(misspelt(number), number), "wrong-form", GAP),
    "wrong form, as json": (lambda number: misspelt(number).decode(), "wrong-form", GAP),
    "changed": (lambda at: pasted(at, turn=replace(GAME.turns[at - 1].turn, comment="x")), "bad-signature", GAP),
    "signature changed": (lambda number: pasted(number, signature=BAD_SIGNATURE), "bad-signature", "bad-signature"),
}


@pytest.mark.parametrize("damage", DAMAGED)
def test_damage_matters_only_in_the_newest_or_in_a_link(damage):
    damaged, as_newest, as_link = DAMAGED[damage]
    assert results(pasted(5) + damaged(6), 4) == [as_newest]
    assert results(damaged(5) + pasted(6), 4) == [as_link]
    assert results(damaged(5) + pasted(6), 5) == [whole(6)]
    for sound in (5, 6):
        assert results(damaged(sound) + pasted(5) + pasted(6), 4) == [whole(6)]
        assert results(pasted(5) + pasted(6) + damaged(sound), 4) == [whole(6)]


def test_form_and_place_are_checked_as_in_a_whole_file():
    table = Table().auto(4)

    def signed(**changes):
        return write_short_turn(GAME.id, read_turns(table.forged(**changes))[-1])

    assert results(signed(number=9), 4) == ["wrong-number"]
    assert results(short(5).replace(b'"side"', b'"wake": [], "side"'), 4) == ["wrong-form"]
    assert results(short(5).replace(b'"version": 2', b'"version": 1'), 4) == ["wrong-form"]
    assert results(short(5).replace(b'"version": 2', b'"version": 4'), 4) == ["newer-version"]
    assert results(short(5).replace(b'"number": 5', b'"number": 1'), 4) == ["wrong-form"]
    assert results(short(5).replace(b'"side"', b'"number": 5, "side"'), 4) == ["repeated-key"]
    assert results(signed(comment="citadel-pbem-backup"), 4)[0].count(b'"signature"') == 5


SPOILED = pasted(6, FORK_AT_6, signature=BAD_SIGNATURE)


@pytest.mark.parametrize(
    ("text", "status", "turns", "words"),
    [
        (pasted(8), 3, 5, "emails between"),
        (pasted(3, OTHER), 3, 5, "whole game"),
        (thread([pasted(6, FORK_AT_6), pasted(6)]), 5, 6, "two versions of turn 6"),
        (PASTED_CHEAT + SPOILED, 1, 5, "Good forfeits"),
        (pasted(6) + SPOILED, 0, 6, "Turn 6 is genuine"),
    ],
    ids=["a gap", "a foreign game", "a fork", "a cheat beside damage", "a turn beside damage"],
)
def test_open_reports_what_matters_most_in_a_thread(cli, text, status, turns, words):
    seat_profile("evil", Table().auto(5), "evil")
    assert words in opened(cli, "evil", text, status).message and listed(cli, "evil").turns == turns


def test_open_switches_to_the_other_of_two_versions_in_a_thread(cli):
    seat(cli, Table().auto(6))
    Path("t.txt").write_text(pasted(6) + pasted(6, FORK_AT_6))
    assert "switched" in cli("evil", "open", "t.txt", "--switch").message


def test_a_short_turn_with_no_previous_is_a_broken_chain():
    report = verify(short(3, turn=replace(GAME.turns[2].turn, previous=UNSET)))
    assert (report["code"], report["turn"]) == ("broken-chain", 3)
