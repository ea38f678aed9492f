"""Each condition on signing, by itself, and what goes into a turn besides the decision."""

import pytest

from citadel_pbem.chain.seat import Decision
from citadel_pbem.chain.turns import now
from citadel_pbem.errors import Refusal
from citadel_pbem.games import signing
from citadel_pbem.games.game import load, set_address, set_auto_reply
from citadel_pbem.games.receiving import take_in
from citadel_pbem.mail.envelope import Envelope
from citadel_pbem.profile.game_folder import GameFolder
from citadel_pbem.profile.profile import Profile
from tests.helpers.defective_files import CHEATS, FIND_GREAT, FIND_HUMAN, IN, WAIT
from tests.helpers.game_table import Table, seat_profile
from tests.helpers.other_terms import SLOW_TERMS, terms_with
from tests.helpers.plain_citadel import SETUP, played, ready

GAME = ready().game.id
PASS = Decision(orders=WAIT)


def seated(table, side="evil", envelope=None):
    profile = seat_profile(side, table, side)
    take_in(profile, table.file(), envelope)
    return load(profile, table.game.id)


def refusal(code, words, action, *arguments):
    with pytest.raises(Refusal, match=words) as refused:
        action(*arguments)
    assert refused.value.code == code


def invite(profile, **parts):
    return signing.start(profile, "good", Decision(SLOW_TERMS, **parts)).game.turns[0].turn


def test_a_watcher_signs_nothing():
    take_in(Profile.open("watcher"), played(IN).file())
    refusal("not-your-game", "only watching", signing.sign, load(Profile.open("watcher"), GAME), PASS)


def test_nothing_is_signed_after_the_audit():
    refusal("game-over", "is over", signing.sign, seated(played(IN).play(resign=True), "good"), PASS)


def test_nothing_is_signed_out_of_turn():
    refusal("not-your-turn", "signed turn 2", signing.sign, seated(played(IN), "good"), PASS)


def test_nothing_is_signed_in_a_copy_that_lacks_a_signed_turn():
    stored = seated(played(IN, None, WAIT, None))
    stored.folder.keep(stored.game.turns[:2])
    refusal("already-signed", "stops at turn 2", signing.sign, load(stored.profile, GAME), PASS)


def test_nothing_is_signed_after_a_forfeit():
    stored = seated(played(IN, None))
    take_in(stored.profile, CHEATS["too-many-inside"][3]())
    refusal("forfeited", "Good has forfeited", signing.sign, stored, PASS)


def test_nothing_is_signed_on_a_position_that_has_moved_on():
    seen = seated(ready())
    take_in(seen.profile, played(IN).file())
    refusal("game-moved-on", "has changed", signing.sign, seen, PASS)


def test_a_game_from_another_computer_is_signed_only_once_that_is_confirmed():
    stored = seated(played(IN))
    (stored.folder.path / "signed.json").unlink()
    refusal("confirm-newest", "turn 1 is the newest", signing.sign, stored, PASS, [signing.GIVES_CITADEL_AWAY])
    before = now()
    signed = signing.sign(stored, Decision(comment="Hello"), [signing.CONFIRM_NEWEST])
    assert (signed.turns, signed.side) == (3, "evil") and before <= signed.game.turns[2].turn.time <= now()


def test_a_what_good_could_learn_is_signed_only_once_that_is_confirmed():
    profile, invitation = Profile.open("evil"), Table(1, terms_with(evil_points=90), "good").play()
    signing.start(profile, "evil", Decision(SLOW_TERMS, SETUP))
    take_in(profile, invitation.file())
    stored = load(profile, invitation.game.id)
    refusal("gives-citadel-away", "much like it", signing.sign, stored, Decision(setup=SETUP))
    assert signing.sign(stored, Decision(setup=SETUP), [signing.GIVES_CITADEL_AWAY]).turns == 2
    assert signing.start(profile, "evil", Decision(SLOW_TERMS, SETUP), "", [signing.GIVES_CITADEL_AWAY]).turns == 1
    # A broken rule comes first, since confirming would not help.
    refusal("over-budget", "is 89", signing.start, profile, "evil", Decision(terms_with(evil_points=89), SETUP))


