"""What comes back after an email is sent, written after the forms that mail systems use."""

import base64
import quopri
import re

DAEMON = "From: Mail Delivery System <MAILER-DAEMON@example.org>"
FRIEND = "From: Kim <good@example.org>"


def _email(*headers, body):
    return "\n".join([*headers, "", body]).encode()


def _parts(form, *headers, parts):
    cut = f"cut{len(str(parts))}"
    body = "".join(f"--{cut}\nContent-Type: {kind}\n\n{text}\n" for kind, text in parts) + f"--{cut}--\n"
    return _email(*headers, f"Content-Type: multipart/{form}; boundary={cut}", body=body)


def _report(action, *returned, headers=(DAEMON, "Subject: Report")):
    status = ("message/delivery-status", f"Reporting-MTA: dns; example.org\n\nAction: {action}\n")
    return _parts(
        "report; report-type=delivery-status", *headers, parts=[("text/plain", "See below."), status, *returned]
    )


def _pieces(sent):
    whole = sent.decode().replace("\r\n", "\n")
    head = whole.partition("\n\n")[0]
    return whole, head, re.search(r"(?m)^Message-ID:\s*(\S+)", head)[1], re.search("Subject: (.*)", head)[1]


def bounces(sent):
    whole, head, id, subject = _pieces(sent)
    page = f"<p>Wir konnten das nicht zustellen.</p><pre>{head.replace('<', '&lt;').replace('>', '&gt;')}</pre>"
    return {
        "report": _report("failed", ("message/rfc822", whole)),
        "report with headers only": _report("failed", ("text/rfc822-headers", head)),
        "report with a cut-off copy": _report("failed", ("message/rfc822", whole[: len(whole) - 900])),
        "report with no copy": _report("Failed", headers=(DAEMON, "Subject: Report", f"In-Reply-To: {id}")),
        "plain text": _email(DAEMON, "Subject: failure notice", body=f"I gave up.\n\n--- A copy follows.\n\n{whole}"),
        "plain text, cut off": _email(
            "From: robot@example.org", "X-Failed-Recipients: a@example.org", "Subject: Sorry", body=whole[:-900]
        ),
        "only the id": _email("From: postmaster@example.org", f"Subject: Undeliverable: {subject}", body=f"Id {id}"),
        "another language, in base64": _email(
            "From: Postmaster <postmaster@example.org>",
            "Subject: =?utf-8?b?6YWN5L+h5LiN6IO9?=",
            "Content-Transfer-Encoding: base64",
            body=base64.encodebytes(f"届きませんでした。\n\n{head}".encode()).decode(),
        ).replace(b"Subject:", f"References: {id}\nSubject:".encode(), 1),
        "a web page": _email(
            DAEMON,
            "Subject: Unzustellbar",
            "Content-Type: text/html",
            "Content-Transfer-Encoding: quoted-printable",
            body=quopri.encodestring(page.encode()).decode(),
        ),
        "a gateway with a name of its own": _parts(
            "mixed",
            "From: gateway7@example.org",
            "Subject: Your mail could not be delivered",
            parts=[("text/plain", "Too many attempts."), ("message/rfc822", whole)],
        ),
        "no return path": _email(
            "Return-Path: <>", "From: mx@example.org", f"Subject: Re: {subject}", body=f"550 5.1.1 gone\n{id}"
        ),
    }


def automatic(sent):
    whole, head, id, subject = _pieces(sent)
    answers = f"In-Reply-To: {id}"
    cut_paste = "> -----BEGIN CITADEL TURN 3-----\n> eNptUslu2zAQvfsrCN0"
    return {
        "delay report": _report("delayed", ("message/rfc822", whole[:-900])),
        "delay in plain text": _email(
            DAEMON, "Subject: Status", body=f"It could not be delivered so far. We will keep trying.\n\n{whole[:-900]}"
        ),
        "delay warning": _email(DAEMON, "Subject: Warning: undelivered for 4 hours", body=head),
        "delivery receipt": _report("delivered", ("text/rfc822-headers", head)),
        "delivery receipt in plain text": _email(DAEMON, "Subject: Successful delivery", body=head),
        "read receipt": _parts(
            "report; report-type=disposition-notification",
            FRIEND,
            f"Subject: Gelesen: {subject}",
            parts=[("message/disposition-notification", f"Original-Message-ID: {id}")],
        ),
        "out of office": _email(
            FRIEND, "Auto-Submitted: auto-replied", f"Subject: Re: {subject}", answers, body=f"Back soon.\n{cut_paste}"
        ),
        "out of office, unmarked": _email(FRIEND, f"Subject: Automatic reply: {subject}", answers, body=cut_paste),
        "out of office, in a bounce's words": _email(
            "Return-Path: <>",
            FRIEND,
            f"Subject: Re: {subject}",
            answers,
            body=f"I am on holiday, and your mail will not be delivered to my phone.\n\n{head}",
        ),
    }


def personal(sent):
    whole, _, id, subject = _pieces(sent)
    answers = (f"Subject: Re: {subject}", f"In-Reply-To: {id}")
    return {
        "a reply": _email(FRIEND, *answers, body="Delivery failed last time, but this one came. I move tomorrow."),
        "a reply that quotes a part": _email(
            FRIEND, *answers, body="Nice move!\n\n> -----BEGIN CITADEL TURN 3-----\n> eNptUslu2zAQvfsrCN0"
        ),
        "a reply that quotes it all": _parts(
            "mixed", FRIEND, *answers, parts=[("text/plain", "Nice move!"), ("message/rfc822", whole)]
        ),
        "a postmaster who plays": _email("From: postmaster@example.org", *answers, body="Nice move!"),
        "a forwarded bounce": _parts(
            "mixed",
            FRIEND,
            f"Subject: Fwd: Undeliverable: {subject}",
            parts=[("text/plain", "Odd."), ("message/rfc822", bounces(sent)["report with headers only"].decode())],
        ),
    }
