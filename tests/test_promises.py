"""Each promise in docs/protection.md and docs/profile.md has a test. Those that fit nowhere else are here."""

import json
import re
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
from tests.helpers.paths import ROOT, TESTS
from tests.helpers.plain_citadel import SETUP, played, ready

# Words of a promise, and the tests that hold it.
PROTECTION = {
    "an illegal move": ["a_signed_cheat_is_refused_with_its_code_turn_and_side"],
    "a changed or forged turn": ["damage_blames_nobody"],
    "Good looking at the cards": [
        "no_file_and_nothing_of_goods_holds_an_unopened_card_or_key",
        "all_sealed_cards_have_one_length_and_no_two_are_alike",
    ],
    "Evil changing a card": ["a_signed_cheat_is_refused_with_its_code_turn_and_side"],
    "an illegal set-up |": ["an_illegal_set_up_forfeits_at_the_audit", "a_valid_file_says_where_the_game_stands"],
    "loaded dice": ["the_worked_turn_follows_from_the_format_alone"],
    "trying a turn twice": [
        "of_several_processes_at_once_only_one_signs",
        "a_fork_is_kept_as_evidence_and_never_answered_twice",
        "the_receiver_keeps_the_first_and_accuses_nobody",
    ],
    "a cheat who then sends": [
        "only_the_wronged_player_lifts_a_forfeit",
        "a_forfeit_stands_though_the_copy_is_corrupt",
        "another_version_gives_up_no_forfeit",
    ],
    "how fast Evil answers": ["with_waking_only_the_closing_turn_is_answered_automatically"],
    "false blame": [
        "damage_on_the_way_is_never_cheating",
        "two_answers_to_an_invitation_are_told_apart_from_one_player_answering_twice",
    ],
    "the opponent's text": [
        "any_other_name_is_quoted_and_has_its_id",
        "the_opponent_cannot_reorder_text_or_pass_for_the_verdict",
        "the_opponent_cannot_add_a_header_a_recipient_or_html",
        "the_opponents_text_runs_no_tcl",
        "the_opponents_text_reaches_no_path",
    ],
    "The file shows whose turn it was": ["a_valid_file_says_where_the_game_stands"],
    "but cannot win": ["an_illegal_set_up_forfeits_at_the_audit"],
    "only your account can read": ["only_its_owner_can_read_a_profile"],
    "Compare fingerprints": ["every_way_in_tells_the_same_things"],
    "to your other computer": [
        "an_old_copy_that_learns_of_its_answer_to_one_version_does_not_answer_the_other",
        "two_whole_branches_come_together_on_the_longer",
        "a_later_turn_shows_a_rollback_and_stops_a_second_answer",
    ],
    "60% of the markers": [
        "the_warning_about_a_layout_starts_at_60_in_100_markers",
        "a_set_up_that_gives_the_citadel_away_needs_sign_anyway",
    ],
    "have look-alikes": ["the_layout_keeps_the_secret", "the_editor_warns_when_the_talisman_stands_out"],
    "Anyone who has a turn file can read": ["show_tells_what_the_file_alone_proves"],
    "Its secret is in your profile": ["practice_lives_in_its_own_folder_and_can_be_lost"],
}
PROFILE = {
    "only their owner can read": [
        "only_its_owner_can_read_a_profile",
        "a_new_profile_avoids_appdata_only_under_store_python",
        "each_frozen_profile_opens_whole",
        "a_newer_profile_is_left_alone",
    ],
    "One rule covers": [
        "any_one_read_that_fails_is_a_refusal_or_changes_nothing",
        "a_damaged_file_is_set_aside_with_a_notice_and_the_game_goes_on",
    ],
    "the format and its version": ["every_other_file_of_a_profile_can_be_lost"],
    "its public key as a check": [
        "a_secret_that_matches_a_signed_turn_plays_on_whatever_its_key",
        "a_lost_secret_is_named_and_the_backup_brings_it_back",
    ],
    "but no password": [
        "two_profiles_finish_a_game_through_real_servers",
        "a_restored_profile_still_asks_when_its_settings_are_damaged",
    ],
    "the only truth about the game": [
        "a_corrupt_game_hides_no_other_and_its_newest_email_mends_it",
        "the_advice_for_a_damaged_game_works_when_its_newest_email_is_a_short_turn",
    ],
    "An unsent turn stays unsent": [
        "an_unsent_turn_stays_unsent_without_the_record_of_its_signing",
        "every_other_file_of_a_profile_can_be_lost",
    ],
    "counts as unsent again": ["the_state_the_draft_and_the_notes_fall_back_to_nothing"],
    "the unsigned turn, private notes": ["the_state_the_draft_and_the_notes_fall_back_to_nothing"],
    "at most four of each": [
        "strangers_cannot_fill_the_disk_or_bury_home",
        "a_game_stays_stopped_when_the_evidence_is_damaged",
    ],
    "made again, with no notice": ["a_cache_is_made_again_with_no_notice", "an_old_bounce_read_again_changes_nothing"],
    "the list of notices": [
        "every_other_file_of_a_profile_can_be_lost",
        "damage_to_the_notices_does_not_lift_the_guard_of_a_later_turn",
    ],
    "two more profiles": ["practice_lives_in_its_own_folder_and_can_be_lost"],
    "never values": ["the_log_says_where_and_not_what"],
    "whatever padding": [
        "the_profile_stores_its_own_spelling",
        "strangers_cannot_fill_the_disk_or_bury_home",
        "there_is_room_for_40_if_the_sender_has_been_played",
        "an_invitation_that_found_no_room_names_its_sender_and_comes_when_there_is_room",
    ],
    "written under a temporary name": [
        "the_turn_is_flushed_before_any_copy_is_begun",
        "a_mac_empties_the_drives_cache_before_and_after_the_rename",
        "a_write_waits_for_a_file_that_is_open_for_a_moment",
        "a_decision_made_on_an_older_position_is_not_signed",
        "a_failure_at_each_write_step_leaves_the_turn_signed_once_or_not_at_all",
    ],
    "too old an email": ["a_corrupt_game_hides_no_other_and_its_newest_email_mends_it"],
    "those are written first": [
        "a_round_that_stops_at_any_write_ends_as_if_it_had_not",
        "show_draws_no_picture_over_a_part_of_any_profile",
        "no_command_replaces_a_file_of_another_kind",
    ],
    "past and future games": [
        "evil_loses_its_profile_in_mid_game_and_plays_on_to_a_clean_audit",
        "a_passphrase_under_ten_characters_is_refused",
    ],
    "ChaCha20-Poly1305": ["a_backup_opens_by_its_description_alone_and_holds_no_more"],
    "never overwrites another secret": [
        "restoring_never_overwrites_another_secret",
        "a_secret_is_set_aside_only_if_confirmed_and_unused",
        "the_window_forgets_another_profile",
        "a_backup_replaces_only_a_backup_of_the_same_secret",
    ],
    "Copy the whole folder": ["a_profile_copied_to_a_new_computer_asks_once"],
    "select the rest of the thread": [
        "a_thread_in_any_order_needs_no_copy",
        "a_gap_names_the_game_and_the_last_turn_held",
    ],
    "Before the first signing": [
        "a_profile_copied_to_a_new_computer_asks_once",
        "a_copied_profile_asks_before_it_accepts_an_invitation",
        "once_it_has_signed_there_it_asks_only_about_older_invitations",
        "after_a_restore_a_doubtful_invitation_needs_confirming_however_it_came",
    ],
    "when it is renamed": [
        "a_renamed_computer_is_the_same_computer",
        "an_unsent_turn_stays_in_the_outbox_when_the_computer_is_renamed",
    ],
}


def promises_in(page):
    """Each row, point and paragraph. Headings, the heads of tables and the closing advice promise nothing."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8").partition("## A copy of the program")[0]
    text = re.sub(r"(?m)^#.*\n|^\|.*\n\|---.*\n", "", text)
    return [" ".join(piece.split()) for piece in re.split(r"\n\n|\n(?=\||- )", text) if piece.strip()]


@pytest.mark.parametrize(("page", "table"), [("protection.md", PROTECTION), ("profile.md", PROFILE)])
def test_each_promise_names_tests_that_exist(page, table):
    promises = promises_in(page)
    assert [it for it in promises if not any(words in it for words in table)] == []
    assert [words for words in table if not any(words in it for it in promises)] == []
    source = "".join(path.read_text(encoding="utf-8") for path in TESTS.rglob("test_*.py"))
    assert [name for names in table.values() for name in names if f"def test_{name}(" not in source] == []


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
