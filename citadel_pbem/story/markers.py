"""These sentences tell the player who lays a marker what it does on the game's terms."""

from ..rules.cards import MONSTER, MOST_ALLOWED, PITFALL, TRAPS, Card
from ..rules.odds import fight_odds
from ..rules.outcome import trap_wounds
from ..rules.terms import Terms
from ..rules.words import counted
from .risks import percent, unhurt_unit

_USUAL_HERO = unhurt_unit(MONSTER.points)  # The suggested party is mostly of these.


def marker_text(card: Card | None, terms: Terms, two_way: bool = False) -> str:
    """Describes what a marker with this card does, or the Main Entrance for no card. `two_way` is for a doorway."""
    if card is None:
        steps = counted(terms.hero_move, "step")
        return f"Heroes come in here, and must bring the Talisman back. They walk {steps} a turn."
    if card.is_doorway:
        ways = "from either end to the other" if two_way else "from its start to its far end, and never back"
        return f"It takes the heroes who search it {ways}. Minions never use it."
    if card in TRAPS:
        return _trap_text(card, terms)
    if card.kind == "minion":
        return _minion_text(card, terms)
    return f"The hero who leads its search carries it. Good has {counted(terms.turn_limit, 'turn')} to bring it out."


def _trap_text(trap: Card, terms: Terms) -> str:
    wounds = trap_wounds(terms, trap)
    hero = _USUAL_HERO.wounded(wounds)
    text = f"It deals {counted(wounds, 'wound')} to the leading hero"
    if not hero.wounds_left:
        text += f", which kills one with {_USUAL_HERO.wounds_left}"
    elif hero.halved:
        text += f", which halves the strength of one with {_USUAL_HERO.wounds_left}"
    afterwards = "it is plain floor" if trap == PITFALL else "nobody can cross it"
    return f"{text}. Then {afterwards}. At most {MOST_ALLOWED[trap]}."


def _minion_text(card: Card, terms: Terms) -> str:
    minion = unhurt_unit(card.points)
    odds = fight_odds([_USUAL_HERO], minion, terms.fight_rounds, break_off=0)
    once = "Once found or woken" if terms.wakes else "Once found"
    walks = f"walks {counted(terms.minion_move, 'step')} a turn" if terms.minion_move else "stays put"
    return (
        f"It has {minion.wounds_left} wound points. {once}, it {walks}. "
        f"In a full fight with one hero of {_USUAL_HERO.points}, the hero dies {percent(odds.loss)} "
        f"and the minion {percent(odds.kill)}."
    )
