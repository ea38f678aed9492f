"""Telling a bounce from other automatic mail, and from what a person wrote."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citadel_pbem.mail.envelope import read_envelope
from citadel_pbem.mail.letter import Letter
from tests.helpers import returned_emails
from tests.helpers.defective_files import IN
from tests.helpers.plain_citadel import played

GAME = played(IN, None).game
TURN = GAME.hashes[-1][:32]
SENT = Letter(GAME, "good@example.org", "evil@example.org").email().as_bytes()
FORMS = {
    "bounce": returned_emails.bounces(SENT),
    "automatic": returned_emails.automatic(SENT),
    "personal": returned_emails.personal(SENT),
}


@pytest.mark.parametrize(("kind", "form"), [(kind, form) for kind, forms in FORMS.items() for form in forms])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"], ids=["LF", "CRLF"])
def test_bounces_automatic_mail_and_personal_mail_are_told_apart(kind, form, line_end):
    reading = read_envelope(FORMS[kind][form].replace(b"\n", line_end))
    assert reading.kind == kind
    assert kind != "bounce" or reading.quoted == {TURN: 0}


@pytest.mark.parametrize("form", FORMS["bounce"])
def test_a_bounce_is_about_one_email_and_not_the_rest_of_its_thread(form):
    reminder = Letter(GAME, "good@example.org", reminder=2).email().as_bytes()
    assert read_envelope(returned_emails.bounces(reminder)[form]).quoted == {TURN: 2}


def test_the_bounce_of_a_chat_in_the_thread_is_about_no_turn():
    chat = f"Subject: Hi\nMessage-ID: <1@example.org>\nReferences: <0@example.org>\n <{TURN}@citadel-pbem.invalid>"
    for data in returned_emails.bounces(chat.encode() + b"\n\n" + b"." * 1000).values():
        assert not read_envelope(data).quoted


@pytest.mark.parametrize("subject", [b"=?\xe9?q?a?= \xff", b"=?utf-8?b?!?=", b"=?nothing?q?=ff?=", b"=?hex?q?a?="])
def test_a_subject_that_cannot_be_decoded(subject):
    assert read_envelope(b"Subject: " + subject + b"\n\nHello").kind == "personal"


@given(st.sampled_from(list(FORMS["bounce"].values())), st.integers(0, 900), st.binary(max_size=20))
def test_a_garbled_notice_is_still_read(data, at, junk):
    assert read_envelope(data[:at] + junk + data[at + 5 :]).kind in FORMS
