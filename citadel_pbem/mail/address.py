"""This module checks email addresses. One that passes is a single recipient, and safe in a header or a link."""

import re
from urllib.parse import unquote

import idna

from ..errors import Refusal
from ..rules.words import quoted

_LONGEST_ADDRESS = 254
_LONGEST_PASTE = 600  # an address with its name and link

_WORD = r"[A-Za-z0-9#$&'*+/^_`{}~=-]+"
_ADDRESS = re.compile(rf"{_WORD}(\.{_WORD})*@[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*")
# Not the two joiners, which can be a part of a domain.
_INVISIBLE = re.compile("[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_WRAPPED = re.compile(
    r"(?i)(?:(?:to|from|e-?mail): *)?"  # a label
    r"""(?:["'“‘„«(](?P<enclosed>.*)["'”’“»)]"""  # quotation marks or brackets around it all,
    r"|(?P<bare>.*?)(?: +\([^()@]*\))?)"  # or else perhaps a remark in brackets after it
    r"[ ,;.]*"
)
_NAMED = re.compile(r"(?P<name>.*?) *(?:<(?P<angled>[^<>]*)>|\[(?P<square>[^][]*)\]|\((?P<round>[^()]*)\))")


def usable_address(text: str) -> str:
    """Returns the address with its domain in ASCII, or "" if the text is not exactly one address."""
    local_part, _, domain = text.strip().rpartition("@")
    if not domain.isascii():
        try:
            # Python's own "idna" codec follows the old standard, which turns straße into strasse: another domain.
            domain = idna.encode(domain, uts46=True).decode()
        except UnicodeError:
            return ""
    address = f"{local_part}@{domain}"
    return address if len(address) <= _LONGEST_ADDRESS and _ADDRESS.fullmatch(address) else ""


def checked_address(text: str) -> str:
    """Returns the one address in what the player typed or pasted, or "" if that is empty.

    Raises `Refusal` if the text holds anything but one address.
    """
    text = _INVISIBLE.sub("", text).replace("\xa0", " ").strip()
    address = _address_in(text) if len(text) <= _LONGEST_PASTE else ""
    if text and not address:
        raise Refusal("bad-address", f"{quoted(text[:80])} is not one email address. Write it like kim@example.org.")
    return address


def full_address(text: str) -> str:
    """Returns the same as `checked_address`, but also refuses a domain that has no dot.

    In a form, such a domain is a slip. A script may mean it, as in kim@localhost.
    """
    address = checked_address(text)
    if address and "." not in address.partition("@")[2]:
        raise Refusal("bad-address", f"{quoted(address)} seems to lack its ending, such as .com. Check it.")
    return address


def _address_in(text: str) -> str:
    """Returns the address without the quotation marks, name and link that were copied with it, or "" if it has none."""
    wrapped = _WRAPPED.fullmatch(text.strip(" "))
    if not wrapped:
        return ""
    text = wrapped["enclosed"] or wrapped["bare"] or ""
    if named := _NAMED.fullmatch(text):
        in_brackets = named["angled"] or named["square"] or named["round"] or ""
        return _address_after_name(named["name"], in_brackets)
    if text.lower().startswith("mailto:"):
        recipient = text[len("mailto:") :].partition("?")[0]
        text = unquote(recipient)
    return usable_address(text)


def _address_after_name(name: str, in_brackets: str) -> str:
    """Returns the address in the brackets, or "" if the name is another address, so that either may be meant."""
    address = _address_in(in_brackets)
    if "@" in name and _address_in(name).lower() != address.lower():
        return ""
    return address
