"""Safeguards that every front end has, because they live in games/."""

import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from citadel_pbem import bots
from citadel_pbem.chain.form import read_turns
from citadel_pbem.chain.writing import write_paste, write_short_turn
from citadel_pbem.cli import main
from citadel_pbem.editors import setup_edits
from citadel_pbem.editors.orders import OrdersDraft
from citadel_pbem.errors import Refusal
from citadel_pbem.rules.terms import PRESETS
from citadel_pbem.typed import write_setup
from tests.helpers.arrival_forms import mail, zipped
from tests.helpers.bad_disks import unwritable
from tests.helpers.defective_files import DAMAGE, FIND_GREAT, FIND_HUMAN, HOME, IN, TAKE, WAIT
from tests.helpers.doors import (
    answered_by_itself,
    change_settings,
    email_of,
    evil_who_answers,
    fetched,
    forks,
    game_folder,
    has_offer,
    listed,
    new_citadel,
    opened,
    seat,
    setup_file,
    sign_as_seen,
    signed,
    snapshot,
    stored_json,
    terms_flags,
)
from tests.helpers.game_table import Table, cheated, seat_profile
from tests.helpers.other_terms import QUICK_TERMS
from tests.helpers.plain_citadel import SETUP, SHUT_IN, orders, played, ready

GOOD, EVIL = "good@example.org", "evil@example.org"
LONG_AGO, FAR_AHEAD = "2001-01-01T00:00:00Z", "2999-01-01T00:00:00Z"
MOST_STRANGERS, MOST_STRANGER_BYTES = 20, 256 * 1024  # as docs/profile.md promises


@pytest.fixture
def restored(cli, monkeypatch):
    monkeypatch.setenv("CITADEL_PBEM_PASSPHRASE", "three plain words")
    cli("old", "backup", "--out", "backup.json")
    cli("good", "restore", "backup.json")


@pytest.mark.parametrize(("time", "words"), [(LONG_AGO, "older than your restore"), (FAR_AHEAD, "in the future")])
def test_after_a_restore_a_doubtful_invitation_needs_confirming_however_it_came(cli, post, restored, time, words):
    cli("good", "account", *post.account_flags("good"))
    post.deliver(GOOD, mail("CITADEL TURN", Table().forged(time=time), filename="citadel-1-turn-001.json"))
    assert words in cli("good", "mail").message
    refusal = cli("good", "play", "--auto", "--out", "t.json", status=2)
    assert refusal.code == "confirm-newest" and words in refusal.message and "--newest" in refusal.message
    assert cli("good", "play", "--auto", "--newest", "--out", "t.json").turns == 2


@pytest.mark.slow
def test_after_a_restore_a_fresh_invitation_needs_nothing(cli, restored):
    change_settings("good", restored_at=LONG_AGO)
    opened(cli, "good", Table().forged(time="2002-01-01T00:00:00Z"))
    assert cli("good", "play", "--auto", "--out", "t.json").turns == 2


def test_an_invitation_from_the_future_is_noticed_with_no_restore(cli):
    assert "dated in the future" in opened(cli, "good", Table().forged(time=FAR_AHEAD)).briefing


def test_only_the_wronged_player_lifts_a_forfeit(cli, post):
    table = played(IN, None)
    evil_who_answers(cli, table)
    cli("evil", "account", *post.account_flags("evil"))
    cli("evil", "mail")
    post.deliver(EVIL, mail("CITADEL TURN", cheated(table), filename="citadel-1-turn-004.json"))
    post.deliver(EVIL, email_of(table.play(orders=WAIT).game).as_bytes())
    result = cli("evil", "mail")
    assert "waives your win" in result.message and result.answered == result.sent == []
    assert has_offer(cli, "evil")
    assert cli("evil", "games").games[0].items() >= {"winner": "evil", "turns": 3}.items()
    assert cli("evil", "play", "--out", "t.json", status=1).code == "forfeited"

    Path("legal.json").write_bytes(table.file())
    assert "kept as an offer" in cli("evil", "open", "legal.json").message
    assert cli("evil", "games").games[0].items() >= {"winner": "evil", "turns": 3}.items()
    assert "waived your win" in cli("evil", "game", "--play-on").message
    assert cli("evil", "games").games[0].items() >= {"winner": None, "turns": 4}.items()
    assert cli("evil", "mail").answered == []


def test_a_thread_with_a_cheat_and_a_legal_turn_waives_nothing(cli):
    table = played(IN, None)
    seat_profile("evil", table, "evil")
    turns = [read_turns(data)[-1] for data in (cheated(table), table.forged({"orders": WAIT}))]
    Path("t.txt").write_text("".join(write_paste(write_short_turn(table.game.id, turn), 4) for turn in turns))
    assert cli("evil", "open", "t.txt", status=1).code == "move-too-far"
    assert has_offer(cli, "evil")


