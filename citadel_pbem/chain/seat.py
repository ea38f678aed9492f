"""A seat is one player's place in a game: what they may see, and the turn that they would sign next."""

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
from .keys import PlayerSecret, commit_to
from .sealing import keys_for, open_all, seal, squares_to_reveal
from .turns import Citadel, Player, Reveal, SignedTurn, Turn

# What a player's next turn is for.
# "reply" is Evil's turn with no face-up minion in a game without waking. With waking, whether Evil has a choice
# depends on unopened cards, so it must not show. "closing" is any turn after the game is decided.
Due = Literal["setup", "roster", "orders", "reply", "closing"]


class Decision(NamedTuple):
    """A `Decision` is what a player puts into a turn. The rest follows from the game and their secret."""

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
    """A `Seat` joins a game to one side and that player's secret."""

    def __init__(self, game: Game, side: Side, secret: PlayerSecret) -> None:
        self.game = game
        self.side = side
        self._secret = secret

    def view(self) -> View:
        """Returns all that this player may know of the game.

        Evil sees every card. The player to move holds the missing dice secret, so they see the last actions resolved.
        """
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
        """Returns what this player's next turn is for, or None if it is not their move."""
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
        """Builds this player's next turn from their decision, and signs it. `Game.add` has yet to check the turn.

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
            citadel=self._sealed_citadel(decision, salt),
            heroes=UNSET if decision.heroes is None else tuple(decision.heroes),
            wake=self._keys_to_wake(decision, salt),
            orders=decision.orders or UNSET,
            resign=decision.resign or UNSET,
        )
        if self.side == "evil" and game.position:
            turn = self._with_evils_answer(turn, salt)
        return self._sign(turn)

    def _sealed_citadel(self, decision: Decision, salt: str) -> Citadel | UnsetType:
        """Checks the decision's set-up, if it has one, and returns it with every card sealed."""
        if not decision.setup:
            return UNSET
        if self.side == "good" or self.game.citadel:
            raise Illegal("unexpected-citadel", "A set-up belongs only in Evil's first turn.")
        check_setup(decision.setup, decision.terms or self.game.terms)
        return seal(decision.setup, self._secret.setup_key(salt))

    def _keys_to_wake(self, decision: Decision, salt: str) -> tuple[Reveal, ...] | UnsetType:
        """Returns the card keys of the minions that the decision wakes, if it wakes any."""
        if not decision.wake:
            return UNSET
        if not self.game.terms.wakes:
            raise Illegal("unexpected-wake", "This game's terms do not let Evil wake a minion.")
        return keys_for(self._secret.setup_key(salt), decision.wake)

    def _with_evils_answer(self, turn: Turn, salt: str) -> Turn:
        """Returns Evil's turn of play with the parts that Evil does not choose.

        Those are the keys for Good's searches, the audit once the game is decided, and empty orders where the turn
        needs orders and Evil may have none to give.
        """
        assert self.game.position
        setup_key = self._secret.setup_key(salt)
        due = self.due()
        reveals = keys_for(setup_key, squares_to_reveal(self.game.position, self._evils_cards))
        if reveals:
            turn = replace(turn, reveals=reveals)
        if due == "closing" or turn.resign:
            return replace(turn, audit=setup_key.hex())
        if due == "reply" or turn.wake:
            return replace(turn, orders=turn.orders or NO_ORDERS)
        return turn

    def _sign(self, turn: Turn) -> SignedTurn:
        """Signs the turn as a reader would decode it. Only decoding checks the form of each value."""
        try:
            decoded = msgspec.json.decode(msgspec.json.encode(turn), type=Turn)
            return self._secret.sign(decoded)
        except (ValueError, msgspec.DecodeError) as error:
            raise Refusal("wrong-form", f"This turn cannot be written: {form_fault(str(error))}.") from None

    @cached_property
    def _evils_cards(self) -> Cards:
        """Returns every card of the citadel. Only Evil's secret opens them."""
        assert self.game.citadel
        return open_all(self.game.citadel, self._secret.setup_key(self.game.players["evil"].salt))

    def _promised_dice_secret(self) -> bytes:
        """Returns the dice secret that this player's last turn promised."""
        own_last_turn = self.game.turns[-2].turn
        return self._secret.dice_secret(self.game.players[self.side].salt, own_last_turn.previous or "")
