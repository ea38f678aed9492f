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
from citadel_pbem.chain.form import read_turns
from citadel_pbem.chain.writing import write_paste, write_short_turn, write_turns
from tests.helpers.arrival_forms import CHATS, as_html, in_chat, mail, quoted, zipped
from tests.helpers.doors import judged, opened
from tests.helpers.game_table import Table, cheated, seat_profile
from tests.helpers.other_terms import terms_with
from tests.helpers.outlook_files import msg


def table_at(turns, seed=0, **options):
    return Table(seed, **options).auto(turns)


def fork_at(number, turns):
    table = table_at(number - 1)
    return table.play(**table.choice(), comment="Another version").auto(turns - number).game


GAME, OTHER = table_at(8).game, table_at(5, seed=1).game
CHEAT = read_turns(cheated(table_at(5)))[-1]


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


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("form", [pasted, lambda number: short(number).decode()])
def test_a_thread_in_any_order_needs_no_copy(seed, form):
    emails = [write_paste(whole(2), 2), *map(form, range(3, 9)), form(5)]
    Random(seed).shuffle(emails)
    for text in (thread(emails), "\n".join(emails), mail(as_html(thread(emails)), subtype="html").decode()):
        assert verify(text.encode()) == verify(whole(8))


def test_the_newest_is_found_at_the_end_of_a_long_thread():
    assert results(quoted(pasted(5)) * 3000 + pasted(6), 4) == [whole(6)]
    assert results(short(5) * 200 + short(6), 4) == [whole(6)]


@pytest.mark.slow
def test_a_compose_page_may_mix_up_pluses_and_spaces():
    table = table_at(5)
    choice = table.choice()
    for number in range(40):
        signed = table.signed(**choice, comment=str(number))
        text = write_paste(write_short_turn(GAME.id, signed), 6)
        spaced = text.replace("+", " ")
        for changed in (text.replace(" ", "+"), quoted(spaced), re.sub(r" *\n *", "\r\n", spaced)):
            assert results(changed, 5) == [write_turns([*GAME.turns[:5], signed])]


def test_whole_files_are_links_and_may_be_the_newest():
    assert results(mail(pasted(6), whole(5)), 0) == results(zipped(a=short(6), b=whole(5)), 0) == [whole(6)]
    assert results(mail(quoted(pasted(6)), whole(7)), 0) == [whole(7)]
    assert results(mail(pasted(6), whole(6)), 0) == results(mail(pasted(6), whole(6)), 5) == [whole(6)]


def test_a_cheat_is_judged_as_in_a_whole_file(cli):
    Path("cheat.json").write_bytes(write_short_turn(GAME.id, CHEAT))
    opened(cli, "me", whole(4))
    assert "blame" not in vars(cli("me", "verify", "cheat.json", status=3))
    opened(cli, "me", whole(5))
    report = cli("me", "verify", "cheat.json", status=1)
    Path("cheat.json").write_bytes(write_turns([*GAME.turns[:5], CHEAT]))
    assert report == cli(None, "verify", "cheat.json", status=1)
    assert (report.code, report.blame, report.turn) == ("move-too-far", "good", 6)


def test_a_fork_joins_where_it_left_the_copy():
    fork = fork_at(5, 7)
    assert results(pasted(5, fork), 6) == [whole(5, fork)]
    assert results(pasted(6, fork) + pasted(5, fork), 6) == [whole(6, fork)]
    assert results(pasted(6, fork), 5) == results(pasted(7, fork) + pasted(6, fork), 5) == ["other-version"]
    assert results(pasted(7, fork), 5) == ["earlier-turns-missing"]
    assert "whole game" in judged(short(6, fork), GAME.turns[:5]).message


def test_two_versions_of_the_newest_turn_are_both_judged():
    fork, cheat = fork_at(6, 6), write_paste(write_short_turn(GAME.id, CHEAT), 6)
    assert results(thread([pasted(6), pasted(6, fork), pasted(6)]), 5) == [whole(6), whole(6, fork)]
    assert results(mail(pasted(6, fork), whole(6)), 5) == [whole(6, fork), whole(6)]
    assert results(pasted(6) + cheat, 5) == [whole(6), "move-too-far"]
    assert results(pasted(6) + pasted(6, fork_at(5, 6)), 5) == [whole(6), "other-version"]
    assert judged(pasted(6) + cheat, GAME.turns[:5]).kind == "illegal"
    assert results(pasted(7) + cheat + pasted(6), 5) == [whole(7)]


def test_too_many_versions_are_not_dropped_in_silence():
    table = table_at(1)
    versions = [table.signed(**table.choice(), comment=str(number)) for number in range(40)]
    assert results(b"".join(write_short_turn(GAME.id, it) for it in versions), 1)[-1] == "too-large"


def test_a_gap_names_the_game_and_the_last_turn_held():
    verdict = judged(pasted(8) + pasted(7), GAME.turns[:4])
    assert (verdict.kind, verdict.code, verdict.game.turns) == ("damaged", "earlier-turns-missing", [])
    assert re.search(f"game {GAME.id[:8]}.*turn 6.*you have is turn 4.*emails between.*whole game", verdict.message)


