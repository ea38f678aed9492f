"""Terms unlike the presets'. The signed cheats and the published examples rest on `SLOW_TERMS`."""

from citadel_pbem.rules.terms import Terms, changed_terms

SLOW_TERMS = Terms(400, 400, 10, 10, 10, 1, 3, 18, 100)
QUICK_TERMS = Terms(280, 450, 30, 30, 20, 6, 8, 12, 100)
AMBUSH_TERMS = Terms(380, 390, 30, 30, 20, 6, 8, 12, 17, wakes=1)
RACE_TERMS = Terms(400, 105, 30, 10, 10, 1, 3, 18, 12)


def terms_with(**changes):
    return changed_terms(SLOW_TERMS, **changes)
