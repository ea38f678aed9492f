"""A picture of every screen, and of every turn of one game: python -m tests.measure.screenshots FOLDER [--dense]"""

import os
import sys
import tempfile
from pathlib import Path

from citadel_pbem.play.roster_draft import named
from citadel_pbem.profile.home import Profile
from citadel_pbem.rules.presets import PRESETS
from citadel_pbem.rules.terms import changed_terms
from tests.screens import Player, virtual_screen
from tests.table import Table, cheated, seat_profile


class Tour:
    def __init__(self, out, scratch):
        os.environ["XDG_CONFIG_HOME"] = os.environ["HOME"] = str(scratch)
        self.out, self.scratch, self.player = out, scratch, Player(scratch / "first")

    def shot(self, name):
        self.player.screenshot().save(self.out / f"{name}.png")

    def open(self, data):
        (self.scratch / "turn.json").write_bytes(data)
        self.player.open(self.scratch / "turn.json")

    def sit(self, table, side):
        self.player.app.profile = seat_profile(self.scratch / f"{side}-{len(table.game.turns)}", table, side)
        self.open(table.file())

    def starting(self):
        player, shot = self.player, self.shot
        shot("01-welcome")
        player.type("The Warlock")
        player.click("Continue")
        shot("02-home-empty")
        player.click("New game")
        shot("03-new-game")
        player.click("Classic", "Change the terms")
        shot("04-house-rules")
        player.click("Done", "Play Evil", "Maps")
        shot("05-maps")
        player.click("Done", "Monster")
        floor = player.screen.board.scene.levels[0].rows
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
        invitation = Table(1, changed_terms(PRESETS["Hunt"].terms, hero_move=20))
        invitation.play(**invitation.choice(), comment="Dare you enter?\nBring a friend.", email="warlock@example.org")
        self.open(invitation.file())
        shot("13-invitation")
        player.click("Accept")
        shot("14-roster")
        player.click("‹ Home", "Practice")
        shot("15-practice")
        player.click("Play Good", "Take this party")
        shot("16-first-move")
        player.click("Suggest orders", "Review and sign")
        shot("17-review")
        player.click("Go back", "‹ Home")
        player.app.announce("“Dawn Company”: Turn 6 is genuine and legal. Your move.", [("Look at it", list)], "game")
        shot("18-home")
        player.app.news.drop("game")

    def whole_game(self):
        player, table = self.player, Table(3, PRESETS["Hunt"].terms, good="strong", evil="strong").auto(1)
        first = table.choice()
        table.play(**first | {"heroes": named(first["heroes"])}, comment="Here we come.")
        while not table.game.audit:
            self.sit(table, table.side)
            choice = table.choice()
            if player.screen.orders and choice["orders"]:
                player.give(choice["orders"], choice["wake"])
            self.shot(f"game-{len(table.game.turns):02}-{table.side}")
            if len(table.game.turns) in (9, 10):
                self.other_views(table.side)
            table.play(**choice, comment="Is that all you have?" * (len(table.game.turns) % 7 == 0))
        self.sit(table, "good")
        self.shot("game-end")

    def other_views(self, side):
        player = self.player
        player.click("Doorways")
        self.shot(f"20-doorways-{side}")
        player.click("News", "Details")
        self.shot("21-details")
        player.click("Cancel")
        size = player.root.geometry()
        player.root.geometry("{}x{}".format(*player.root.minsize()))
        self.shot(f"22-smallest-{side}")
        player.root.geometry(size)
        player.settle()
        player.click("Review and sign", "Sign", "Copy as text")
        self.shot("23-copied")

    def trouble(self):
        self.player.app.profile = Profile(self.scratch / "stranger")
        self.open(cheated(Table(3).auto(7)))
        self.shot("24-illegal")
        self.open(b"\x89PNG")
        self.shot("25-wrong-file")
        self.player.click("OK")
        self.player.menu("Rules")
        self.player.root.lift = lambda: None
        self.shot("26-help")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    screen = ("2560x1440", 192) if "--dense" in sys.argv else ("1280x720", 96)
    with virtual_screen(*screen), tempfile.TemporaryDirectory() as temporary:
        tour = Tour(folder, Path(temporary))
        tour.starting()
        tour.whole_game()
        tour.trouble()
        tour.player.close()