def test_a_foreign_game_proves_nothing():
    assert results(pasted(3, OTHER), 8) == [verify(short(3))["code"]] == ["earlier-turns-missing"]
    assert results(pasted(6, marked=OTHER.id), 5) == ["earlier-turns-missing"]
    assert results(pasted(6, marked=OTHER.id), 5, other=5) == ["other-version"]
    for signed in (GAME.turns[5], CHEAT):
        verdict = judged(zipped(a=whole(5), b=write_short_turn("0" * 64, signed)), GAME.turns[:5])
        assert (verdict.kind, verdict.code, verdict.game.turns) == ("damaged", "wrong-game", [])


BAD_SIGNATURE = GAME.turns[0].signature
DAMAGED = {
    "cut off": (lambda number: pasted(number)[:200] + "\n", "cut-off", "earlier-turns-missing"),
    "wrong form": (
        lambda number: write_paste(short(number).replace(b'"side"', b'"sides"'), number),
        "wrong-form",
        "earlier-turns-missing",
    ),
    "wrong form, as json": (
        lambda number: short(number).replace(b'"side"', b'"sides"').decode(),
        "wrong-form",
        "earlier-turns-missing",
    ),
    "changed": (
        lambda number: pasted(number, turn=replace(GAME.turns[number - 1].turn, comment="x")),
        "bad-signature",
        "earlier-turns-missing",
    ),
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


def test_a_link_is_followed_whatever_game_it_is_marked_with():
    assert results(pasted(5, marked=OTHER.id) + pasted(6), 4, other=4) == [whole(6)]
    assert results(zipped(a=short(5, marked="0" * 64), b=short(6)), 4) == [whole(6)]


def test_form_and_place_are_checked_as_in_a_whole_file():
    table = table_at(4)

    def signed(**changes):
        return write_short_turn(GAME.id, read_turns(table.forged(**changes))[-1])

    assert results(signed(number=9), 4) == ["wrong-number"]
    assert results(short(5).replace(b'"side"', b'"wake": [], "side"'), 4) == ["wrong-form"]
    assert results(short(5).replace(b'"version": 2', b'"version": 1'), 4) == ["wrong-form"]
    assert results(short(5).replace(b'"version": 2', b'"version": 4'), 4) == ["newer-version"]
    assert results(short(5).replace(b'"number": 5', b'"number": 1'), 4) == ["wrong-form"]
    assert results(short(5).replace(b'"side"', b'"number": 5, "side"'), 4) == ["repeated-key"]
    assert results(signed(comment="citadel-pbem-backup"), 4)[0].count(b'"signature"') == 5


def test_a_thread_of_two_games_loses_neither():
    for text in (pasted(6) + pasted(3, OTHER), pasted(3, OTHER) + pasted(6)):
        assert results(text, 5, other=2) == [whole(6), whole(3, OTHER)]
        assert results(text, 5, other=3) == results(text, 5) == [whole(6)]
        assert results(text, 4, other=2) == ["earlier-turns-missing"]
    assert results(mail(quoted(pasted(8)), whole(1, OTHER)), 8) == [whole(8), whole(1, OTHER)]
    assert results(zipped(a=short(6), b=short(3, OTHER)), 5, other=2) == ["several-games"]


@pytest.mark.slow
def test_open_takes_a_gap_a_foreign_game_a_fork_and_a_cheat(cli):
    for home in ("evil", "cheated"):
        seat_profile(Path(home), table_at(5), "evil")
    for text in (pasted(8), pasted(3, OTHER)):
        assert opened(cli, "evil", text, status=3).code == "earlier-turns-missing"
    assert [game["turns"] for game in cli("evil", "games").games] == [5]
    assert opened(cli, "evil", thread([pasted(6, fork_at(6, 6)), pasted(6)]), status=5).relation == "fork"
    assert opened(cli, "evil", pasted(6)).relation == "known"
    assert "forfeits" in opened(cli, "cheated", write_paste(write_short_turn(GAME.id, CHEAT), 6), status=1).message


@pytest.mark.slow
def test_open_reports_the_cheat_or_the_change_and_not_the_damage_beside_it(cli):
    seat_profile("evil", table_at(5), "evil")
    other = fork_at(6, 6)
    spoiled = pasted(6, other, signature=GAME.turns[0].signature)
    Path("t.txt").write_text(write_paste(write_short_turn(GAME.id, CHEAT), 6) + spoiled)
    assert cli("evil", "open", "t.txt", status=1).blame == "good"
    seat_profile("again", table_at(5), "evil")
    Path("t.txt").write_text(pasted(6) + spoiled)
    assert cli("again", "open", "t.txt").relation == "new"
    Path("t.txt").write_text(pasted(6) + pasted(6, other))
    assert "switched" in cli("again", "open", "t.txt", "--switch").message


def test_a_short_turn_with_no_previous_is_a_broken_chain():
    report = verify(short(3, turn=replace(GAME.turns[2].turn, previous=UNSET)))
    assert (report["code"], report["turn"]) == ("broken-chain", 3)
