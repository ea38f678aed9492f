"""Games by name, past opponents, and who still wants hints."""

from datetime import UTC, datetime

import pytest

from citadel_pbem.editors.setup import SetupDraft
from citadel_pbem.games.listing import Summary
from citadel_pbem.games.names import game_names, name_of, with_game_names
from citadel_pbem.games.opponents import Opponent, past_opponents, wants_hints
from citadel_pbem.games.sending import lacks_app_link, letter_for
from citadel_pbem.games.signing import invite
from citadel_pbem.profile.profile import Profile
from citadel_pbem.rules.terms import PRESETS
from tests.helpers.defective_files import IN
from tests.helpers.doors import snapshot
from tests.helpers.game_table import Table, seat_profile
from tests.helpers.plain_citadel import SETUP, played

HUNT = PRESETS["Hunt"].terms


def summary(id, started, kind="Hunt", title="“Kim”"):
    return Summary(id, "waiting", kind=kind, title=title, started=started)


def local(time):
    return datetime.fromisoformat(time).astimezone()


def test_a_name_has_the_kind_the_opponent_and_the_day_and_no_two_are_alike():
    noon = f"{datetime.now(UTC).year}-03-05T12:00:00Z"
    games = [summary("a", noon, "Classic"), summary("b", "2001-06-15T12:00:00Z")]
    games += [summary(id, time) for id, time in (("c", noon), ("d", noon), ("e", noon.replace(":00:", ":07:")))]
    day, time = f"{local(noon).day} Mar", f"{local(noon):%H:%M}"
    names = {id: str(name) for id, name in game_names(games).items()}
    assert names["a"] == f"Classic with “Kim” ({day})" and names["b"].endswith(" Jun 2001)")
    assert (names["c"], names["d"]) == (f"Hunt with “Kim” ({day} {time})", f"Hunt with “Kim” ({day} {time} #2)")
    assert len(set(names.values())) == 5


@pytest.mark.parametrize("started", ["0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z", ""])
def test_any_signed_time_gives_a_name(started):
    assert all(str(name).startswith("Hunt with") for name in game_names([summary(id, started) for id in "ab"]).values())


def old_game(email="evil@example.org"):
    table = played(IN, table=Table().play(setup=SETUP, email=email))
    seat_profile("good", table, "good")
    return snapshot("good")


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
