"""A walk through every screen and dialog. The screenshots and the test of whole screens both take it."""

from functools import cache

from citadel_pbem.chain.keys import keys_for
from citadel_pbem.games.practice import with_hero_names
from citadel_pbem.rules.movement import Ground
from citadel_pbem.rules.orders import NO_ORDERS, Action, Move, Orders
from citadel_pbem.rules.terms import PRESETS, changed_terms
from tests.helpers.defective_files import evil_turn, sealed_table, setup_key
from tests.helpers.game_table import Table, seat_profile
from tests.helpers.window_driver import Player

HUNT = PRESETS["Hunt"].terms


def hunt(turns):
    """The same game each time, between the strong players."""
    table = Table(3, HUNT, good="strong", evil="strong").auto(1)
    first = table.choice()
    table.play(**first | {"heroes": with_hero_names(first["heroes"])}, comment="Here we come.")
    return table.auto(turns - 2)


@cache
def cheats():
    """For each family of illegal turn: the game so far, the wronged side, and the file."""
    good_to_move, evil_to_move = hunt(9), hunt(10)
    position = good_to_move.seat().view().position
    hero = position.on_board("good")[0]
    too_far = next(path for path in Ground(position, "good").paths(hero.square, 99).values() if len(path) == 18)
    marker = max(
        at for at in position.found.unopened if at[0] == hero.square[0] and at not in position.layout.floor[hero.square]
    )
    search = Action.against(marker, (hero.id,))
    talisman = [at for at, card in evil_to_move.seat().view().cards.items() if card.kind == "talisman"]
    no_orders = {"orders": NO_ORDERS}
    two_talismans, audit = _two_talismans()
    return {
        "move": (good_to_move, "evil", good_to_move.forged(orders=Orders((), (Move(hero.id, too_far),), ()))),
        "action": (good_to_move, "evil", good_to_move.forged(orders=Orders((), (), (search,)))),
        "waking": (
            evil_to_move,
            "good",
            evil_to_move.forged(no_orders, wake=keys_for(setup_key(evil_to_move), talisman)),
        ),
        "set-up": (two_talismans, "good", audit),
        "dice": (evil_to_move, "good", evil_to_move.forged(no_orders, secret="00" * 32)),
    }


def _two_talismans():
    setup = Table(3, HUNT, good="strong", evil="strong").choice()["setup"]
    talisman = next(card for card in setup.cards.values() if card.kind == "talisman")
    level = next(at[0] for at, card in setup.cards.items() if card == talisman)
    swapped = next(at for at, card in setup.cards.items() if card.points and at[0] == level)
    table = sealed_table(setup._replace(cards=setup.cards | {swapped: talisman}), evil_points=450)
    table.play(**table.choice() | {"orders": Orders(("H1",), (), ())})
    return table, evil_turn(table, resign=True, audit=setup_key(table).hex())


class Tour:
    """`look` is called with the player and a name, at each place that is worth seeing."""

    def __init__(self, scratch, look, text_size=100):
        self.scratch = scratch
        self.player = Player(scratch / "first")
        self.player.app.set_text_size(text_size)
        self.player.settle()
        self.look = lambda name: look(self.player, name)
        self._seats = 0

    def sit(self, table, side):
        self._seats += 1
        self.player.app.profile = seat_profile(self.scratch / f"seat {self._seats}", table, side)
        self.player.open(table.file())

    def starting(self):
        player, look = self.player, self.look
        look("01-welcome")
        player.type("The Warlock")
        player.click("Continue")
        look("02-home-empty")
        player.click("New game")
        look("03-new-game")
        player.click("Classic", "Change the terms")
        look("04-terms")
        player.click("Done", "Play Evil", "Maps")
        look("05-maps")
        player.click("Done", "Monster")
        floor = player.board.scene.levels[0].rows
        player.click_square(*[f"1{chr(65 + x)}{y + 1}" for y in (2, 3) for x in range(16) if floor[y][x] == "."][:9])
        look("06-setup-faults")
        player.click("Clear", "Fill in the rest")
        look("07-setup")
        player.click("Review and sign")
        look("07-setup-review")
        player.click("Sign")
        look("08-first-sending")
        player.click("Not now")
        look("09-unsent")
        player.click("Send it")
        player.send("Yahoo", "kim@example.org")
        look("10-copied")
        for entry, name in (("Back up…", "11-backup"), ("Mail account…", "12-account"), ("Settings…", "13-settings")):
            player.menu(entry)
            look(name)
            player.click("Cancel")

    def invited(self):
        player, look = self.player, self.look
        invitation = Table(1, changed_terms(HUNT, hero_move=20))
        invitation.play(**invitation.choice(), comment="Dare you enter?\nBring a friend.", email="warlock@example.org")
        self.player.open(invitation.file())
        look("14-invitation")
        player.click("Accept")
        look("15-roster")
        player.click("‹ Home", "Practice")
        look("16-practice")
        player.click("Play Good", "Take this party")
        look("17-first-move")
        player.click("‹ Home")
        player.app.news.add(
            f"Game {invitation.game.id[:8]}: Turn 6 is genuine and legal. Your move.", [("Look at it", list)]
        )
        look("18-home")

    def playing(self):
        player, look = self.player, self.look
        for turns, side in ((9, "good"), (10, "evil")):
            table = hunt(turns)
            self.sit(table, side)
            look(f"20-opened-{side}")
            choice = table.choice()
            player.give(choice["orders"], choice["wake"])
            look(f"21-orders-{side}")
        player.click("Doorways")
        look("22-doorways")
        player.click("News", "Details")
        look("23-details")
        player.click("Cancel", "Review and sign")
        look("24-review")
        player.app.profile.change_settings(send_by="text", backup_offered=True)
        player.click("Sign", "‹ Home", "Open game")
        look("25-waiting")
        self.sit(hunt(5), "good")
        player.click("All together")
        marks = player.board.marks
        player.click_square(next(at for at in marks.targets if at in player.board.scene.faces))
        look("26-group-search")
        self.sit(hunt(9).auto(), "good")
        look("27-end")

    def trouble(self):
        for family, (table, side, data) in cheats().items():
            self.sit(table, side)
            self.player.open(data)
            self.look(f"30-illegal-{family}")
        self.sit(hunt(9), "good")
        self.player.open(hunt(11).file()[:-300])
        self.look("31-damaged")
        self.player.open(b"\x89PNG")
        self.look("32-wrong-file")
        self.player.click("OK")

    def everything(self):
        for part in (self.starting, self.invited, self.playing, self.trouble):
            part()
            self.player.clear_news()