def test_every_way_in_tells_the_same_things(cli, post, capsys):
    impostor = ready(seed=9, turn_limit=7)
    Path("t.json").write_bytes(impostor.file())
    for home in ("by-open", "by-mail"):
        seat_profile(home, played(IN), "good")
    told = cli("by-open", "open", "t.json").briefing
    for words in ("fingerprint is", "with a different key", "Good's turns: 7", "not the six standard", "offers a game"):
        assert words in told
    cli("by-mail", "account", *post.account_flags("good"))
    post.deliver(GOOD, email_of(impostor.game).as_bytes())
    result = cli("by-mail", "mail", status=2)  # Its own game has no address.
    assert result.received[0]["briefing"] == told and told in result.message and "play --orders" in result.message
    later = cli("by-mail", "open", "t.json")
    assert later.briefing == told and "nothing has changed" not in later.message
    assert "nothing has changed" in cli("by-mail", "open", "t.json").message
    assert cli("by-mail", "board", impostor.game.id).briefing == told


def test_board_is_the_players_own_view(cli, capsys):
    table = played(FIND_GREAT)
    for side in ("good", "evil"):
        seat(cli, table, side)
    evil, good = cli("evil", "board"), cli("good", "board")
    assert [minion["square"] for minion in evil.minions] == ["1E3"] and "1E3" not in evil.unopened and evil.rolls
    assert (evil.talisman, good.minions, good.rolls) == (None, [], []) and "1E3" in good.unopened
    for side in ("good", "evil"):
        assert main(["board", "--home", side]) == 0
        printed = capsys.readouterr().out
        assert ("great monster" in printed) == ("Give your orders" in printed) == (side == "evil")


def test_an_automatic_reply_is_the_same_bytes_from_a_profile_that_was_rolled_back(cli, monkeypatch):
    evil_who_answers(cli, ready())
    shutil.copytree("evil", "yesterday")
    replies = []
    for home, clock in (("evil", "2027-01-01T00:00:00Z"), ("yesterday", "2027-01-02T00:00:00Z")):
        monkeypatch.setattr("citadel_pbem.games.signing.now", lambda clock=clock: clock)
        fetched(home, played(IN).file())
        replies.append(answered_by_itself(home).turns[-1])
    assert replies[0] == replies[1] and replies[0].turn.number == 3


@pytest.mark.parametrize("by_mail", [False, True])
def test_only_a_fetched_turn_is_answered_automatically(cli, by_mail):
    evil_who_answers(cli, ready())
    if by_mail:
        fetched("evil", played(IN).file())
    else:
        opened(cli, "evil", played(IN).file())
    fetched("evil", played(IN).file())  # Fetching it afterwards changes nothing.
    assert bool(answered_by_itself("evil")) == by_mail


def test_with_waking_only_the_closing_turn_is_answered_automatically(cli):
    table = ready(wakes=1)
    evil_who_answers(cli, table)
    fetched("evil", played(TAKE, table=table).file())
    assert answered_by_itself("evil") is None
    assert cli("evil", "play", "--out", "t.json", status=2).code == "decision-needed"
    Path("pass.json").write_text("{}")
    table.game = signed(cli, "evil", "play", "--orders", "pass.json")
    fetched("evil", table.play(orders=HOME).file())
    assert answered_by_itself("evil").audit


def test_what_was_answered_or_refused_unseen_is_still_told(cli):
    table = ready()
    evil_who_answers(cli, table)
    for turn in (orders("H1 H2", {"1E1": "H1"}, H1="1B1 1B2 1C2 1D2 1E2"), WAIT):
        fetched("evil", played(turn, table=table).file())
        table.game = answered_by_itself("evil")
    fetched("evil", played(IN).file())
    first, second = cli("evil", "board"), cli("evil", "board")
    assert "pitfall" in first.briefing and "pitfall" not in second.briefing
    (notice,) = second.notices
    assert "two versions of turn 2" in notice["message"]


def test_a_near_copy_of_a_layout_is_caught_before_signing(cli):
    new_citadel(cli, "evil", SETUP)
    near = setup_edits.swap_levels(setup_edits.move(setup_edits.remove(SETUP, "1E1"), "1C1", "1D4"), 1, 4)
    refusal = new_citadel(cli, "evil", near, status=2)
    assert refusal.code == "gives-citadel-away" and "much like it" in refusal.message
    assert "much like it" in cli("evil", "check-setup", setup_file(near)).warnings[0]
    assert cli("evil", "check-setup", setup_file(near), "--terms", "evil_points=10", status=1).code == "over-budget"
    assert len(list(Path("evil/games").iterdir())) == 1


