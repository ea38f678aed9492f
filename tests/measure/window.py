"""How long the window takes to answer, drawing included: python -m tests.measure.window [--dense]"""

import os
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

from citadel_pbem.bots.builder import fill_in
from citadel_pbem.chain.seat import Decision
from citadel_pbem.games import signing
from citadel_pbem.games.game import load
from citadel_pbem.games.listing import summaries
from citadel_pbem.games.practice import chosen_by, new_practice_game, practice_profile
from citadel_pbem.profile.profile import Profile
from citadel_pbem.rules.levels import Level
from citadel_pbem.rules.setup import Setup
from citadel_pbem.rules.terms import PRESETS
from citadel_pbem.window.signing import sign_and_send
from tests.helpers.game_table import Table, seat_profile, table_where
from tests.helpers.other_terms import SLOW_TERMS, terms_with
from tests.helpers.window_driver import Player, virtual_screen

HUNT = PRESETS["Hunt"].terms


def measure(player, name, work, rounds=20, prepare=lambda: None):
    times = []
    for _ in range(rounds):
        prepare()
        start = time.perf_counter()
        work()
        player.settle()
        player.root.winfo_pointerx()  # A round trip, so that the server has drawn it.
        times.append((time.perf_counter() - start) * 1e3)
    print(f"  {name:<28}median {median(times):5.0f} ms, first {times[0]:5.0f} ms, worst {max(times):5.0f} ms")
    return median(times)


def game_screen(name, table, home):
    print(f"{name}, {len(table.game.turns)} turns")
    seat_profile(home, table, "good")
    player, data = Player(home), table.file()
    measure(player, "open it", lambda: player.open(data), 8)
    board = player.screen.board
    board.focus_force()
    measure(player, "select a unit", lambda: board.event_generate("<Key-n>"), 100)
    player.menu("Suggest orders")
    measure(player, "the same, with its odds", lambda: board.event_generate("<Key-n>"), 100)
    measure(player, "step back", lambda: board.event_generate("<Key-comma>"), len(table.game.turns) - 1)
    player.close()


def largest():
    terms = terms_with(
        good_points=1000, evil_points=1000, max_doorways=36, hero_move=30, minion_move=30, fight_rounds=20
    )
    hall = Level("Vast", ("." * 26,) * 26)
    setups = (fill_in(Setup((hall,) * 6, None, {}), terms, Random(seed)) for seed in range(20))
    return Table(1, terms, good="strong").play(setup=max(setups, key=lambda setup: len(setup.cards))).auto(14)


def main(scratch):
    usual = table_where(
        lambda table: len(table.game.turns) == 21 and table.seat().due() == "orders", terms=HUNT, evil="strong"
    )
    game_screen("A usual game", usual, scratch / "usual")
    game_screen("Six levels of 26 by 26, 1000 points a side", largest(), scratch / "large")

    print("The strong computer, from signing to the player's next move")
    Profile.open(scratch / "practice").change_settings(name="Kim")
    player = Player(scratch / "practice")
    app = player.app
    for side in ("good", "evil"):
        ready = {"stored": new_practice_game(app.profile, side, HUNT, "strong")}

        def think(ready=ready, side=side):
            stored = load(practice_profile(app.profile), ready["stored"].game.id)
            ready["stored"] = stored if stored.due else new_practice_game(app.profile, side, HUNT, "strong")
            ready["decision"] = chosen_by("strong", ready["stored"])

        def answer(ready=ready):
            sign_and_send(app, ready["stored"], ready["decision"])

        measure(player, f"the player is {side}", answer, 25, think)
    player.close()

    print("Home")
    times = {}
    for count, days in ((2, -1), (300, -1), (300, 1)):
        profile = Profile.open(scratch / f"home {count} {days}")
        profile.change_settings(name="Kim")
        for _ in range(count):
            signing.start(profile, "good", Decision(SLOW_TERMS))
        for game_id in profile.game_ids():  # A game that has only just changed is never taken from the cache.
            os.utime(profile.folder(game_id).path, (time.time() + days * 86400,) * 2)
        summaries(profile)
        player = Player(profile.home)
        times[count, days] = measure(player, f"{count} games, dated {days:+} days", player.app.home)
        player.close()
    print(f"  300 games / 2 games: {times[300, -1] / times[2, -1]:.2f}")
    print(f"  dated in the future / in the past: {times[300, 1] / times[300, -1]:.2f}")


if __name__ == "__main__":
    screen = ("2560x1440", 192) if "--dense" in sys.argv else ("1280x720", 96)
    with virtual_screen(*screen), tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
