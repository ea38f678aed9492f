"""A picture of every screen: python -m tests.measure.screenshots FOLDER [--dense]"""

import os
import sys
import tempfile
from pathlib import Path

from citadel_pbem.profile.home import Profile
from citadel_pbem.rules.orders import NO_ORDERS
from citadel_pbem.rules.terms import terms_with
from tests.screens import Player, virtual_screen
from tests.table import Table, cheated, seat_profile, table_where


def tour(out, scratch):
    os.environ["XDG_CONFIG_HOME"] = os.environ["HOME"] = str(scratch)
    player = Player(scratch / "first")

    def shot(name):
        player.screenshot().save(out / f"{name}.png")

    def arrive(table, side, data=None):
        home = scratch / f"{side}-{table.game.id[:8]}-{len(table.game.turns)}"
        player.app.profile = seat_profile(home, table, side) if side else Profile(home)
        (scratch / "turn.json").write_bytes(data or table.file())
        player.open(scratch / "turn.json")

    shot("01-welcome")
    player.type("The Warlock")
    player.click("Continue")
    shot("02-home-empty")
    player.click("New game")
    shot("03-new-game")
    player.click("More")
    shot("04-house-rules")
    player.click("Done", "Play Evil", "Maps")
    shot("05-maps")
    player.click("Done", "Monster")
    floor = next(iter(player.screen.board.scene.levels)).rows
    for square in [f"1{chr(65 + x)}{y + 1}" for y in (2, 3) for x in range(16) if floor[y][x] == "."][:9]:
        player.click_square(square)
    shot("06-setup-faults")
    player.click("Clear", "Fill in the rest")
    shot("07-setup")
    player.click("Sign")
    shot("08-send")
    player.click("Just save it")
    shot("09-saved")
    for entry, name in (("Back up…", "10-backup"), ("Mail account…", "11-account"), ("Settings…", "12-settings")):
        player.menu(entry)
        shot(name)
        player.click("Cancel")
    invitation = Table(1, terms=terms_with(good_points=350, sinkhole_wounds=8))
    invitation.play(**invitation.choice(), comment="Dare you enter?\nBring a friend.", email="warlock@example.org")
    (scratch / "turn.json").write_bytes(invitation.file())
    player.open(scratch / "turn.json")
    shot("13-invitation")
    player.click("Accept")
    shot("14-roster")
    player.click("‹ Home", "Practice")
    shot("15-practice")
    player.click("Play Good", "Take this party")
    shot("16-first-move")
    player.click("‹ Home")
    shot("17-home")

    def crowded(table):
        if table.side == "evil" or table.game.stage != "play":
            return False
        attacks = [it for it in (table.choice()["orders"] or NO_ORDERS).actions if it.attack and len(it.by) > 1]
        return len(table.game.turns) > 8 and attacks

    table = table_where(crowded)
    arrive(table, "good")
    orders = table.choice()["orders"]
    player.give(orders)
    player.click_row(player.screen.orders.tree, next(it for it in orders.actions if it.attack).by[0])
    shot("18-orders")
    player.click("Review and sign")
    shot("19-review")
    player.click("Go back", "Details")
    shot("20-details")
    player.click("Cancel")
    arrive(table.auto(1), "evil")
    shot("21-evil")
    arrive(table_where(lambda table: table.game.position.carrier and table.side == "good"), "good")
    player.click("Rolls")
    shot("22-carrier")
    arrive(table_where(lambda table: table.game.ending), "evil")
    shot("23-closing")
    player.click("Sign", "Just save it")
    shot("24-audit")
    table = Table(3).auto(7)
    arrive(table, None, cheated(table))
    shot("25-illegal")
    arrive(table, None, b"\x89PNG")
    shot("26-wrong-file")
    player.click("OK")
    player.menu("Rules")
    player.root.children["rules"].geometry("+40+40")
    player.root.update()
    player.root.lift = lambda: None
    shot("27-help")
    player.close()


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    screen = ("2560x1440", 192) if "--dense" in sys.argv else ("1280x720", 96)
    with virtual_screen(*screen), tempfile.TemporaryDirectory() as temporary:
        tour(folder, Path(temporary))
