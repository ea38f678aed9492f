"""Safeguards that every front end has, because they live in play/."""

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
from citadel_pbem.chain.seat import Decision
from citadel_pbem.chain.writing import write_paste, write_short_turn
from citadel_pbem.cli import main
from citadel_pbem.editors import setup_edits
from citadel_pbem.editors.orders import OrdersDraft
from citadel_pbem.errors import Caution, Refusal
from citadel_pbem.games import signing
from citadel_pbem.games.briefing import briefing, what_good_could_learn
from citadel_pbem.games.disputes import play_on
from citadel_pbem.games.game import load, mark_seen, put_away, reloaded, set_address, set_auto_reply
from citadel_pbem.games.listing import summaries
from citadel_pbem.games.notices import notices_of
from citadel_pbem.games.receiving import MOST_STRANGER_BYTES, MOST_STRANGERS, take_in
from citadel_pbem.mail.envelope import Envelope
from citadel_pbem.mail.letter import Letter
from citadel_pbem.profile.backup import make_backup, restore
from citadel_pbem.profile.profile import Profile
from citadel_pbem.rules.terms import PRESETS
from citadel_pbem.typed import write_setup
from tests.helpers.arrival_forms import mail, zipped
from tests.helpers.defective_files import DAMAGE, FIND_GREAT, FIND_HUMAN, HOME, IN, TAKE, WAIT
from tests.helpers.game_table import Table, cheated, seat_profile
from tests.helpers.other_terms import QUICK_TERMS, SLOW_TERMS
from tests.helpers.plain_citadel import SETUP, SHUT_IN, orders, played, ready
from tests.helpers.released_files import forked_turns

GOOD, EVIL = "good@example.org", "evil@example.org"
LONG_AGO, FAR_AHEAD = "2001-01-01T00:00:00Z", "2999-01-01T00:00:00Z"


@pytest.fixture
def restored(cli, monkeypatch):
    monkeypatch.setenv("CITADEL_PBEM_PASSPHRASE", "three plain words")
    cli("old", "backup", "--out", "backup.json")
    cli("good", "restore", "backup.json")
    return Profile.open("good")


def evil_who_answers(table):
    stored = load(seat_profile("evil", table, "evil"), table.game.id)
    set_address(stored, GOOD)
    set_auto_reply(stored, True)
    return stored.profile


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
    restored.change_settings(restored_at=LONG_AGO)
    take_in(restored, Table().forged(time="2002-01-01T00:00:00Z"))
    assert cli("good", "play", "--auto", "--out", "t.json").turns == 2


def test_an_invitation_from_the_future_is_noticed_with_no_restore():
    (receipt,) = take_in(Profile.open("good"), Table().forged(time=FAR_AHEAD))
    assert any("dated in the future" in warning for warning in receipt.briefing.warnings)


def test_only_the_wronged_player_lifts_a_forfeit(cli, post):
    table = played(IN, None)
    evil_who_answers(table)
    cli("evil", "account", *post.account_flags("evil"))
    cli("evil", "mail")
    post.deliver(EVIL, mail("CITADEL TURN", cheated(table), filename="citadel-1-turn-004.json"))
    post.deliver(EVIL, Letter(table.play(orders=WAIT).game).email().as_bytes())
    fetched = cli("evil", "mail")
    assert "waives your win" in fetched.message and fetched.answered == fetched.sent == []
    assert load(Profile.open("evil"), table.game.id).offered_turn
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
    assert load(Profile.open("evil"), table.game.id).offered_turn


