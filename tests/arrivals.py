"""A turn as it really arrives."""

import base64
import binascii
import html
import io
import json
import quopri
import re
import textwrap
import zipfile
from email.message import EmailMessage

from citadel_pbem.mail.letter import Letter
from tests.defects import FIND_HUMAN, WAIT
from tests.plain_citadel import played

TABLE = played(FIND_HUMAN).play(
    orders=WAIT, comment="Grüße,  Zoë 😀\n> it is a <p>long<br> way down " + "and down " * 12
)
OLDER = Letter(played(FIND_HUMAN).game)
LETTER = Letter(TABLE.game, "good@example.org", "evil@example.org", "Évil")
FILE, PASTE = LETTER.turn_file(), LETTER.paste()
UNESCAPED = json.dumps(json.loads(FILE), ensure_ascii=False, indent="\t", sort_keys=True)
HEAD = b"From: a@example.org\nSubject: Fwd: a game\nMIME-Version: 1.0\n"


def zipped(**files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, data in files.items():
            writer.writestr(name, data)
    return archive.getvalue()


def mail(text="See below.", *attachments, subtype="plain", cte=None, **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "a@example.org", "Re: a game"
    message.set_content(text, subtype=subtype, cte=cte)
    for attached in attachments:
        if isinstance(attached, bytes):
            message.add_attachment(attached, "application", "octet-stream", **{"filename": "noname"} | options)
        else:
            message.add_attachment(attached, **options)
    return message.as_bytes()


def encoded_part(encoding, body, kind="application/json"):
    return (
        HEAD
        + b'Content-Type: multipart/mixed;\n boundary="=_x"\n\npreamble\n--=_x\n\nHello\n--=_x \n'
        + f"Content-Type: {kind}\nContent-Transfer-Encoding: {encoding}\n\n".encode()
        + body
        + b"\n--=_x--\n"
    )


def quoted(text, mark="> "):
    return textwrap.indent(text, mark, lambda _: True)


def as_html(text):
    lines = (html.escape(line).replace("  ", "&nbsp; ").replace("+", "&#43;") for line in text.splitlines())
    return (
        "<html><body><div dir=ltr>"
        + "<br>\n".join(f"<span>{line[:30]}<wbr>{line[30:]}</span>" if "&" not in line else line for line in lines)
        + "</div></body></html>"
    )


UUENCODED = (
    b"begin 644 t.json\n"
    + b"".join(binascii.b2a_uu(FILE[at : at + 45]) for at in range(0, len(FILE), 45))
    + b"`\nend\n"
)
ONE_LINE = json.dumps(json.loads(FILE))
SENT = LETTER.email().as_bytes()

FORMS = {
    "clean": FILE,
    "re-indented": UNESCAPED.encode(),
    "one line": ONE_LINE.encode(),
    "crlf": FILE.replace(b"\n", b"\r\n"),
    "bom": b"\xef\xbb\xbf" + FILE,
    "blank lines first": b"\r\n\r\n" + FILE,
    "utf-16": UNESCAPED.encode("utf-16"),
    "utf-16-be, no mark": FILE.decode().encode("utf-16-be"),
    "utf-16-le, no mark": FILE.decode().encode("utf-16-le"),
    "our email": SENT,
    "our unsent email": LETTER.email(unsent=True).as_bytes(),
    "email with lf": SENT.replace(b"\r\n", b"\n"),
    "email with cr": SENT.replace(b"\r\n", b"\r"),
    "email with bom": b"\xef\xbb\xbf" + SENT,
    "email in utf-16": SENT.decode().encode("utf-16"),
    "mbox": b"From evil@example.org Fri Dec 25 09:30:00 2026\n" + SENT,
    "mbox of two": b"From - Fri Dec 25\n" + OLDER.email().as_bytes() + b"\nFrom - Sat Dec 26\n" + SENT,
    "base64": encoded_part("BASE64", base64.encodebytes(FILE)),
    "quoted-printable": encoded_part("quoted-printable", quopri.encodestring(UNESCAPED.encode())),
    "7bit": encoded_part("7bit", FILE, "text/plain"),
    "8bit": encoded_part("8bit", UNESCAPED.encode()),
    "binary utf-16": encoded_part("binary", UNESCAPED.encode("utf-16")),
    "uuencode": encoded_part("x-uuencode", UUENCODED),
    "forwarded as an attachment": mail("Look", LETTER.email()),
    "forwarded as a file": mail("Look", SENT, filename="Citadel.eml"),
    "forwarded inline": mail("---------- Forwarded message ---------\nFrom: Evil\n\nHi", FILE),
    "forwarded inline, pasted": mail("Begin forwarded message:\n\n" + quoted("From: Evil\n\n" + PASTE)),
    "apple's emlx": b"%d\n" % len(SENT) + SENT + b"<?xml version='1.0'?><plist/>",
    "show original": b"Original Message\n\nDownload Original\n\n" + SENT,
    "source forwarded inline": mail("Look:\n\n" + quoted(SENT.decode().replace("\r", ""))),
    "attachment above a clipped quote": mail(quoted(PASTE[:500].replace("TURN 3", "TURN 40")), FILE),
    "zip": zipped(**{"a/b.json": FILE, "__MACOSX/._b.json": b"\0\5", "read me.txt": b"Hi"}),
    "zip of old and new": zipped(a=OLDER.turn_file(), b=FILE, c=OLDER.turn_file()[:900]),
    "zip in an email": mail("Zipped", zipped(t=FILE)),
    "email in a zip": zipped(t=SENT),
    "old quoted below new": mail(PASTE + "\nYou wrote:\n" + quoted(OLDER.paste())),
    "old attached, new pasted": mail(PASTE, OLDER.turn_file()),
    "paste": PASTE.encode(),
    "paste among words": f"Hi!\n{PASTE}\n-- \nSent from my phone".encode(),
    "paste after headers": f"From: Evil\nSubject: Turn\n{PASTE}".encode(),
    "paste on one line": PASTE.replace("\n", " ").encode(),
    "paste re-wrapped": textwrap.fill(PASTE, 20).encode(),
    "paste quoted twice": quoted(textwrap.fill(quoted(PASTE), 50), ">").encode(),
    "paste quoted with initials": quoted(PASTE, "EW> ").encode(),
    "paste with odd spaces": PASTE.replace(" ", "\xa0").replace("\n", "\u200b\xa0\r\n").encode(),
    "paste in windows-1252": PASTE.replace(" ", "\xa0").replace("-----", "—–").encode("cp1252"),
    "paste in utf-16": PASTE.encode("utf-16"),
    "paste in a code block": f"```\n{PASTE}```".encode(),
    "paste in html mail": mail(as_html(quoted(PASTE)), subtype="html", cte="quoted-printable"),
    "paste in a saved page": as_html(PASTE).encode(),
    "paste in rich text": b"{\\rtf1\\ansi\\f0 " + PASTE.replace("\n", "\\par\n").encode() + b"}",
    "json among words": b"Here it is:\n\n" + FILE + b"\nBye {for now}",
    "json and a signature": FILE + b"\n-- \nSent from my phone",
    "json quoted": quoted(FILE.decode()).encode(),
    "json with odd spaces": FILE.decode().replace("\n ", "\n\xa0").encode(),
    "json with curly quotes": re.sub(r'"([^"]*)"', r"“\1”", FILE.decode()).encode(),
    "json wrapped at spaces": textwrap.fill(ONE_LINE, 72, break_long_words=False, break_on_hyphens=False).encode(),
    "json wrapped anywhere": "\n".join(ONE_LINE[at : at + 76] for at in range(0, len(ONE_LINE), 76)).encode(),
    "json in a mail body": mail(FILE.decode() + "\nBye"),
    "json in html mail": mail(as_html(FILE.decode()), subtype="html"),
}
