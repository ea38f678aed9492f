"""This module explains why a server's certificate was refused, and what the player can do about it."""

import ssl

# OpenSSL's verify codes, X509_V_ERR_* in x509_vfy.h. Python gives them no names.
_NOT_YET_VALID = 9
_EXPIRED = 10
_WRONG_NAME = {62, 64}  # a host name, an IP address
_UNKNOWN_AUTHORITY = {2, 18, 19, 20, 21}  # The issuer is not found, or the chain is signed only by itself.
# Breaches of RFC 5280 that count only under VERIFY_X509_STRICT, the default from Python 3.13. Among them are a
# missing authority key identifier (85) and basic constraints that are not critical (89). 79 and 94 count without it.
_BADLY_MADE = {78, *range(80, 94)}

_SCANNER_OFF = "If you have a virus scanner, turn off its checking of encrypted mail (SSL), and leave the rest on."


def why_untrusted(error: ssl.SSLCertVerificationError) -> str:
    """Returns sentences that say why the certificate was refused, and what to do.

    A virus scanner or a network is only named as likely, since the verify code does not say who it was.
    """
    code = error.verify_code
    if code in _WRONG_NAME:
        return (
            "It is for a server of another name. Check the server's name against your provider's help pages. "
            "If the name is right, try another network."
        )
    if code == _EXPIRED:
        return (
            "By this computer's clock, it has run out. Check the computer's date. "
            "If the date is right, your provider probably has to renew it, so try later."
        )
    if code == _NOT_YET_VALID:
        return "By this computer's clock, it is not valid yet. Check the computer's date and time, which may be behind."
    if code in _UNKNOWN_AUTHORITY:
        return (
            "It comes from an authority that this program does not know. A virus scanner or a company's network may "
            f"have put it in place of the real one, and so may someone who is listening in. {_SCANNER_OFF} "
            "Otherwise try another network, or ask your provider."
        )
    if code in _BADLY_MADE:
        return (
            "It breaks the rules for how certificates are made. Virus scanners such as Norton and Avast put such "
            f"certificates in place of the real one, as do some company networks. {_SCANNER_OFF} "
            "Otherwise try another network, or ask your provider."
        )
    return "Try another network. If it is the same there, tell your provider."
