"""The sizes of text that the screen has room for."""

from .placing import free_room
from .theme import TEXT_SIZES, USUAL_SIZE, Theme

_LEAST_ROOM = (820, 520)  # at the usual size. With less, a game's buttons would not all fit.


def sizes_that_fit(theme: Theme) -> list[int]:
    """The usual size and the smaller ones are always among them."""
    *_, across, down = free_room(theme.root)
    largest = USUAL_SIZE * min(across / _LEAST_ROOM[0], down / _LEAST_ROOM[1]) / theme.density
    return [size for size in TEXT_SIZES if size <= max(largest, USUAL_SIZE)]


def nearest_size(theme: Theme, wanted: int) -> int:
    """A size that was chosen on a larger screen gives way, and is still remembered for that one."""
    return min(sizes_that_fit(theme), key=lambda size: abs(size - wanted))
