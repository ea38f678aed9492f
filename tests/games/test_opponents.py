"""Games by name, past opponents, rematches, and who still wants hints."""

from datetime import UTC, datetime

import pytest

from citadel_pbem.chain.seat import Decision
from citadel_pbem.editors.setup import SetupDraft
from citadel_pbem.errors import Caution
from citadel_pbem.games.briefing import briefing
from citadel_pbem.games.listing import Summary, game_names, name_of, rematch_comment, rematch_of, with_game_names
from citadel_pbem.games.opponents import Opponent, past_opponents, rematch_offers, score_sentence, wants_hints
from citadel_pbem.games.practice import pass_to
from citadel_pbem.games.sending import lacks_app_link, letter_for
from citadel_pbem.games.signing import UNSIGNED_INVITATION, invite, start
from citadel_pbem.profile.drafts import DraftFile
from citadel_pbem.profile.profile import Profile
from citadel_pbem.rules.terms import PRESETS
from tests.helpers.defective_files import HOME, IN, TAKE
from tests.helpers.doors import seat, snapshot
from tests.helpers.game_table import Table, seat_profile
from tests.helpers.mail_games import EVIL, GOOD
from tests.helpers.other_terms import SLOW_TERMS
from tests.helpers.plain_citadel import SETUP, played

HUNT = PRESETS["Hunt"].terms
OLD = played().game.id


def summary(id, started, kind="Hunt", title="“Kim”"):
    return Summary(id, "waiting", kind=kind, title=title, started=started)


def old_game():
    seat_profile("good", played(IN, table=Table().play(setup=SETUP, email=EVIL)), "good")
    return snapshot("good")


def test_a_name_has_the_kind_the_opponent_and_the_day_and_no_two_are_alike():
    noon = f"{datetime.now(UTC).year}-03-05T12:00:00Z"
    games = [summary("a", noon, "Classic"), summary("b", "2001-06-15T12:00:00Z")]
    games += [summary(id, time) for id, time in (("c", noon), ("d", noon), ("e", noon.replace(":00:", ":07:")))]
    local = datetime.fromisoformat(noon).astimezone()
    day, time = f"{local.day} Mar", f"{local:%H:%M}"
    names = {id: str(name) for id, name in game_names(games).items()}
    assert names["a"] == f"Classic with “Kim” ({day})" and names["b"].endswith(" Jun 2001)")
    assert (names["c"], names["d"]) == (f"Hunt with “Kim” ({day} {time})", f"Hunt with “Kim” ({day} {time} #2)")
    assert len(set(names.values())) == 5


@pytest.mark.parametrize("started", ["0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z", ""])
def test_any_signed_time_gives_a_name(started):
    assert all(str(name).startswith("Hunt with") for name in game_names([summary(id, started) for id in "ab"]).values())


def test_a_message_names_the_games_that_are_held_and_keeps_the_subject():
    stored = old_game()
    id, name = stored.game.id[:8], name_of(stored)
    for message, shown in {
        f"Game {id} with “The Warlock”: It bounced.": f"{name}: It bounced.",
        f"Turn 5 of game {id}, and not of game 0123abcd.": f"Turn 5 of {name}, and not of game 0123abcd.",
        f"Look for Citadel game {id}.": f"Look for Citadel game {id}.",
    }.items():
        assert with_game_names(stored.profile, message) == shown


@pytest.mark.parametrize("side", ["good", "evil"])
@pytest.mark.parametrize(
    ("address", "friend"), [("Evil@example.org", ""), ("", "The Warlock"), ("new@example.org", "")]
)
def test_someone_already_played_is_named_and_is_told_nothing_about_the_program(side, address, friend):
    profile = old_game().profile
    assert past_opponents(profile) == [Opponent("The Warlock", "evil@example.org")]
    stored = invite(profile, side, HUNT, address, friend=friend)
    if side == "evil":
        draft = SetupDraft.open(profile)
        draft.fill_in()
        stored = draft.sign()
    is_new = address == "new@example.org"
    assert name_of(stored).startswith(f"Hunt with {address if is_new else '“The Warlock”'} (")
    assert lacks_app_link(stored) == ("Run anyway" in letter_for(stored).wording().text()) == is_new


def test_hints_are_for_the_first_real_game_alone(monkeypatch):
    assert wants_hints(Profile.open("good"), None)
    first = old_game()
    monkeypatch.setattr("citadel_pbem.games.signing.now", lambda: "2999-01-01T00:00:00Z")
    second = invite(first.profile, "good", HUNT, "")
    assert wants_hints(first.profile, first)
    assert not wants_hints(first.profile, second) and not wants_hints(first.profile, None)


def test_a_rematch_gives_the_score_and_of_two_offers_both_players_are_told_to_keep_the_same(cli):
    for side in ("good", "evil"):
        seat(cli, played(TAKE, None, HOME, None), side)
    good, evil = snapshot("good"), snapshot("evil")
    assert score_sentence(good).endswith("1 win, 0 losses.") and "you 1, me 0" in letter_for(evil).wording().text()
    by_evil = invite(evil.profile, "good", SLOW_TERMS, "", rematch_of=evil.game.id)
    by_good = start(good.profile, "evil", Decision(SLOW_TERMS, SETUP, comment=rematch_comment(good.game.id, "")))
    assert "Run anyway" not in letter_for(by_evil).wording().text()
    assert [offer.game for offer in rematch_offers(good, good.game.id)] == [by_good.game.id]
    keep = min(by_evil.game.id, by_good.game.id)
    for reader, offer in ((good, by_evil), (evil, by_good)):
        (warning,) = briefing(pass_to(reader.profile, offer)).warnings
        assert "two offers" in warning and ("Play this one" if offer.game.id == keep else keep[:8]) in warning


def test_evils_rematch_stays_one_whatever_its_comment():
    profile = Profile.open("evil")
    invite(profile, "evil", SLOW_TERMS, GOOD, rematch_of=OLD)
    draft = SetupDraft.open(profile)
    draft.replace(SETUP)
    draft.file.change(comment="This time I win")
    invite(profile, "evil", SLOW_TERMS, GOOD, rematch_of=OLD)  # Offering it again only goes back to it.
    game = SetupDraft.open(profile).sign().game
    assert rematch_of(game) == OLD[:8] and game.turns[0].turn.comment.endswith("\nThis time I win")


def test_a_second_unsigned_invitation_asks_before_it_replaces_the_first():
    profile = Profile.open("evil")
    invite(profile, "evil", SLOW_TERMS, GOOD, "For you", rematch_of=OLD)
    before = DraftFile(profile).draft
    with pytest.raises(Caution, match=GOOD):
        invite(profile, "evil", SLOW_TERMS, "kim@example.org")
    assert DraftFile(profile).draft == before
    invite(profile, "evil", SLOW_TERMS, "kim@example.org", confirmed=[UNSIGNED_INVITATION])
    assert (DraftFile(profile).draft.address, DraftFile(profile).draft.rematch_of) == ("kim@example.org", "")
