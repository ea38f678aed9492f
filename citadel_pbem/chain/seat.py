"""One player's place in a game: what they may see, and the turn that they would sign next."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

import msgspec
from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from ..errors import Illegal, Refusal
from ..rules.cards import Cards
from ..rules.orders import NO_ORDERS, Orders
from ..rules.position import View
from ..rules.setup import Setup, check_setup
from ..rules.terms import Terms
from ..rules.units import Hero
from ..rules.values import Side
from .form import form_fault
from .game import Game
from .keys import PlayerSecret, commit_to, keys_for, open_all, seal, squares_to_reveal
from .turns import Player, SignedTurn, Turn

# What a player's next turn is for.
# "reply" is Evil's turn with no face-up minion in a game without waking. With waking, whether Evil has a choice
# depends on unopened cards, so it must not show. "closing" is any turn after the game is decided.
Due = Literal["setup", "roster", "orders", "reply", "closing"]


class Decision(NamedTuple):
    """What a player puts into a turn. The rest follows from the game and their secret."""

    terms: Terms | None = None
    setup: Setup | None = None
    heroes: Sequence[Hero] | None = None
    orders: Orders | None = None
    resign: bool = False
    comment: str = ""
    name: str = ""
    email: str = ""
    wake: Sequence[str] = ()  # squares, in the order of waking


class Seat:
    def __init__(self, game: Game, side: Side, secret: PlayerSecret) -> None:
        self.game = game
        self.side = side
        self._secret = secret

    def view(self) -> View:
        """Evil sees every card. The player to move has the missing dice secret, and so sees the outcome."""
        game = self.game
        view = game.public_view()
        if self.side == "evil" and game.citadel:
            view = view._replace(cards=self._evils_cards)
        if game.stage == "play" and game.to_move == self.side:
            assert game.position
            revealed = {square: view.cards[square] for square in squares_to_reveal(game.position, view.cards)}
            last_chapter = game.resolved_last_chapter(self._promised_dice_secret(), revealed)
            view = view._replace(chapters=[*view.chapters[:-1], last_chapter])
        return view

    def due(self) -> Due | None:
        """None if it is not this player's move."""
        if self.game.to_move != self.side:
            return None
        stage = self.game.stage
        if stage == "setup" or stage == "roster":
            return stage
        position = self.view().position
        assert position
        if position.ending:
            return "closing"
        if self.side == "good" or position.terms.wakes or position.on_board("evil"):
            return "orders"
        return "reply"

    def next_turn(self, decision: Decision, time: str, fresh_salt: bytes) -> SignedTurn:
        """Build this player's next turn, and sign it. `Game.add` has yet to check the turn.

        Only a side's first turn uses `fresh_salt`. Raises Illegal for a set-up that is illegal or out of place, and
        for waking in a game without it. Raises Refusal for a value that a turn file cannot hold.
        """
        game = self.game
        number = len(game.turns) + 1
        previous_hash = game.hashes[-1] if game.hashes else ""

        # A side's first turn introduces the player. Each later one shows the dice secret that the last one promised.
        player: Player | UnsetType = UNSET
        dice_secret: str | UnsetType = UNSET
        if number <= 2:
            salt = fresh_salt.hex()
            player = Player(decision.name, self._secret.key, salt, decision.email or UNSET)
        else:
            salt = game.players[self.side].salt
            dice_secret = self._promised_dice_secret().hex()

        turn = Turn(
            number=number,
            side=self.side,
            time=time,
            commit=commit_to(self._secret.dice_secret(salt, previous_hash)),
            comment=decision.comment or UNSET,
            previous=previous_hash or UNSET,
            secret=dice_secret,
            terms=decision.terms or UNSET,
            player=player,
            heroes=UNSET if decision.heroes is None else tuple(decision.heroes),
            orders=decision.orders or UNSET,
            resign=decision.resign or UNSET,
        )
        return self._sign(self._with_cards(turn, decision, self._secret.setup_key(salt)))

    def _with_cards(self, turn: Turn, decision: Decision, setup_key: bytes) -> Turn:
        """Add what needs the key to Evil's cards: the sealed citadel, the waking, the reveals and the audit."""
        game = self.game
        if decision.setup:
            if self.side == "good" or game.citadel:
                raise Illegal("unexpected-citadel", "A set-up belongs only in Evil's first turn.")
            check_setup(decision.setup, decision.terms or game.terms)
            turn = replace(turn, citadel=seal(decision.setup, setup_key))
        if decision.wake:
            if not game.terms.wakes:
                raise Illegal("unexpected-wake", "This game's terms do not let Evil wake a minion.")
            turn = replace(turn, wake=keys_for(setup_key, decision.wake))
        if self.side == "good" or not game.position:
            return turn

        due = self.due()
        if reveals := keys_for(setup_key, squares_to_reveal(game.position, self._evils_cards)):
            turn = replace(turn, reveals=reveals)
        if due == "closing" or turn.resign:
            return replace(turn, audit=setup_key.hex())
        if due == "reply" or turn.wake:  # The turn needs orders, and Evil may have none to give.
            return replace(turn, orders=turn.orders or NO_ORDERS)
        return turn

    def _sign(self, turn: Turn) -> SignedTurn:
        """Sign the turn as a reader would decode it. Only decoding checks the form of each value."""
        try:
            decoded = msgspec.json.decode(msgspec.json.encode(turn), type=Turn)
            return self._secret.sign(decoded)
        except (ValueError, msgspec.DecodeError) as error:
            raise Refusal("wrong-form", f"This turn cannot be written: {form_fault(str(error))}.") from None

    @cached_property
    def _evils_cards(self) -> Cards:
        assert self.game.citadel
        return open_all(self.game.citadel, self._secret.setup_key(self.game.players["evil"].salt))

    def _promised_dice_secret(self) -> bytes:
        own_last_turn = self.game.turns[-2].turn
        return self._secret.dice_secret(self.game.players[self.side].salt, own_last_turn.previous or "")
