"""Plays whole games between the practice players, and counts who won, how, and after how long."""

from statistics import median, quantiles
from typing import NamedTuple

from citadel_pbem.rules.events import TookTalisman
from citadel_pbem.rules.orders import NO_ORDERS
from citadel_pbem.rules.units import side_of
from citadel_pbem.story.deeds import deaths_in
from tests.helpers.game_table import Table


class IdleEvilTable(Table):
    """Evil builds its citadel, and then never gives an order."""

    def choice(self):
        if self.side == "evil" and self.game.stage == "play" and self.seat().due() == "orders":
            return {"orders": NO_ORDERS}
        return super().choice()


class Result(NamedTuple):
    emails: int
    winner: str
    how: str
    evil_turns: int  # in play. The next three count some of them
    evil_attacks: int
    evil_acts: int
    evil_empty: int
    deaths: int  # of heroes
    trap_deaths: int
    found: bool  # the Talisman
    escape_turns: int  # Good's, after the one that found it


def play(seed, terms, pairing):
    good, evil = pairing.split("/")
    first = ("evil", "good")[seed % 2]
    if evil == "idle":
        table = IdleEvilTable(seed, terms, first, good, "strong")
    else:
        table = Table(seed, terms, first, good, evil)
    return result_of(table.auto().game)


def result_of(game):
    in_play = [signed.turn for signed in game.turns if signed.turn.side == "evil" and signed.turn.orders]
    deaths = [death for death in deaths_in(game.public_view(), game.chapters) if side_of(death.unit) == "good"]
    finds = [chapter for chapter in game.chapters if any(isinstance(event, TookTalisman) for event in chapter.outcome)]
    return Result(
        emails=len(game.turns),
        winner=game.ending.winner,
        how=game.ending.how,
        evil_turns=len(in_play),
        evil_attacks=sum(1 for turn in in_play if turn.orders.actions),
        evil_acts=sum(1 for turn in in_play if turn.wake or turn.orders.actions),
        evil_empty=sum(1 for turn in in_play if not turn.wake and turn.orders == NO_ORDERS),
        deaths=len(deaths),
        trap_deaths=sum(1 for death in deaths if not death.killer),
        found=bool(finds),
        escape_turns=game.position.good_turns - finds[0].position.good_turns if finds else 0,
    )


def columns(games):
    """The table's cells for these results, by heading."""

    def ended(how):
        return f"{sum(game.how == how for game in games) / len(games):.1%}"

    def share(part, whole):
        total = sum(getattr(game, whole) for game in games)
        return f"{sum(getattr(game, part) for game in games) / total:.0%}" if total else "-"

    def middle(values):
        return f"{median(values):g}" if values else "-"

    emails = [game.emails for game in games]
    escapes = [game.escape_turns for game in games if game.how == "talisman"]
    finds = sum(game.found for game in games)
    return {
        "Good wins": f"{sum(game.winner == 'good' for game in games) / len(games):.1%}",
        "emails, median": middle(emails),
        "90th percentile": f"{quantiles(emails, n=10)[-1]:.0f}",
        "median, not resigned": middle([game.emails for game in games if game.how != "resigned"]),
        "no heroes": ended("no-heroes"),
        "turn limit": ended("turn-limit"),
        "resigned": ended("resigned"),
        "Evil attacks": share("evil_attacks", "evil_turns"),
        "Evil acts": share("evil_acts", "evil_turns"),
        "trap deaths": share("trap_deaths", "deaths"),
        "escape turns": middle(escapes),
        "escapes": f"{len(escapes) / finds:.0%}" if finds else "-",
        "Evil's empty turns": share("evil_empty", "evil_turns"),
    }
