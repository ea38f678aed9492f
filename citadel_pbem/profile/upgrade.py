"""All that is known of what older releases stored. Every record passes through `upgraded` as it is read."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from ..errors import Refusal
from .computer import hashed, host_name, this_computer
from .disk import names_in, read_if_there
from .state import AFTER_A_RESTORE, Notice, no_reply, notices_lost


def upgraded(path: Path, record: Any) -> Any:
    """The file's JSON in today's shape. `record` is None for a missing file. A damaged one may raise any error."""
    if path.name == "notices.json" and not isinstance(record, list):
        return _one_list_of_notices(path.parent, record or {})
    if not isinstance(record, dict):
        return record
    if record.get("computer") == hashed(host_name()):  # Release 1 went by the name on Windows and macOS.
        record["computer"] = this_computer()
    if path.name == "settings.json" and record.get("send_by") in ("mailto", "file"):
        record["send_by"] = "text"
    if path.name == "state.json" and "sent" in record and not record.get("outgoing"):
        record["outgoing"] = _outgoing_from_counters(path.parent, record)
    is_of_yahoo_japan = path.name == "account.json" and record["address"].lower().endswith("@yahoo.co.jp")
    if is_of_yahoo_japan and record["imap"]["host"] == "imap.mail.yahoo.com":  # Release 1 took them for one company.
        record["imap"] = {"host": "imap.mail.yahoo.co.jp", "port": 993}
        record["smtp"] = {"host": "smtp.mail.yahoo.co.jp", "port": 465}
    return record


def _outgoing_from_counters(folder: Path, state: dict[str, Any]) -> dict[str, Any]:
    """Release 1 stored the numbers of the newest turns that were sent and handed over."""
    last_signed = 0
    with suppress(ValueError, LookupError, TypeError):
        last_signed = json.loads(read_if_there(folder / "signed.json") or b"")["turn"]["turn"]["number"]
    turn = max(state["sent"], state.get("handed_over", 0), last_signed)
    emails = state.get("reminders", 0) + 1
    error = state.get("send_error", "")
    if turn and state["sent"] == turn:
        return {"turn": turn, "delivery": "sent", "emails": emails, "superseded": emails - 1}
    if turn and state.get("handed_over") == turn and error:
        return {"turn": turn, "delivery": "bounced", "reason": error, "emails": emails, "superseded": emails}
    if turn and state.get("handed_over") == turn:
        return {"turn": turn, "delivery": "handed-over", "emails": 1}
    return {"turn": turn, "delivery": "failed" if error else "unsent", "reason": error}


def has_scattered_notices(home: Path) -> bool:
    """Whether `upgraded` gathers them from other files. They must then be stored before any of those can change."""
    return not (read_if_there(home / "notices.json") or b"").startswith(b"[")


def _one_list_of_notices(home: Path, old: dict[str, Any]) -> list[Notice]:
    """Release 2 kept a game's notices in its state, at first as bare warnings, and the others under several keys."""
    notices: list[dict[str, Any]] = []
    if old.get("restored"):
        notices.append({"kind": "restored", "text": f"A backup does not hold your games. {AFTER_A_RESTORE}"})
    if trouble := old.get("mail_account"):
        text = f"There is trouble with your mail account. {trouble}"
        notices.append({"kind": "mail-account", "text": text, "may_dismiss": not old.get("password_refused")})
    game_ids = names_in(home / "games")
    for stranger in old.get("strangers", ()):
        notice = stranger | stranger["notice"]
        if notice.get("game", "")[:8] not in [game_id[:8] for game_id in game_ids]:  # Else that game has taken it over.
            notices.append(notice)
    upgraded_notices = msgspec.convert(notices, list[Notice])

    for game_id in game_ids:
        try:
            state = json.loads(read_if_there(home / "games" / game_id / "state.json") or b"{}")
            notices = [notice | {"kind": kind} for kind, notice in state.get("notices", {}).items()]
            for text in state.get("untold", ()):
                notices.append({"kind": "illegal-turn" if "is illegal" in text else "fork", "text": text})
            upgraded_notices += msgspec.convert([notice | {"game": game_id} for notice in notices], list[Notice])
            if since := state.get("silence_dismissed"):
                upgraded_notices.append(no_reply(game_id, since, dismissed=True))
        except (Refusal, ValueError, TypeError, AttributeError, RecursionError, msgspec.ValidationError):
            upgraded_notices.append(notices_lost(game_id))  # The trouble is told when the game is loaded.
    return upgraded_notices
