"""Internal. The ways in which the program says no."""


class Refusal(Exception):
    """A stable code for programs, and a sentence for players. Raised as it is for wrong use."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class Caution(Refusal):
    """Signing stops here until the player has confirmed this code."""


class Illegal(Refusal):
    """It can be read, and it breaks a rule."""


class Damaged(Refusal):
    """It cannot be read, or is not what was signed. Nobody is to blame."""

    def __init__(self, code: str, message: str, turn: int | None = None) -> None:
        super().__init__(code, message)
        self.turn = turn


class Unjoined(Damaged):
    """A short turn that does not follow on from the reader's copy, so that it cannot be replayed."""

    def __init__(self, code: str, message: str, game_id: str, number: int, needs: int, is_forged: bool) -> None:
        super().__init__(code, message)
        self.game_id = game_id
        self.number = number
        self.needs = needs  # the number of the turn that is missing, or is another
        self.is_forged = is_forged  # The copy has its side's key, and that has not signed it.


class Newer(Refusal):
    """A later version of the program wrote it."""

    def __init__(self, what: str) -> None:
        super().__init__(
            "newer-version",
            f"{what} was made by a newer version of Citadel by email. Update the program, and try again.",
        )
