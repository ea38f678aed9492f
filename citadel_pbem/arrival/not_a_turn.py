"""This module recognises files that hold no turn, and says what to do instead."""

from ..errors import Damaged

_ASK = "Look for the attachment whose name ends in .json, or ask for the turn as text to paste."

# The message for each code. The most telling come first: an email with a winmail.dat and a logo is about the first.
NOT_A_TURN = {
    "encrypted": "This email is encrypted, or sealed with S/MIME, so only your mail program can read it. "
    "Open it there, and save the attachment whose name ends in .json, or copy the text.",
    "winmail": "This is Outlook's winmail.dat, and no turn can be read from it. "
    "Ask the sender to send the turn again in a plain-text email, or as text to paste.",
    "outlook-msg": "This is an Outlook .msg file or an old Office document, and no turn can be read from it. "
    "If Outlook shows a turn in it, save the attachment or copy the text there. If not, ask for the turn again.",
    "backup-file": "This is a backup of a player's secret, not a turn. Use Restore for it, and never send it.",
    "setup-file": "This is Evil's secret set-up, not a turn. Load it when you set up, and never send it.",
    "orders-file": "These are orders, not a turn. Use them when you play your own turn.",
    "no-turn-in-email": "This email holds no turn. If your mail shows a file attached to it, save that file, and open "
    "it. If not, the attachment may have been left off. Ask for it again.",
    "no-turn-in-zip": f"This zip file holds no turn. {_ASK}",
    "locked-zip": "This zip file is damaged, or locked, or packed in a rare way. Unpack it, and open the turn.",
    "web-page": "This is a web page, saved in place of the attachment. "
    "Go back to the email, use the attachment's own download button, and open that file.",
    "picture": f"This is a picture, not a turn. {_ASK}",
    "empty-file": "This file is empty. The download may not have finished. Save the attachment again.",
    "not-a-turn-file": f"This is not a Citadel turn. {_ASK}",
}

_FILE_STARTS = {
    "encrypted": (b"\x76\xe8\x04\x60\xc4\x11\xe3\x86",),  # Outlook's protected message
    "locked-zip": (b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"BZh9"),
    "picture": (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"II*\0", b"MM\0*"),
}
_SMIME_ENVELOPE = bytes.fromhex("06092a864886f70d010703")


def code_for_binary_file(data: bytes) -> str | None:
    """Returns the code for a picture, an encrypted message or an archive that cannot be read, or else None."""
    if _SMIME_ENVELOPE in data[:20]:
        return "encrypted"
    for code, starts in _FILE_STARTS.items():
        if data.startswith(starts):
            return code
    return None


def code_for_json_file(data: bytes) -> str | None:
    """Returns the code for a backup, a set-up or orders, or None if the JSON is none of them."""
    if b'"citadel-pbem-backup"' in data[:4000] and b'"signature"' not in data:
        return "backup-file"
    if b'"format"' in data or b'"signature"' in data:
        return None
    if b'"levels"' in data:
        return "setup-file"
    if any(key in data for key in (b'"moves"', b'"enter"', b'"actions"')):
        return "orders-file"
    return None


def not_a_turn(codes: set[str]) -> Damaged:
    """Returns the refusal for the most telling of these codes, or a general one if there are none."""
    for code, message in NOT_A_TURN.items():
        if code in codes:
            return Damaged(code, message)
    return Damaged("not-a-turn-file", NOT_A_TURN["not-a-turn-file"])
