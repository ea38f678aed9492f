"""Promises about cheating and the profile that fit with no package."""

import json
import shutil
import unicodedata
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from citadel_pbem.errors import Refusal
from citadel_pbem.games.briefing import what_good_could_learn
from citadel_pbem.games.practice import Practice, practice_games
from citadel_pbem.profile.backup import SET_SECRET_ASIDE, make_backup, restore, what_a_restore_sets_aside
from citadel_pbem.profile.profile import Profile
from tests.helpers.defective_files import IN
from tests.helpers.doors import (
    answered_by_itself,
    copied,
    draft_of,
    evil_who_answers,
    fetched,
    forks,
    game_folder,
    listed,
    new_citadel,
    note_as_sent,
    opened,
    seat,
    signed,
    snapshot,
    stored_json,
)
from tests.helpers.game_table import Table, cheated, seat_profile
from tests.helpers.other_terms import SLOW_TERMS, terms_with
from tests.helpers.plain_citadel import SETUP, played, ready


def test_all_sealed_cards_have_one_length_and_no_two_are_alike():
    sealed = [marker.sealed for marker in ready().game.citadel.markers]
    assert {len(card) for card in sealed} == {160} and len(set(sealed)) == len(SETUP.cards)


def test_the_opponents_text_reaches_no_path(cli):
    table = Table().play(setup=SETUP, name="../../marked", comment="/marked", email="marked@example.org")
    seat(cli, played(IN, table=table), "good")
    copied("good")
    assert list(Path("documents").rglob("*.json")) and not list(Path().rglob("*marked*"))


@pytest.mark.parametrize("opens_the_email", [True, False])
def test_after_a_rollback_a_reply_with_a_comment_is_safe_only_once_its_email_is_opened(cli, opens_the_email):
    evil_who_answers(cli, ready())
    shutil.copytree("evil", "yesterday")
    opened(cli, "evil", played(IN).file())
    signed(cli, "evil", "play", "--comment", "Welcome")
    sent = copied("evil", whole=True)
    if opens_the_email:
        opened(cli, "yesterday", sent)
    fetched("yesterday", played(IN).file())
    answered_by_itself("yesterday")
    opened(cli, "yesterday", sent, status=0 if opens_the_email else 5)
    assert forks("yesterday") == (set() if opens_the_email else {3})


def test_the_warning_about_a_layout_starts_at_60_in_100_markers(cli):
    new_citadel(cli, "evil", SETUP)
    profile = Profile.open("evil")
    kept = list(SETUP.cards)
    moved = [f"{level}{column}2" for level in "23" for column in "ABCDEFGH"]
    assert not set(moved) & set(kept)
    for same, warns in ((6, True), (5, False)):
        cards = dict.fromkeys(kept[:same] + moved[: 10 - same], SETUP.cards[kept[0]])
        assert bool(what_good_could_learn(profile, SETUP._replace(cards=cards))) == warns


def test_practice_lives_in_its_own_folder_and_can_be_lost():
    profile = Profile.open("me")
    Practice(profile).start("good", SLOW_TERMS, "easy")
    assert Path("me/practice/computer/secret.json").exists() and len(practice_games(profile)) == 1
    shutil.rmtree("me/practice")
    assert practice_games(profile) == [] and profile.secret() is None


def test_the_state_the_draft_and_the_notes_fall_back_to_nothing(cli):
    seat(cli, played(IN, None))
    cli("evil", "game", "--to", "kim@example.org")
    note_as_sent("evil")
    snapshot("evil").folder.keep_notes("Guard the east")
    draft_of("evil").change(comment="Hm")
    for name in ("state.json", "draft.json", "notes.json"):
        (game_folder("evil") / name).write_bytes(b"\xff[")
    assert cli("evil", "game").address == snapshot("evil").folder.notes() == draft_of("evil").draft.comment == ""
    assert "Turn 3 is not known to be sent" in cli("evil", "board").message


def test_a_forfeit_goes_with_its_evidence(cli):
    table = played(IN, None)
    seat_profile("evil", table, "evil")
    opened(cli, "evil", cheated(table), status=1)
    assert listed(cli, "evil").winner == "evil"
    shutil.rmtree(game_folder("evil") / "evidence")
    assert listed(cli, "evil").winner is None


@pytest.mark.slow
def test_there_is_room_for_40_if_the_sender_has_been_played(cli):
    seat(cli, played(IN))
    invitations = [Table(terms=terms_with(turn_limit=limit), first="good").play().file() for limit in range(10, 51)]
    assert [fetched("evil", data).relation for data in invitations] == ["new"] * 40 + [None]


@pytest.mark.slow
def test_a_backup_opens_by_its_description_alone_and_holds_no_more(cli, monkeypatch):
    table = played(IN)
    seat(cli, table)
    monkeypatch.setenv("CITADEL_PBEM_PASSPHRASE", unicodedata.normalize("NFD", "crème ﬁne"))
    backup = stored_json(cli("evil", "backup", "--out", "backup.json").file)
    assert (backup["format"], backup["version"], len(backup)) == ("citadel-pbem-backup", 1, 4)
    key = Scrypt(bytes.fromhex(backup["salt"]), 32, n=2**17, r=8, p=1).derive("crème fine".encode())
    contents = ChaCha20Poly1305(key).decrypt(bytes(12), bytes.fromhex(backup["sealed"]), b"citadel-pbem/1 backup\n")
    assert json.loads(contents) == {"secret": table.secrets["evil"].raw.hex(), "name": "The Warlock", "email": ""}


@pytest.mark.slow
def test_a_secret_is_set_aside_only_if_confirmed_and_unused():
    backup = make_backup(Profile.open("old"), "three plain words")
    unused = Profile.open("new")
    secret = unused.secret_to_sign()
    used = seat_profile("evil", played(IN), "evil")
    assert what_a_restore_sets_aside(unused) and not what_a_restore_sets_aside(used)
    for profile, confirmed in ((unused, []), (used, [SET_SECRET_ASIDE])):
        with pytest.raises(Refusal, match="already has another secret"):
            restore(profile, backup, "three plain words", confirmed)
    restore(unused, backup, "three plain words", [SET_SECRET_ASIDE])
    (aside,) = Path("new").glob("secret-old-*")
    assert secret.raw.hex() in aside.read_text() and unused.secret().key == Profile.open("old").secret().key


def test_the_window_forgets_another_profile(cli, windows, choose_file):
    seat(cli, played(IN))
    player = windows(None, "Kim")
    choose_file(Path("evil").resolve())
    player.menu("Open another profile…")
    assert listed(cli, player.app.profile.home).side == "evil" and "Dawn Company" in player.text()
    player.close()
    assert "Dawn Company" not in windows(None).text()
