"""From whatever arrived to one verdict. The window and every command read through here."""

from ..chain.game import Game
from ..chain.turns import MAX_ARRIVAL, MAX_BYTES
from ..chain.verdict import Verdict, check
from ..rules.refusal import Damaged

_MOST_REPLAYS = 8


def judge(data: bytes) -> Verdict:
    return judge_arrival(data)[0]


def judge_arrival(data: bytes) -> tuple[Verdict, str]:
    """The verdict on the newest turn in it, and its Message-ID if it is an email."""
    if len(data) > MAX_ARRIVAL:
        return _no_turn(Damaged("too-large", "This is larger than 50 MiB. Save the turn by itself, and open that.")), ""
    # A turn file as it was sent needs no searching, nor the time to import the code that searches.
    direct = check(data) if data[:4].lstrip(b"\xef\xbb\xbf").startswith(b"{") else None
    if direct and (direct.kind != "damaged" or direct.turn or direct.code == "too-large"):
        return direct, ""

    from .strangers import stranger
    from .unpack import Search

    try:
        search = Search(data)
    except Damaged as too_much:
        return _no_turn(too_much), ""
    if not search.finds:
        return _no_turn(stranger(search.strangers)), ""
    attached = {find.game for find in search.finds if find.attached and find.game}
    if len(attached) > 1:
        message = f"This holds turns of {len(attached)} games. Save each by itself, and open them one by one."
        return _no_turn(Damaged("several-games", message)), ""

    # An older turn, quoted below a damaged new one, must not pass for the news.
    game = attached.pop() if attached else search.finds[0].game
    # A broken paste does not say which game it is from, so it cannot outweigh an attachment.
    by_attachment = any(find.attached and find.game for find in search.finds)
    finds = [
        find
        for find in search.finds
        if game in (None, find.game) or (find.game is None and (find.attached or not by_attachment))
    ]
    newest = max(find.turns for find in finds)
    readings = dict.fromkeys(
        reading
        for find in finds
        if find.turns == newest
        for reading in ([find.readings] if isinstance(find.readings, Damaged) else find.readings)
    )
    verdicts: list[Verdict] = []
    replayed = 0
    for reading in list(readings)[:_MOST_REPLAYS]:
        if isinstance(reading, Damaged):
            verdicts.append(_no_turn(reading))
        else:
            verdicts.append(direct if direct and reading is data else check(reading))
        replayed += len(verdicts[-1].data)
        if verdicts[-1].kind == "valid" or replayed > MAX_BYTES // 2:
            break
    return min(verdicts, key=lambda it: ("valid", "illegal", "newer", "damaged").index(it.kind)), search.message_id


def _no_turn(damage: Damaged) -> Verdict:
    """These messages say for themselves what to do."""
    return Verdict("damaged", damage.message, Game(), damage.code)
