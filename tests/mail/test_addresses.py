"""Email addresses as people paste them."""

import pytest

from citadel_pbem.errors import Refusal
from citadel_pbem.mail.address import checked_address, usable_address


@pytest.mark.parametrize(
    "text",
    [
        " kim@example.org\r\n",
        "kim@example.org;",
        "kim@example.org, ",
        "kim@example.org.",
        "<kim@example.org>",
        "(kim@example.org)",
        "'kim@example.org'",
        "“kim@example.org”",
        "Kim Lee\xa0<kim@example.org>;",
        '"Lee, Kim (home)" <kim@example.org>',
        "To: Zoë < kim@example.org >",
        '"kim@example.org" <kim@example.org>',
        "'Kim@Example.org' <kim@example.org>",
        "kim@example.org <kim@example.org>",
        "kim@example.org<mailto:kim@example.org>",
        "kim@example.org (Kim Lee)",
        "Kim Lee (kim@example.org)",
        "Kim Lee [mailto:kim@example.org]",
        "[kim@example.org](mailto:kim@example.org)",
        "MAILTO:kim%40example.org?subject=Hi&cc=lee@example.org",
        "\u202akim@example.org\u202c\u200e",
        "\ufeffkim@exam\xadple.org\u200b",
    ],
)
def test_an_address_as_it_is_pasted(text):
    assert checked_address(text) == "kim@example.org"


@pytest.mark.parametrize(
    "text",
    [
        "kim lee@example.org",
        "kim@example,org",
        "kim@example. org",
        "kim@example.org; lee@example.org",
        "Kim <kim@example.org>, Lee <lee@example.org>",
        '"lee@example.org" <kim@example.org>',
        "lee@example.org (kim@example.org)",
        "mailto:kim@example.org,lee@example.org",
        "mailto:kim@example.org%0ABcc:lee@example.org",
        "Kim\n<kim@example.org>",
        "kim@exa\u200dmple.org",
        "Kim <>",
        "=?utf-8?q?a?=@example.org",
        "lee%example.com@example.org",
        ";",
    ],
)
def test_what_is_not_clearly_one_address_is_refused(text):
    with pytest.raises(Refusal, match="not one email address"):
        checked_address(text)


@pytest.mark.parametrize(
    ("domain", "sent_to"),
    [
        ("straße.example", "xn--strae-oqa.example"),
        ("βόλος.example", "xn--nxasmm1c.example"),
        ("Bücher.example", "xn--bcher-kva.example"),
        ("a-b.Example.org", "a-b.Example.org"),
        ("localhost", "localhost"),
    ],
)
def test_a_domain_stays_the_same_domain(domain, sent_to):
    assert checked_address(f"o'neil+x@{domain}") == usable_address(f"o'neil+x@{domain}") == f"o'neil+x@{sent_to}"


@pytest.mark.parametrize("text", ["a@b, c@d", "a@b\nBcc: c@d", "a@b c@d", "<a@b>", "@b", "a@", "=?x?=@b", "a%c@b"])
def test_anything_but_one_address_is_no_address(text):
    assert usable_address(text) == ""
