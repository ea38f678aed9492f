"""The costs between which the practice players choose when they buy heroes."""

from ..rules.units import HERO_COSTS

LOWEST_COST = HERO_COSTS[0]
HIGHEST_ORDINARY_COST = HERO_COSTS[-2]
CHAMPION_COST = HERO_COSTS[-1]  # Only one hero may cost this much.