def test_every_way_in_tells_the_same_things(cli, post, capsys):
    impostor = ready(seed=9, turn_limit=7)
    Path("t.json").write_bytes(impostor.file())
    for home in ("by-open", "by-mail"):
        seat_profile(home, played(IN), "good")
    opened = cli("by-open", "open", "t.json").briefing
    for words in ("fingerprint is", "with a different key", "Good's turns: 7", "not the six standard", "offers a game"):
        assert words in opened
    cli("by-mail", "account", *post.account_flags("good"))
    post.deliver(GOOD, Letter(impostor.game).email().as_bytes())
    fetched = cli("by-mail", "mail", status=2)  # Its own game has no address.
    assert (
        fetched.received[0]["briefing"] == opened and opened in fetched.message and "play --orders" in fetched.message
    )
    later = cli("by-mail", "open", "t.json")
    assert later.briefing == opened and "nothing has changed" not in later.message
    assert "nothing has changed" in cli("by-mail", "open", "t.json").message
    assert cli("by-mail", "board", impostor.game.id).briefing == opened


def test_board_is_the_players_own_view(cli, capsys):
    table = played(FIND_GREAT)
    for side in ("good", "evil"):
        take_in(seat_profile(side, table, side), table.file())
    evil, good = cli("evil", "board"), cli("good", "board")
    assert [minion["square"] for minion in evil.minions] == ["1E3"] and "1E3" not in evil.unopened and evil.rolls
    assert (evil.talisman, good.minions, good.rolls) == (None, [], []) and "1E3" in good.unopened
    for side in ("good", "evil"):
        assert main(["board", "--home", side]) == 0
        printed = capsys.readouterr().out
        assert ("great monster" in printed) == ("Give your orders" in printed) == (side == "evil")


def test_an_automatic_reply_is_the_same_bytes_from_a_profile_that_was_rolled_back(monkeypatch):
    evil_who_answers(ready())
    shutil.copytree("evil", "yesterday")
    replies = []
    for home, clock in (("evil", "2027-01-01T00:00:00Z"), ("yesterday", "2027-01-02T00:00:00Z")):
        monkeypatch.setattr("citadel_pbem.games.signing.now", lambda clock=clock: clock)
        take_in(Profile.open(home), played(IN).file(), Envelope())
        replies.append(signing.answer_automatically(Profile.open(home), ready().game.id).game.turns[-1])
    assert replies[0] == replies[1] and replies[0].turn.number == 3


@pytest.mark.parametrize("envelope", [None, Envelope()])
def test_only_a_fetched_turn_is_answered_automatically(envelope):
    profile = evil_who_answers(ready())
    take_in(profile, played(IN).file(), envelope)
    take_in(profile, played(IN).file(), Envelope())  # Fetching it afterwards changes nothing.
    assert bool(signing.answer_automatically(profile, ready().game.id)) == (envelope is not None)


def test_with_waking_only_the_closing_turn_is_answered_automatically(cli):
    table = ready(wakes=1)
    profile = evil_who_answers(table)
    take_in(profile, played(TAKE, table=table).file(), Envelope())
    assert signing.answer_automatically(profile, table.game.id) is None
    assert cli("evil", "play", "--out", "t.json", status=2).code == "decision-needed"
    table.game = signing.sign(load(profile, table.game.id), Decision(orders=WAIT)).game
    take_in(profile, table.play(orders=HOME).file(), Envelope())
    assert signing.answer_automatically(profile, table.game.id).game.audit


def test_what_was_answered_or_refused_unseen_is_still_told():
    table = ready()
    profile = evil_who_answers(table)
    for turn in (orders("H1 H2", {"1E1": "H1"}, H1="1B1 1B2 1C2 1D2 1E2"), WAIT):
        take_in(profile, played(turn, table=table).file(), Envelope())
        table.game = signing.answer_automatically(profile, table.game.id).game
    take_in(profile, played(IN).file(), Envelope())
    stored = load(profile, table.game.id)
    assert "pitfall" in briefing(stored).text()
    mark_seen(stored)
    assert "pitfall" not in briefing(reloaded(stored)).text()
    (notice,) = notices_of(reloaded(stored))
    assert "two versions of turn 2" in notice.text


