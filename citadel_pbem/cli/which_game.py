"""This module finds the game that a command's GAME argument means."""

from ..errors import Refusal
from ..play.listing import summaries
from ..play.stored_game import StoredGame, load
from ..profile.home import Profile
from ..rules.words import listed, quoted


def load_game(profile: Profile, id_prefix: str | None) -> StoredGame:
    """Loads the game that `find_game_id` finds."""
    return load(profile, find_game_id(profile, id_prefix))


def find_game_id(profile: Profile, id_prefix: str | None) -> str:
    """Returns the id of the game whose id starts so, or with no prefix, of the only game that could be meant.

    It raises a `Refusal` if there is no such game, or more than one.
    """
    game_ids = _ids_starting_with(profile, id_prefix.lower()) if id_prefix else _likeliest_ids(profile)
    if len(game_ids) == 1:
        return game_ids[0]
    if game_ids:
        raise Refusal("which-game", f"Say which game you mean: {listed(game_id[:8] for game_id in game_ids)}.")
    if id_prefix:
        raise Refusal("no-such-game", f"No game here starts with {quoted(id_prefix)}. The games command lists them.")
    raise Refusal("no-such-game", "This profile has no game yet. Open a turn, or start one with the new command.")


def _ids_starting_with(profile: Profile, prefix: str) -> list[str]:
    matching = [game_id for game_id in profile.game_ids() if game_id.startswith(prefix)]
    return [game_id for game_id in matching if profile.folder(game_id).exists()]


def _likeliest_ids(profile: Profile) -> list[str]:
    """Returns the ids of the games that a player who names none most likely means."""
    games = summaries(profile)
    unfinished = [summary for summary in games if not summary.over and not summary.put_away]
    being_played = [summary for summary in unfinished if summary.status != "watching"]
    unsent = [summary for summary in games if summary.status == "unsent"]
    likeliest = being_played or unfinished or unsent or games
    return [summary.game for summary in likeliest]