@pytest.mark.parametrize("command", ["new --side evil --name E", "play"])
@pytest.mark.parametrize(("setup", "words"), [(SETUP, "much like it"), (SHUT_IN, "The Talisman stands out")])
def test_a_set_up_that_gives_the_citadel_away_needs_sign_anyway(cli, command, setup, words):
    if setup is SETUP:
        new_citadel(cli, "evil", SETUP)
    invitation = cli("good", "new", "--side", "good", "--name", "G", "--sign-anyway", "--out", "in.json").game
    cli("evil", "open", "in.json")
    before = cli("evil", "games").games
    Path("s.json").write_bytes(write_setup(setup))
    line = [*command.split(), *([invitation] if command == "play" else []), "--setup", "s.json", "--out", "t.json"]
    refusal = cli("evil", *line, status=2)
    assert refusal.code == "gives-citadel-away" and words in refusal.message and "--sign-anyway" in refusal.message
    assert cli("evil", "games").games == before and not Path("t.json").exists()
    assert cli("evil", *line, "--sign-anyway").to_move == "good"


@pytest.mark.slow
@pytest.mark.parametrize("skill", ["easy", "strong"])
def test_the_programs_own_citadels_never_stand_out(skill):
    for seed in range(150):
        assert bots.talisman_stands_out(bots.make_setup(skill, PRESETS["Classic"].terms, Random(seed))) == ""


@pytest.mark.slow
def test_fresh_citadels_are_not_taken_for_copies(cli):
    for seed in range(8):
        setup = bots.make_setup("strong", QUICK_TERMS, Random(seed))
        assert cli("evil", "check-setup", setup_file(setup), *terms_flags(QUICK_TERMS)).warnings == []
        new_citadel(cli, "evil", setup, terms=QUICK_TERMS)


def size_of(folder):
    return sum(path.stat().st_size for path in Path(folder).rglob("*.json"))


@pytest.mark.parametrize(("kind", "status"), [("new", 0), ("fork", 5), ("illegal", 1)])
def test_the_profile_stores_its_own_spelling(cli, kind, status):
    table = played(IN, None)
    seat_profile("evil", table, "evil")
    opened(cli, "evil", table.forged({"orders": WAIT}) if kind == "fork" else table.file())
    data = cheated(table) if kind == "illegal" else table.forged({"orders": orders(H1="1A2")})
    result = opened(cli, "evil", zipped(t=data.ljust(5_000_000)), status)
    assert getattr(result, "relation", result.verdict) == kind and size_of("evil") < 60_000


@pytest.mark.slow
def test_strangers_cannot_fill_the_disk_or_bury_home(cli):
    table = played(IN)
    seat(cli, table)
    invitations = [Table(seed, first="good").forged({}, time=LONG_AGO) for seed in range(1, MOST_STRANGERS + 3)]
    kept = [fetched("evil", data) for data in invitations]
    assert [it.relation for it in kept] == ["new"] * MOST_STRANGERS + [None] * 2 and "not kept" in kept[-1].message
    assert cli("evil", "games").games[0]["game"] == table.game.id
    assert opened(cli, "evil", invitations[-1]).relation == "new"  # The player can still open one.
    for receipt in kept[:2]:
        cli("evil", "game", receipt.game, "--put-away", "on")
    assert fetched("evil", invitations[-2]).relation == "new"

    chatty = played(IN, table=ready(seed=99))
    for _ in range(30):
        chatty.play(orders=WAIT, comment="語" * 2000)
    assert "large" in fetched("other", chatty.file()).message and size_of("other") < 1000
    for number in range(12):
        fork = ready().forged({"orders": IN, "heroes": table.game.turns[1].turn.heroes}, comment=str(number))
        opened(cli, "evil", fork, status=5)
    assert len(list(Path("evil").rglob("fork-2-*"))) == 4


@pytest.mark.slow
def test_forks_of_a_strangers_game_cannot_fill_the_disk():
    table = played(IN)
    for _ in range(40):
        for comment in "ab":
            fetched("watcher", table.forged({"orders": WAIT}, comment=comment))
        table.play(orders=WAIT, comment="a")
    assert forks("watcher") and size_of("watcher") < 2 * MOST_STRANGER_BYTES


