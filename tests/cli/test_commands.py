"""The commands, run as a player or a script would run them."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from citadel_pbem.chain.form import write_turns
from citadel_pbem.chain.verdict import check
from citadel_pbem.cli import main
from citadel_pbem.games.briefing import what_good_could_learn
from citadel_pbem.profile.profile import Profile
from citadel_pbem.rules import cards
from citadel_pbem.typed import write_setup
from tests.helpers.defective_files import CHEATS, DAMAGE, FIND_GREAT, FIND_SINKHOLE, HOME, IN, NEWER, TAKE, WAIT
from tests.helpers.doors import fetched, listed, new_citadel, opened, seat, setup_file, stored_json
from tests.helpers.game_table import Table, cheated, seat_profile
from tests.helpers.other_terms import terms_with
from tests.helpers.paths import ROOT
from tests.helpers.plain_citadel import PARTY, SETUP, orders, played, ready, setup_with


def file(name, data):
    Path(name).write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
    return name


@pytest.mark.slow
def test_two_profiles_play_from_invitation_to_audit(cli, seeded):
    homes = {"good": "ein Ordner.mit Punkten", "evil": "зло 悪"}
    terms = ["--terms", "evil_points=105", "hero_move=30", "turn_limit=12"]
    last = cli(homes["good"], "new", "--side", "good", "--name", "Zoë", *terms, "--out", "t1.json")
    while last.to_move:
        receipt = cli(homes[last.to_move], "open", last.file)
        assert (receipt.relation, receipt.turns) == ("new", last.turns)
        last = cli(homes[last.to_move], "play", "--auto", "--name", "李", "--out", f"t{last.turns + 1}.json")
    final = cli(homes["good"], "open", last.file)
    assert final.audited and final.winner in homes
    for side, opponent in (("good", "李"), ("evil", "Zoë")):
        expected = {"game": last.game, "side": side, "opponent": opponent, "turns": last.turns, "to_move": None}
        assert vars(listed(cli, homes[side])).items() >= (expected | {"winner": final.winner}).items()
    cli(homes["evil"], "export", "--out", "again.json")
    assert Path("again.json").read_bytes() == Path(last.file).read_bytes()
    assert cli(homes["good"], "play", "--auto", "--out", "x.json", status=1).code == "game-over"


def test_a_game_is_played_with_a_typed_set_up_and_typed_orders(cli, capsys):
    cli("good", "new", "--side", "good", "--name", "G", "--terms", "hero_move=5", "turn_limit=9", "--out", "t.json")
    cli("evil", "open", "t.json")
    assert cli("evil", "play", "--out", "t.json", status=2).code == "decision-needed"
    pocket = setup_file(setup_with({"1H2": cards.PITFALL}))
    refusal = cli("evil", "play", "--setup", pocket, "--out", "t.json", status=1)
    assert "Rule 3" in refusal.message and "1H1" in refusal.message
    cli("evil", "play", "--setup", file("s.json", write_setup(SETUP)), "--out", "t.json")
    assert main(["open", "t.json", "--home", "good"]) == 0
    assert "not the six standard sheets" in capsys.readouterr().out
    first = {"heroes": [{"points": 40}], "enter": ["H1"], "moves": [{"unit": "H1", "path": ["1B1", "1B2", "1C2"]}]}
    far = first | {"moves": [{"unit": "H1", "path": ["1A2", "1A1"] * 3}]}
    assert cli("good", "play", "--orders", file("o.json", far), "--out", "t.json", status=1).code == "move-too-far"
    first["actions"] = [{"search": "1C3", "by": ["H1"]}]
    cli("good", "play", "--orders", file("o.json", first), "--comment", "a\r\n\tb", "--out", "t.json")
    assert stored_json("t.json")["turns"][-1]["turn"]["comment"] == "a\n    b"
    assert cli("good", "play", "--auto", "--out", "u.json", status=1).code == "not-your-turn"
    cli("evil", "open", "t.json")
    cli("evil", "play", "--out", "t.json")
    assert cli(None, "show", "t.json").talisman == "H1"
    cli("good", "open", "t.json")
    assert cli("good", "play", "--resign", "--out", "t.json").winner == "evil"
    assert "unconfirmed" in cli(None, "verify", "t.json").message
    again = cli("evil", "new", "--side", "evil", "--name", "E", "--setup", "s.json", "--out", "n.json", status=2)
    assert "used this layout" in again.message


def test_verify_prints_a_line_for_each_file_and_writes_nothing(capsys, tmp_path):
    contents = [ready().file(), CHEATS["move-too-far"][3](), NEWER, DAMAGE["cut-off"][2]()]
    names = [*map(file, "abcd", contents), "missing"]
    assert main(["verify", *names, "--json"]) == 4
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [line.get("verdict") for line in lines] == ["valid", "illegal", "newer", "damaged", None]
    assert [main(["verify", name]) for name in names] == [0, 1, 4, 3, 2]
    assert sorted(os.listdir(tmp_path)) == ["a", "b", "c", "d"]


def test_show_tells_what_the_file_alone_proves(cli, monkeypatch):
    table = played(FIND_SINKHOLE, None, orders(act={"1C1": "H2"}, H2="1B1"), sinkhole_wounds=8)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(table.file())))
    shown = cli(None, "show", "-")
    assert shown.heroes[:3] == [
        {"id": "H1", "square": None, "wounds_left": 0, "strength": 20},
        {"id": "H2", "square": "1B1", "wounds_left": 6, "strength": 40},
        {"id": "H3", "square": None, "wounds_left": 6, "strength": 25},
    ]
    assert (shown.minions, shown.rolls, shown.talisman, shown.unopened[:3]) == ([], [], None, ["1C1", "1E1", "1C3"])
    name = file("t.json", table.play(orders=WAIT).file())
    assert len(cli(None, "show", name).rolls) == 2
    assert cli(None, "show", name, "--turn", 4).heroes == shown.heroes
    assert cli(None, "show", name, "--turn", 6, status=2).code == "no-such-turn"
    cli(None, "show", name, "--png", "board.png")
    assert Path("board.png").read_bytes().startswith(b"\x89PNG")
    assert cli(None, "show", file("i.json", Table(first="good").play().file()), "--png", "board.png").heroes == []


def test_ordinary_mix_ups_get_plain_words(cli):
    table = played(IN, None, WAIT)
    seat_profile("good", table, "good")
    own = opened(cli, "good", table.file())
    assert own.relation == "known" and "your own turn 4" in own.message
    old = cli("good", "open", file("old.json", write_turns(table.game.turns[:3])))
    assert old.relation == "known" and "old file" in old.message
    watched = opened(cli, "friend", table.file())
    assert watched.relation == "new" and "watch" in watched.message
    assert listed(cli, "friend").side is None
    assert cli("friend", "play", "--auto", "--out", "x.json", status=1).code == "not-your-game"


def test_the_inviter_chooses_between_two_people_who_accept(cli):
    cli("evil", "new", "--side", "evil", "--name", "E", "--out", "t1.json")
    for name in ("one", "two"):
        cli(name, "open", "t1.json")
        cli(name, "play", "--auto", "--name", name, "--out", f"{name}.json")
    cli("evil", "open", "one.json")
    second = cli("evil", "open", "two.json", status=5)
    assert second.relation == "fork" and "Nobody is to blame" in second.message
    assert listed(cli, "evil").opponent == "one"
    cli("evil", "open", "two.json", "--switch")
    assert listed(cli, "evil").opponent == "two"


def test_a_fork_is_kept_as_evidence_and_never_answered_twice(cli):
    table = played(IN, None)
    seat_profile("evil", table, "evil")
    versions = [table.forged({"orders": orders(H1=square)}) for square in ("1A2", "1B1")]
    cli("evil", "open", file("a.json", versions[0]))
    cli("evil", "play", "--out", "answer.json")
    fork = cli("evil", "open", file("b.json", versions[1]), status=5)
    assert "Good signed two versions of turn 4" in fork.message
    too_late = cli("evil", "open", "b.json", "--switch", status=5)
    assert (too_late.verdict, too_late.relation) == ("valid", "fork") and "cannot switch" in too_late.message
    assert versions[1] in [path.read_bytes() for path in Path("evil").rglob("fork-4-*")]
    assert cli("evil", "play", "--out", "x.json", status=1).code == "not-your-turn"


def test_an_illegal_turn_forfeits_until_the_winner_chooses_to_play_on(cli):
    seat(cli, played(IN))
    assert "Good forfeits" in opened(cli, "evil", CHEATS["out-of-turn"][3](), status=1).message
    assert listed(cli, "evil").winner == "evil"
    assert cli("evil", "play", "--out", "x.json", status=1).code == "forfeited"
    cli("evil", "game", "--play-on")
    assert cli("evil", "play", "--out", "x.json").turns == 3


def test_an_illegal_turn_from_a_stranger_the_past_or_after_the_audit_wins_nothing(cli):
    seat_profile("inviter", ready(), "evil")
    stranger = ready().forged({"heroes": PARTY, "orders": WAIT})
    assert "still open" in opened(cli, "inviter", stranger, status=1).message
    assert listed(cli, "inviter").winner is None
    seat(cli, played(IN, None, WAIT))
    assert "not changed" in opened(cli, "evil", cheated(played(IN, None)), status=1).message
    assert listed(cli, "evil").winner is None
    seat_profile("loser", played(TAKE, None, HOME, None), "evil")
    assert "result stands" in opened(cli, "loser", CHEATS["after-audit"][3](), status=1).message
    assert listed(cli, "loser").winner == "good"


@pytest.mark.slow
def test_there_is_room_for_40_if_the_sender_has_been_played(cli):
    seat(cli, played(IN))
    invitations = [Table(terms=terms_with(turn_limit=limit), first="good").play().file() for limit in range(10, 51)]
    assert [fetched("evil", data).relation for data in invitations] == ["new"] * 40 + [None]


@pytest.mark.parametrize(("same", "warns"), [(6, True), (5, False)])
def test_the_warning_about_a_layout_starts_at_60_in_100_markers(cli, same, warns):
    new_citadel(cli, "evil", SETUP)
    moved = [f"{level}{column}2" for level in "23" for column in "ABCDEFGH"]
    squares = list(SETUP.cards)[:same] + moved[: 10 - same]
    setup = SETUP._replace(cards=dict.fromkeys(squares, cards.HUMAN))
    assert bool(what_good_could_learn(Profile.open("evil"), setup)) == warns


def test_a_game_is_chosen_by_the_start_of_its_id_or_as_the_only_one_in_play(cli):
    ids = [cli("me", "new", "--side", "good", "--name", "G", "--out", "t.json").game for _ in range(2)]
    assert cli("me", "export", "--out", "t.json", status=2).code == "which-game"
    assert cli("me", "export", ids[0][:10].upper(), "--out", "t.json").game == ids[0]
    assert cli("me", "export", "../zz", "--out", "t.json", status=2).code == "no-such-game"
    cli("me", "game", ids[0], "--put-away", "on")
    assert cli("me", "export", "--out", "t.json").game == ids[1]


@pytest.mark.parametrize(
    "words",
    [
        "verfy",
        "new --side good --out t.json",
        "new --side grey --name G --out t.json",
        "new --side good --name G --terms speed=3 --out t.json",
        "new --side good --name G --terms hero_move=31 --out t.json",
        "new --side good --name G --terms hero_move=x --out t.json",
        "new --side good --name G --email nobody --out t.json",
        "new --side good --name G --out no/such/t.json",
        "new --side good --name G --out me/secret.json",
        f"new --side good --name {'G' * 61} --out t.json",
        "play --auto --resign --out t.json",
        "play --auto --out t.json",
        "open .",
        "mail",
        "backup --out b.json",
    ],
)
def test_wrong_use_is_explained_and_signs_nothing(cli, words):
    assert cli("me", *words.split(), status=2).code != "our-fault"
    assert cli("me", "games").games == []


def test_evil_sees_the_outcome_on_opening(capsys):
    table = played(FIND_GREAT)
    seat_profile("evil", table, "evil")
    main(["open", file("t.json", table.file()), "--home", "evil"])
    assert "finds a great monster" in capsys.readouterr().out


def run_without_a_screen(*words, **environment):
    env = {key: value for key, value in os.environ.items() if key != "DISPLAY"} | environment
    return subprocess.run([sys.executable, "-m", "citadel_pbem", *words], capture_output=True, env=env, timeout=100)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_with_no_screen_the_demo_plays_and_the_window_says_why_it_cannot_open(cli):
    demo = run_without_a_screen("demo", "--out", "my demo", PYTHONIOENCODING="ascii")
    assert demo.returncode == 0 and b"Turn 1: Evil" in demo.stdout and b"genuine and legal" in demo.stdout
    game = cli(None, "verify", "my demo/demo-game.json")
    assert game.audited and game.turns >= 10 and b"carried out of the citadel" in demo.stdout
    assert cli(None, "show", "my demo/demo-game.json").rolls
    assert Path("my demo/demo-board.png").stat().st_size > 10_000
    window = run_without_a_screen(file("t.json", played(IN).file()))
    assert window.returncode == 2 and b"no screen" in window.stderr and b"verify" in window.stderr


def test_the_demo_plays_again_until_a_game_is_worth_showing(cli, monkeypatch):
    no_fight = played(TAKE, None, *[WAIT, None] * 3, HOME, None)
    too_short = played(orders("H1 H2", {"1C1": "H2", "1C3": "H1"}, H1="1A2 1A3 1B3", H2="1B1"), WAIT)
    too_short.play(orders=orders(H1="1A3 1A2 1A1")).play()
    games = iter([no_fight.file(), too_short.file(), (ROOT / "examples/finished.json").read_bytes()])
    monkeypatch.setattr("citadel_pbem.games.practice._play_through", lambda _: check(next(games)))
    assert cli(None, "demo", "--out", "demo").game == cli(None, "verify", ROOT / "examples/finished.json").game


@pytest.mark.slow
def test_a_python_with_no_tk_says_so():
    start = "import sys; sys.modules['tkinter'] = None; from citadel_pbem.cli import main; sys.exit(main([]))"
    run = subprocess.run([sys.executable, "-c", start], capture_output=True, text=True)
    assert run.returncode == 2 and "has no Tk" in run.stderr and "verify" in run.stderr


@pytest.mark.slow
def test_verify_as_a_whole_process_gives_its_verdict_status_and_help():
    run = run_without_a_screen("verify", file("t.json", CHEATS["past-enemy"][3]()), "--json")
    assert (run.returncode, json.loads(run.stdout)["code"]) == (1, "past-enemy")
    assert b"usage: citadel-pbem verify" in run_without_a_screen("verify", "--help").stdout


@pytest.mark.slow
def test_a_command_that_draws_and_sends_nothing_loads_no_library_for_that():
    script = (
        "import sys; from citadel_pbem.cli import main; "
        "print(main(['open', sys.argv[1]]), main(['board']), {'PIL', 'imapclient', 'smtplib'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script, file("t.json", played(IN).file())], capture_output=True)
    assert run.stdout.splitlines()[-1] == b"0 0 set()"
