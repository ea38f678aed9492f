"""Internal. The ways in which the program says no."""


class Refusal(Exception):
    """It has a stable code for programs, and a sentence for players. Wrong use raises this class itself."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class Caution(Refusal):
    """It stops signing until the player has confirmed its code."""


class Illegal(Refusal):
    """Something can be read, and breaks a rule."""


class Damaged(Refusal):
    """A file cannot be read, or is not what was signed. Nobody is to blame."""

    def __init__(self, code: str, message: str, turn: int | None = None) -> None:
        super().__init__(code, message)
        self.turn = turn  # the number of the damaged turn, if that is known


class Unjoined(Damaged):
    """A short turn does not follow on from the reader's copy, so it cannot be replayed."""

    def __init__(self, code: str, message: str, game_id: str, number: int, is_forged: bool, turn_hash: str) -> None:
        super().__init__(code, message)
        self.game_id = game_id
        self.number = number  # of the short turn
        self.is_forged = is_forged  # The copy has a key for the turn's side, and that key did not sign the turn.
        self.turn_hash = turn_hash


class Newer(Refusal):
    """A later version of the program wrote the file. `what` is the subject of the message."""

    def __init__(self, what: str) -> None:
        super().__init__(
            "newer-version",
            f"{what} was made by a newer version of Citadel by email. Update the program, and try again.",
        )