def test_a_near_copy_of_a_layout_is_caught_before_signing(cli):
    profile = Profile.open("evil")
    signing.start(profile, "evil", Decision(SLOW_TERMS, SETUP, name="E"))
    near = setup_edits.swap_levels(setup_edits.move(setup_edits.remove(SETUP, "1E1"), "1C1", "1D4"), 1, 4)
    with pytest.raises(Caution, match="much like it"):
        signing.start(profile, "evil", Decision(SLOW_TERMS, near))
    Path("s.json").write_bytes(write_setup(near))
    assert "much like it" in cli("evil", "check-setup", "s.json").warnings[0]
    assert cli("evil", "check-setup", "s.json", "--terms", "evil_points=10", status=1).code == "over-budget"
    assert len(profile.game_ids()) == 1


@pytest.mark.parametrize("command", ["new --side evil --name E", "play"])
@pytest.mark.parametrize(("setup", "words"), [(SETUP, "much like it"), (SHUT_IN, "The Talisman stands out")])
def test_a_set_up_that_gives_the_citadel_away_needs_sign_anyway(cli, command, setup, words):
    if setup is SETUP:
        signing.start(Profile.open("evil"), "evil", Decision(SLOW_TERMS, SETUP))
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
def test_fresh_citadels_are_not_taken_for_copies():
    profile, terms = Profile.open("evil"), QUICK_TERMS
    for seed in range(8):
        setup = bots.make_setup("strong", terms, Random(seed))
        assert what_good_could_learn(profile, setup) == []
        signing.start(profile, "evil", Decision(terms, setup, name="E"))


def size_of(folder):
    return sum(path.stat().st_size for path in Path(folder).rglob("*.json"))


@pytest.mark.parametrize("kind", ["new", "fork", "illegal"])
def test_the_profile_stores_its_own_spelling(kind):
    table = played(IN, None)
    profile = seat_profile("evil", table, "evil")
    take_in(profile, table.forged({"orders": WAIT}) if kind == "fork" else table.file())
    data = cheated(table) if kind == "illegal" else table.forged({"orders": orders(H1="1A2")})
    (receipt,) = take_in(profile, zipped(t=data.ljust(5_000_000)))
    assert (receipt.relation or receipt.verdict.kind) == kind and size_of("evil") < 60_000


@pytest.mark.slow
def test_strangers_cannot_fill_the_disk_or_bury_home():
    table = played(IN)
    profile = seat_profile("evil", table, "evil")
    take_in(profile, table.file())
    invitations = [Table(seed, first="good").forged({}, time=LONG_AGO) for seed in range(1, MOST_STRANGERS + 3)]
    kept = [take_in(profile, data, Envelope())[0] for data in invitations]
    assert [bool(it.stored) for it in kept] == [True] * MOST_STRANGERS + [False] * 2 and "not kept" in kept[-1].message
    assert summaries(profile)[0].game == table.game.id
    assert take_in(profile, invitations[-1])[0].stored  # The player can still open one.
    for receipt in kept[:2]:
        put_away(profile, receipt.stored.game.id)
    assert take_in(profile, invitations[-2], Envelope())[0].stored

    chatty = played(IN, table=ready(seed=99))
    for _ in range(30):
        chatty.play(orders=WAIT, comment="語" * 2000)
    assert "large" in take_in(Profile.open("other"), chatty.file(), Envelope())[0].message and size_of("other") < 1000
    for number in range(12):
        take_in(profile, ready().forged({"orders": IN, "heroes": table.game.turns[1].turn.heroes}, comment=str(number)))
    assert len(list(Path("evil").rglob("fork-2-*"))) == 4


@pytest.mark.slow
def test_forks_of_a_strangers_game_cannot_fill_the_disk():
    profile, table = Profile.open("watcher"), played(IN)
    for _ in range(40):
        for comment in "ab":
            take_in(profile, table.forged({"orders": WAIT}, comment=comment), Envelope())
        table.play(orders=WAIT, comment="a")
    assert list(Path("watcher").rglob("fork-*")) and size_of("watcher") < 2 * MOST_STRANGER_BYTES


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
    assert not Profile.open("evil").settings().backup_offered
    cli("new", "restore", "b.json")
    assert Profile.open("new").secret().key == ready().secrets["evil"].key


