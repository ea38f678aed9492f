"""Email addresses. One that passes is a single recipient, and safe in a header or a link."""

import re
from functools import lru_cache
from urllib.parse import unquote

from ..errors import Refusal
from ..rules.words import quoted

# Not the two joiners, which can be a part of a domain.
_INVISIBLE = re.compile("[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_WRAPPED = re.compile(
    r"(?i)(?:(?:to|from|e-?mail): *)?"  # a label
    r"""(?:["'“‘„«(](?P<enclosed>.*)["'”’“»)]"""  # quotation marks or brackets around it all,
    r"|(?P<bare>.*?)(?: +\([^()@]*\))?)"  # or else perhaps a remark in brackets after it
    r"[ ,;.]*"
)
_NAMED = re.compile(r"(?P<name>.*?) *(?:<(?P<angled>[^<>]*)>|\[(?P<square>[^][]*)\]|\((?P<round>[^()]*)\))")


@lru_cache
def usable_address(text: str) -> str:
    """The address with its domain in ASCII, or "" if the text is not exactly one address."""
    import email_validator

    email_validator.SPECIAL_USE_DOMAIN_NAMES.clear()  # A server of one's own may deliver to localhost.
    try:
        address = email_validator.validate_email(
            text.strip(), allow_smtputf8=False, check_deliverability=False, globally_deliverable=False
        )
    except email_validator.EmailNotValidError:
        return ""
    if re.search("[!%?|]", address.local_part):  # They could route it elsewhere, or start an encoded word.
        return ""
    return text.strip() if text.isascii() else address.ascii_email or ""  # An address in ASCII stays as it was typed.


def checked_address(text: str) -> str:
    """The one address in what the player typed or pasted, or "" if that is empty."""
    text = _INVISIBLE.sub("", text).replace("\xa0", " ").strip()
    address = _address_in(text) if 0 < len(text) <= 600 else ""
    if text and not address:
        raise Refusal("bad-address", f"{quoted(text[:80])} is not one email address. Write it like kim@example.org.")
    return address


def full_address(text: str) -> str:
    """In a form, a domain with no dot is a slip. A script may mean it, as in kim@localhost."""
    address = checked_address(text)
    if address and "." not in address.partition("@")[2]:
        raise Refusal("bad-address", f"{quoted(address)} seems to lack its ending, such as .com. Check it.")
    return address


def _address_in(text: str) -> str:
    """Takes off the quotation marks, name and link that were copied with it, few of which are in a header's form."""
    wrapped = _WRAPPED.fullmatch(text.strip(" "))
    if not wrapped:
        return ""
    text = wrapped["enclosed"] or wrapped["bare"] or ""
    if named := _NAMED.fullmatch(text):
        address = _address_in(named["angled"] or named["square"] or named["round"] or "")
        name_is_another = "@" in named["name"] and _address_in(named["name"]).lower() != address.lower()
        return "" if name_is_another else address
    if text.lower().startswith("mailto:"):
        text = unquote(text[len("mailto:") :].partition("?")[0])
    return usable_address(text)