def test_the_exit_status_survives_a_closed_pipe():
    Path("t.json").write_bytes(DAMAGE["cut-off"][2]())
    Path("sound.json").write_bytes(ready().file())
    read, write = os.pipe()
    os.close(read)
    run = subprocess.run([sys.executable, "-m", "citadel_pbem", "verify", "sound.json", "t.json"], stdout=write)
    os.close(write)
    assert run.returncode == 3


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's permissions")
def test_a_read_only_profile_can_be_backed_up(cli, monkeypatch):
    import ctypes

    monkeypatch.setenv("CITADEL_PBEM_PASSPHRASE", "three plain words")
    seat_profile("evil", ready(), "evil")
    for path in [*Path("evil").rglob("*"), Path("evil")]:
        path.chmod(0o500)
    command = [sys.executable, "-m", "citadel_pbem", "backup", "--out", "b.json", "--home", "evil"]
    subprocess.run(command, check=True, preexec_fn=lambda: ctypes.CDLL(None).prctl(24, 1, 0, 0, 0))  # not even as root
    assert not stored_json("evil/settings.json")["backup_offered"]
    cli("new", "restore", "b.json")
    assert stored_json("new/secret.json")["key"] == ready().secrets["evil"].key


def test_advice_about_flags_is_the_command_lines_alone(cli):
    seat_profile("evil", ready(), "evil")
    with pytest.raises(Refusal) as refusal:
        sign_as_seen(snapshot("evil"))
    assert "export" not in refusal.value.message and "export" in cli("evil", "play", "--out", "t", status=1).message


def test_an_unsent_turn_stays_in_the_outbox_when_the_computer_is_renamed(cli, monkeypatch):
    seat_profile("evil", played(FIND_HUMAN, WAIT), "evil")
    record = game_folder("evil") / "signed.json"
    record.write_text(json.dumps(stored_json(record) | {"computer": "another name"}))
    assert snapshot("evil").from_elsewhere and listed(cli, "evil").status == "unsent"
    assert "Turn 3 is not known to be sent" in cli("evil", "board").message


def test_a_cheat_that_follows_a_legal_turn_is_a_second_version_and_stops_the_automatic_reply(cli):
    table = played(IN, None)
    evil_who_answers(cli, table)
    cheat = cheated(table)
    for data in (table.play(orders=WAIT).file(), cheat):
        fetched("evil", data)
    assert forks("evil") == {4} and answered_by_itself("evil") is None


@pytest.mark.parametrize("same_key", [True, False])
def test_two_answers_to_an_invitation_are_told_apart_from_one_player_answering_twice(cli, same_key):
    second = ready()
    second.secrets["good"] = Table(0 if same_key else 1).secrets["good"]
    seat(cli, played(IN))
    result = opened(cli, "evil", played(TAKE, table=second).file(), status=5)
    assert forks("evil") == {2} and ("Two people" in result.message) != same_key


def test_a_waiver_holds_for_one_cheat_and_a_failed_one_loses_nothing(cli):
    table = played(IN, None)
    seat_profile("evil", table, "evil")
    opened(cli, "evil", cheated(table), status=1)
    cli("evil", "game", "--play-on")
    assert "waived that forfeit" in opened(cli, "evil", cheated(table), status=1).message
    opened(cli, "evil", table.forged({"orders": orders(H1="1B2")}), status=1)
    assert listed(cli, "evil").winner == "evil"
    opened(cli, "evil", table.play(orders=WAIT).file())
    with unwritable("game.json", errno.ENOSPC):
        assert cli("evil", "game", "--play-on", status=2).code == "cannot-write"
    assert has_offer(cli, "evil")
    cli("evil", "game", "--play-on")
    assert listed(cli, "evil").turns == 4


def test_a_change_that_cannot_be_saved_is_not_made(cli):
    seat(cli, played(IN, wakes=1))
    draft = OrdersDraft(snapshot("evil"))
    with unwritable("draft.json", errno.ENOSPC):
        draft.click("1C1")
        with pytest.raises(Refusal):
            draft.click("1A1")
    assert draft.is_pass and draft.decision().wake == [] and draft.past == []


@pytest.mark.slow
def test_a_restore_that_is_cut_short_is_still_known_as_one(cli, monkeypatch):
    monkeypatch.setenv("CITADEL_PBEM_PASSPHRASE", "three plain words")
    cli("old", "backup", "--out", "backup.json")
    with unwritable("new", errno.ENOSPC, when=Path("new/secret.json").exists):
        assert cli("new", "restore", "backup.json", status=2).code == "cannot-write"
    assert stored_json("new/secret.json") == stored_json("old/secret.json")
    assert stored_json("new/settings.json")["restored_at"]