def test_advice_about_flags_is_the_command_lines_alone(cli):
    stored = load(seat_profile("evil", ready(), "evil"), ready().game.id)
    with pytest.raises(Refusal) as refusal:
        signing.sign(stored, Decision())
    assert "export" not in refusal.value.message and "export" in cli("evil", "play", "--out", "t", status=1).message


def test_an_unsent_turn_stays_in_the_outbox_when_the_computer_is_renamed(cli, monkeypatch):
    stored = load(seat_profile("evil", played(FIND_HUMAN, WAIT), "evil"), ready().game.id)
    signed = Path(stored.folder.path, "signed.json")
    signed.write_bytes(json.dumps(json.loads(signed.read_bytes()) | {"computer": "another name"}).encode())
    stored = reloaded(stored)
    assert stored.from_elsewhere and stored.in_outbox and cli("evil", "games").games[0]["status"] == "unsent"


def test_a_cheat_that_follows_a_legal_turn_is_a_second_version_and_stops_the_automatic_reply():
    table = played(IN, None)
    profile, cheat = evil_who_answers(table), cheated(table)
    for data in (table.play(orders=WAIT).file(), cheat):
        take_in(profile, data, Envelope())
    assert forked_turns(load(profile, table.game.id)) == {4}
    assert signing.answer_automatically(profile, table.game.id) is None


@pytest.mark.parametrize("same_key", [True, False])
def test_two_answers_to_an_invitation_are_told_apart_from_one_player_answering_twice(same_key):
    profile, second = seat_profile("evil", ready(), "evil"), ready()
    second.secrets["good"] = Table(0 if same_key else 1).secrets["good"]
    take_in(profile, played(IN).file())
    (receipt,) = take_in(profile, played(TAKE, table=second).file())
    assert forked_turns(receipt.stored) == {2} and ("Two people" in receipt.message) != same_key


def test_a_waiver_holds_for_one_cheat_and_a_failed_one_loses_nothing(monkeypatch):
    table = played(IN, None)
    profile = seat_profile("evil", table, "evil")
    stored = take_in(profile, cheated(table))[0].stored
    play_on(stored)
    assert "waived that forfeit" in take_in(profile, cheated(table))[0].message
    assert take_in(profile, table.forged({"orders": orders(H1="1B2")}))[0].stored.winner == "evil"
    stored = take_in(profile, table.play(orders=WAIT).file())[0].stored
    with monkeypatch.context() as patch, pytest.raises(Refusal):
        patch.setattr("citadel_pbem.profile.game_folder.write_file", full_disk)
        play_on(stored)
    assert reloaded(stored).offered_turn and play_on(stored).stored.turns == 4


def full_disk(*_):
    raise Refusal("cannot-write", "The disk is full.")


def test_a_change_that_cannot_be_saved_is_not_made(monkeypatch):
    table = played(IN, wakes=1)
    draft = OrdersDraft(take_in(seat_profile("evil", table, "evil"), table.file())[0].stored)
    monkeypatch.setattr("citadel_pbem.profile.drafts.write_record", full_disk)
    draft.click("1C1")
    with pytest.raises(Refusal):
        draft.click("1A1")
    assert draft.is_pass and draft.decision().wake == [] and draft.past == []


@pytest.mark.slow
def test_a_restore_that_is_cut_short_is_still_known_as_one(monkeypatch):
    backup, profile = make_backup(Profile.open("old"), "three plain words"), Profile.open("new")
    monkeypatch.setattr(Profile, "adopt", lambda *args, adopt=Profile.adopt: (adopt(*args), full_disk()))
    with pytest.raises(Refusal):
        restore(profile, backup, "three plain words")
    assert profile.secret() and profile.settings().restored_at