def test_an_invitation_keeps_its_address_and_has_a_fresh_salt():
    profile = Profile.open("good")
    first, second = (signing.start(profile, "good", Decision(SLOW_TERMS), to) for to in ("evil@example.org", ""))
    assert (first.state.address, first.state.seen) == ("evil@example.org", 1) and first.state.arrived_at
    assert second.state.address == ""
    assert first.game.players["good"].salt != second.game.players["good"].salt
    refusal("bad-address", "address", signing.start, profile, "good", Decision(SLOW_TERMS), "nobody")


def test_the_first_name_and_address_given_are_remembered():
    profile = Profile.open("good")
    assert (invite(profile).player.name, profile.settings().name) == ("Good", "")
    invite(profile, name=" Kim\u202e ", email="kim@example.org")
    assert invite(profile, name="Other", email="other@example.org").player.email == "other@example.org"
    player = invite(profile).player
    assert (player.name, player.email) == ("Kim", "kim@example.org")


def test_a_name_given_on_accepting_is_remembered_beside_an_address_on_record():
    profile, invitation = Profile.open("evil"), Table(first="good").play()
    profile.change_settings(email="kept@example.org")
    take_in(profile, invitation.file())
    signing.sign(load(profile, invitation.game.id), Decision(setup=SETUP, name="Kim", email="new@example.org"))
    assert (profile.settings().name, profile.settings().email) == ("Kim", "kept@example.org")


def test_a_name_has_1_to_60_characters():
    assert [signing.checked_name(name) for name in ("K", "x" * 60, " שלום ")] == ["K", "x" * 60, "שלום"]
    for name in (" \u200b", "x" * 61):
        refusal("bad-name", "1 to 60", signing.checked_name, name)


def test_a_comment_is_tidied_into_what_a_turn_may_hold():
    profile = Profile.open("good")
    typed = " a\tb\r\nc\x07\x7f\x9f~\xa0d \ud83d\ude00\ud83d\n"
    assert invite(profile, comment=typed).comment == "a  b\nc~\xa0d 😀\ufffd"
    assert invite(profile, comment="x" * 2000).comment == "x" * 2000
    with pytest.raises(Refusal, match="2001 characters") as refused:
        invite(profile, comment="x" * 2001)
    assert refused.value.code == "long-comment"


@pytest.mark.parametrize("doubt", ["", "off", "a choice", "no address", "another computer", "a fork"])
def test_any_one_doubt_stops_an_automatic_reply(doubt):
    stored = seated(played(FIND_GREAT if doubt == "a choice" else IN), envelope=Envelope())
    set_auto_reply(stored, doubt != "off")
    set_address(stored, "" if doubt == "no address" else "good@example.org")
    if doubt == "another computer":
        (stored.folder.path / "signed.json").unlink()
    if doubt == "a fork":
        take_in(stored.profile, played(FIND_HUMAN).file())
    answered = signing.answer_automatically(stored.profile, GAME)
    assert (answered is None, load(stored.profile, GAME).turns) == ((True, 2) if doubt else (False, 3))


def test_an_automatic_reply_has_the_time_of_the_turn_that_it_answers():
    table = played(IN, None)
    signed = table.seat().next_turn(PASS, "2031-05-06T07:08:09Z", b"")
    table.game.add(signed)
    stored = seated(table, envelope=Envelope())
    set_auto_reply(stored, True)
    set_address(stored, "good@example.org")
    assert signing.answer_automatically(stored.profile, GAME).game.turns[4].turn.time == signed.turn.time


def test_a_signed_invitation_stands_when_what_follows_cannot_be_saved(monkeypatch):
    def no_room(*_, **__):
        raise Refusal("cannot-write", "The disk is full.")

    profile = Profile.open("good")
    profile.secret_to_sign()
    monkeypatch.setattr(Profile, "change_settings", no_room)
    monkeypatch.setattr(GameFolder, "keep", no_room)
    assert invite(profile, name="Kim").player.name == "Kim"
    assert len(profile.game_ids()) == 1
