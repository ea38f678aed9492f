"""Citadel by email plays the board game Citadel with signed turns and no server.

The public Python API is `verify` and `__version__`. Every submodule is internal, and may change.
"""

from typing import Any

__all__ = ["__version__", "verify"]
__version__ = "3.0.0"


def verify(data: bytes) -> dict[str, Any]:
    """Replays a turn file, or the email, zip or pasted text that holds one.

    Returns the keys that `citadel-pbem verify --json` prints. Bad input is a verdict, never an exception.
    """
    from .arrival.judge import judge

    return judge(data).report()
