"""A turn as it really arrives."""

import base64
import binascii
import gzip
import html
import io
import json
import quopri
import re
import textwrap
import zipfile
from email.message import EmailMessage

from citadel_pbem.chain.form import write_paste
from citadel_pbem.mail.letter import Letter
from tests.helpers.defective_files import FIND_HUMAN, WAIT
from tests.helpers.outlook_files import compound_file, message, msg, winmail
from tests.helpers.plain_citadel import played

TABLE = played(FIND_HUMAN).play(
    orders=WAIT, comment="Grüße,  Zoë 😀\n> it is a <p>long<br> way down " + "and down " * 12
)
OLDER = Letter(played(FIND_HUMAN).game)
LETTER = Letter(TABLE.game, "good@example.org", "evil@example.org", "Évil")
FILE, OLDER_FILE = TABLE.file(), played(FIND_HUMAN).file()
PASTE, OLDER_PASTE = write_paste(FILE, 3), write_paste(OLDER_FILE, 2)
UNESCAPED = json.dumps(json.loads(FILE), ensure_ascii=False, indent="\t", sort_keys=True)
HEAD = b"From: a@example.org\nSubject: Fwd: a game\nMIME-Version: 1.0\n"


def zipped(**files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, data in files.items():
            writer.writestr(name, data)
    return archive.getvalue()


def mail(text="See below.", *attachments, subtype="plain", cte=None, **options):
    email = EmailMessage()
    email["From"], email["Subject"] = "a@example.org", "Re: a game"
    email.set_content(text, subtype=subtype, cte=cte)
    for attached in attachments:
        if isinstance(attached, bytes):
            email.add_attachment(attached, "application", "octet-stream", **{"filename": "noname"} | options)
        else:
            email.add_attachment(attached, **options)
    return email.as_bytes()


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
    body = "<br>\n".join(f"<span>{line[:30]}<wbr>{line[30:]}</span>" if "&" not in line else line for line in lines)
    return f"<html><body><div dir=ltr>{body}</div></body></html>"


def uuencoded(data, backtick=False):
    lines = (binascii.b2a_uu(data[at : at + 45], backtick=backtick) for at in range(0, len(data), 45))
    return b"begin 644 t.json\n" + b"".join(lines) + b"`\nend\n"


def flowed(text, width=40):
    """As RFC 3676 has it, with DelSp."""
    lines = (
        " \n".join(re.sub("^[ >]", r" \g<0>", line[at : at + width]) for at in range(0, len(line), width))
        for line in text.splitlines()
    )
    return HEAD + b"Content-Type: text/plain; format=flowed; delsp=yes\n\n" + "\n".join(lines).encode()


# What stands before each message when a conversation is copied.
CHATS = {
    "telegram": "\nKim, [25.12.2026 19:02]\n",
    "whatsapp": "[19:02, 25/12/2026] Kim Lee: ",
    "whatsapp's export": "12/25/26, 7:02\u202fPM - +44 7700 900123: ",
    "discord": "Kim — Today at 7:02 PM\n",
    "slack": "\n\nKim Lee\n  7:02 PM\n",
    "teams": "[Yesterday 7:02 PM] Lee, Kim (Sales)\n",
    "a name alone": "Kim\n",
    "japanese": "19:02\tキム\t",
}


def in_chat(text, header, most=2000, whole_lines=False):
    parts = re.findall(rf"(?s).{{1,{most}}}" + (r"\n" if whole_lines else ""), text)
    return "".join(header + part.strip() + "\n" for part in parts)


UUENCODED = uuencoded(FILE)
ONE_LINE = json.dumps(json.loads(FILE))
SENT = LETTER.email().as_bytes()
FOLDED = encoded_part("base64", base64.encodebytes(FILE), "application/json;\n\tname=turn.json")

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
    "email with spaces at the ends of its lines": re.sub(rb"(?<=\S)\r\n", b" \r\n", SENT),
    "email with lf": SENT.replace(b"\r\n", b"\n"),
    "email with cr": SENT.replace(b"\r\n", b"\r"),
    "email with bom": b"\xef\xbb\xbf" + SENT,
    "email in utf-16": SENT.decode().encode("utf-16"),
    "mbox": b"From evil@example.org Fri Dec 25 09:30:00 2026\n" + SENT,
    "mbox of two": b"From - Fri Dec 25\n" + OLDER.email().as_bytes() + b"\nFrom - Sat Dec 26\n" + SENT,
    "mbox of 130": b"From - Fri Dec 25\n".join([b"", *[SENT + b"\n"] * 130]),
    "email with an mbox's escaped line": b">From - Fri Dec 25\n" + SENT,
    "that, forwarded": encoded_part("7bit", b">From - Fri Dec 25\n" + SENT, "message/rfc822"),
    "paste after words like an mbox's": f"from Kim\nSubject: Turn\n\n{PASTE}".encode(),
    "source copied without its indents": re.sub(rb"(?m)^[ \t]+", b"", FOLDED),
    "source copied with no-break spaces": re.sub(rb"(?m)^[ \t]", "\xa0".encode(), FOLDED),
    "subject broken over two lines": mail(UNESCAPED, cte="quoted-printable").replace(b"Re: a", b"Re:\na"),
    "base64": encoded_part("BASE64", base64.encodebytes(FILE)),
    "quoted-printable": encoded_part("quoted-printable", quopri.encodestring(UNESCAPED.encode())),
    "7bit": encoded_part("7bit", FILE, "text/plain"),
    "8bit": encoded_part("8bit", UNESCAPED.encode()),
    "binary utf-16": encoded_part("binary", UNESCAPED.encode("utf-16")),
    "uuencode": encoded_part("x-uuencode", UUENCODED),
    "forwarded as an attachment": mail("Look", LETTER.email()),
    "forwarded in base64": encoded_part("base64", base64.encodebytes(SENT), "message/rfc822"),
    "forwarded in quoted-printable": encoded_part("quoted-printable", quopri.encodestring(SENT), "message/rfc822"),
    "attachment with a broken name": encoded_part("7bit", FILE, "text/plain; name*=a; name*0=b"),
    "forwarded as a file": mail("Look", SENT, filename="Citadel.eml"),
    "forwarded inline": mail("---------- Forwarded message ---------\nFrom: Evil\n\nHi", FILE),
    "forwarded inline, pasted": mail("Begin forwarded message:\n\n" + quoted("From: Evil\n\n" + PASTE)),
    "apple's emlx": b"%d\n" % len(SENT) + SENT + b"<?xml version='1.0'?><plist/>",
    "show original": b"Original Message\n\nDownload Original\n\n" + SENT,
    "source forwarded inline": mail("Look:\n\n" + quoted(SENT.decode().replace("\r", ""))),
    "attachment above a clipped quote": mail(quoted(PASTE[:500].replace("TURN 3", "TURN 40")), FILE),
    "zip": zipped(**{"a/b.json": FILE, "__MACOSX/._b.json": b"\0\5", "read me.txt": b"Hi"}),
    "zip of old and new": zipped(a=OLDER_FILE, b=FILE, c=OLDER_FILE[:900]),
    "zip in an email": mail("Zipped", zipped(t=FILE)),
    "email in a zip": zipped(t=SENT),
    "old quoted below new": mail(PASTE + "\nYou wrote:\n" + quoted(OLDER_PASTE)),
    "old attached, new pasted": mail(PASTE, OLDER_FILE),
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
    "json flowed": flowed(FILE.decode()),
    "json flowed, in one line": flowed(ONE_LINE, 71),
    "json flowed and pasted": flowed(FILE.decode()).partition(b"\n\n")[2],
    "json with every letter escaped": re.sub(
        r'"[a-z-]+"', lambda word: '"' + "".join(f"\\u{ord(it):04x}" for it in word[0][1:-1]) + '"', ONE_LINE
    ).encode(),
    "gzip": gzip.compress(FILE),
    "gzip of an email, attached": mail("Packed", gzip.compress(SENT)),
    "uuencode in the body": mail("Your move.\n\n" + uuencoded(FILE, backtick=True).decode() + "Bye"),
    "uuencode with its spaces trimmed": re.sub(rb" *\n", b"\r\n", uuencoded(zipped(t=FILE))),
    "uuencode quoted": mail(quoted(UUENCODED.decode())),
    "msg": msg("Your move.", {"logo.png": b"\x89PNG", "t.json": FILE}),
    "msg with large sectors": compound_file(message("Hi", {"t.json": FILE}), shift=12),
    "msg with a small zip": msg("Hi", {"t.zip": zipped(t=FILE)}, unicode=False),
    "msg in a msg": msg("Look", embedded=message("Hi", {"t.json": FILE})),
    "msg attached": mail("Look", msg("Hi", {"t.json": FILE}), filename="Citadel.msg"),
    "paste in a msg": msg(PASTE + quoted(OLDER_PASTE)),
    "paste in an old msg": msg("Grüße\n" + PASTE, unicode=False),
    "paste in a msg's html": msg(html=as_html(PASTE).encode()),
    "winmail": winmail(b"Hi", {"logo.png": b"\x89PNG", "CITADE~1.JSO": FILE}),
    "winmail attached": mail("Hi", winmail(files={"t.json": FILE}), filename="winmail.dat"),
    "winmail uuencoded": mail(uuencoded(winmail(files={"t.json": FILE})).decode()),
    "winmail in a winmail": winmail(embedded=winmail(files={"t.json": FILE})),
    "paste in a winmail": winmail(PASTE.encode()),
    "paste in a winmail's html": winmail(html=as_html(PASTE).encode()),
    "paste in a chat, line by line": quoted(PASTE, "[19:02] <kim> ").encode(),
    "paste split at the ends of lines": in_chat(PASTE, "Kim, [19:02]\n", 700, whole_lines=True).encode(),
    **{f"paste split by {chat}": in_chat(PASTE, header).encode() for chat, header in CHATS.items()},
}
