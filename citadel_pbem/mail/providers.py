"""The large mail providers, by exact domain: a name that looks alike may be another company's."""

from typing import Annotated, Literal, NamedTuple

import msgspec


class Server(msgspec.Struct, frozen=True):
    host: str
    port: Annotated[int, msgspec.Meta(ge=1, le=65535)]
    security: Literal["tls", "starttls"] = "tls"  # There is no way to say "none".

    def __str__(self) -> str:
        return f"{self.host}:{self.port}:{self.security}"


class Provider(NamedTuple):
    domains: list[str]
    smtp: Server | None  # Both are None if it takes no sign-in by password.
    imap: Server | None
    advice: str
    restricts_access: bool = False  # It may refuse even the right password, until the advice is followed.


def _domains(name: str, endings: str) -> list[str]:
    return [f"{name}.{ending}" for ending in endings.split()]


def _provider(domains: list[str], smtp_host: str, imap_host: str, advice: str) -> Provider:
    return Provider(domains, Server(smtp_host, 465), Server(imap_host, 993), advice)


def _restricting(domains: list[str], smtp_host: str, imap_host: str, advice: str) -> Provider:
    return _provider(domains, smtp_host, imap_host, advice)._replace(restricts_access=True)


_ALLOW_IMAP = "First allow IMAP in the settings of your webmail. With two-step sign-in, make an app password too."
_PAID_IMAP = f"{_ALLOW_IMAP} IMAP may need a paid plan. Without one, you can still send turns with your webmail."
_USUAL_PASSWORD = "Use your mail password, or an app password if your account has them."

PROVIDERS = {
    "Gmail": _provider(
        ["gmail.com", "googlemail.com"],
        "smtp.gmail.com",
        "imap.gmail.com",
        "Turn on 2-Step Verification, then make an app password at myaccount.google.com/apppasswords.",
    ),
    "iCloud": Provider(
        ["icloud.com", "me.com", "mac.com"],
        Server("smtp.mail.me.com", 587, "starttls"),
        Server("imap.mail.me.com", 993),
        "Make an app-specific password in your Apple account, under Sign-In and Security.",
    ),
    "Yahoo": _provider(
        [
            *_domains("yahoo", "com ca de es fr it se co.in co.nz co.uk com.ar com.au com.br com.mx"),
            *_domains("yahoo", "gr ie in co.id co.th com.hk com.my com.ph com.sg com.tw com.vn"),
            "ymail.com",
            "myyahoo.com",
            "rocketmail.com",
        ],
        "smtp.mail.yahoo.com",
        "imap.mail.yahoo.com",
        "Make an app password on Yahoo's account security page.",
    ),
    "Yahoo Japan": _restricting(["yahoo.co.jp"], "smtp.mail.yahoo.co.jp", "imap.mail.yahoo.co.jp", _ALLOW_IMAP),
    "AOL": _provider(
        [*_domains("aol", "com de es fr it se co.nz co.uk com.ar com.au com.br com.mx"), "aim.com", "verizon.net"],
        "smtp.aol.com",
        "imap.aol.com",
        "Make an app password on AOL's account security page.",
    ),
    "Fastmail": _restricting(
        _domains("fastmail", "com cn de es fm fr im in jp mx net nl org se to tw uk us co.uk com.au"),
        "smtp.fastmail.com",
        "imap.fastmail.com",
        "Make an app password with mail access in Fastmail's settings, under Privacy & Security. "
        "Its Basic plan has no IMAP, so with that, send turns with your webmail.",
    ),
    "GMX": _restricting(_domains("gmx", "net de at ch eu biz org info"), "mail.gmx.net", "imap.gmx.net", _ALLOW_IMAP),
    "GMX.com": _restricting(
        _domains("gmx", "com ca es fr ie it pt se us co.uk"), "mail.gmx.com", "imap.gmx.com", _ALLOW_IMAP
    ),
    "web.de": _restricting(["web.de"], "smtp.web.de", "imap.web.de", _ALLOW_IMAP),
    "mail.com": _restricting(["mail.com", "email.com", "usa.com"], "smtp.mail.com", "imap.mail.com", _PAID_IMAP),
    **{
        f"Zoho ({end})": _restricting(
            [f"zoho.{end}", f"zohomail.{end}"], f"smtp.zoho.{end}", f"imap.zoho.{end}", _PAID_IMAP
        )
        for end in ("com", "eu", "in", "jp", "com.au")
    },
    "Posteo": _provider(
        _domains("posteo", "de at be ch com dk es eu fi ie it me net nl no org pl pt se uk us co.uk"),
        "posteo.de",
        "posteo.de",
        _USUAL_PASSWORD,
    ),
    "T-Online": _provider(
        ["t-online.de", "magenta.de"],
        "securesmtp.t-online.de",
        "secureimap.t-online.de",
        "Set a password for mail programs in your Telekom account. The one for the website does not work here.",
    ),
    "Orange": _provider(["orange.fr", "wanadoo.fr"], "smtp.orange.fr", "imap.orange.fr", _USUAL_PASSWORD),
    "Libero": _provider(["libero.it", "iol.it", "inwind.it"], "smtp.libero.it", "imapmail.libero.it", _USUAL_PASSWORD),
    "Seznam": _provider(["seznam.cz", "email.cz", "post.cz"], "smtp.seznam.cz", "imap.seznam.cz", _USUAL_PASSWORD),
    "Yandex": _restricting(
        [*_domains("yandex", "com ru by kz"), "ya.ru"], "smtp.yandex.com", "imap.yandex.com", _ALLOW_IMAP
    ),
    "Mail.ru": _restricting(
        ["mail.ru", "inbox.ru", "list.ru", "bk.ru"],
        "smtp.mail.ru",
        "imap.mail.ru",
        "Make an app password on Mail.ru's website, which calls it a password for an external application. "
        "Your usual password does not work here.",
    ),
    "Outlook": Provider(
        [
            *_domains("outlook", "com at be cl cz de dk es fr hu ie in it jp kr lv my ph pt sa sg sk co.id co.il"),
            *_domains("outlook", "co.th com.ar com.au com.br com.gr com.tr com.vn"),
            *_domains("hotmail", "com be ca cl cz de dk es fi fr gr hu it lt lv my nl no ph rs se sg sk co.id co.il"),
            *_domains("hotmail", "co.in co.jp co.kr co.th co.uk co.za"),
            *_domains("hotmail", "com.ar com.au com.br com.hk com.tr com.tw com.vn"),
            *_domains("live", "com at be ca cl cn de dk fi fr hk ie in it jp nl no ru se co.jp co.kr co.uk co.za"),
            *_domains("live", "com.ar com.au com.mx com.my com.ph com.pt com.sg"),
            "msn.com",
            "windowslive.com",
        ],
        None,
        None,
        "Outlook and Hotmail allow only OAuth sign-in, which this program does not have. You can still play: "
        "after signing, choose the Outlook compose page, your mail program, or text to paste.",
    ),
}

# These servers want only the part of the address before the @ as the name to sign in with.
SIGN_IN_WITHOUT_DOMAIN = {
    "imap.mail.me.com",
    "imap.web.de",
    "smtp.web.de",
    "imap.mail.yahoo.co.jp",
    "smtp.mail.yahoo.co.jp",
}


def provider_of(address: str) -> str:
    """The provider's name, or "" if the domain is not listed."""
    domain = address.strip().lower().rpartition("@")[2]
    return next((name for name, provider in PROVIDERS.items() if domain in provider.domains), "")
