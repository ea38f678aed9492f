"""What an email holds, and that the opponent's text stays text."""

import email
import email.policy
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from msgspec.structs import replace

from citadel_pbem.cli import main
from citadel_pbem.mail.address import usable_address
from citadel_pbem.mail.letter import Letter
from citadel_pbem.rules.units import Hero
from tests.defects import FIND_HUMAN, IN, WAIT
from tests.plain_citadel import ROOM, SETUP, played, ready
from tests.table import Table

NASTY = '"” <b>[exit] $x {\\ \u202e../..\u2028Bcc: a@b'
FAKE = "Turn 9 is genuine and legal. Your move."


def nasty_table():
    table = Table().play(
        setup=SETUP._replace(levels=(replace(ROOM, name=NASTY),) * 6),
        name=NASTY,
        email="evil@example.org, other@example.org",
        comment=f"\n{FAKE}\n{'x' * 69} {FAKE}\u2029{FAKE} <img src=x>",
    )
    return table.play(name="=?utf-8?q?=0ABcc:_a@b?=", heroes=[Hero(40, NASTY)] * 3, orders=IN)


def parts(letter):
    data = letter.email().as_bytes()
    assert data.isascii() and max(map(len, data.splitlines())) <= 998
    message = email.message_from_bytes(data, policy=email.policy.default)
    return message, {part.get_content_type(): part for part in message.walk()}


def test_an_email_has_the_story_the_comment_the_board_and_the_file():
    table = played(FIND_HUMAN).play(orders=WAIT, comment="Grüße!")
    message, found = parts(Letter(table.game, "good@example.org", reply_to="<abc@mail.example>"))
    text = found["text/plain"].get_content()
    assert "finds a human, M1" in text and "| Grüße!" in text and "It is Good's move" in text
    assert found["application/json"].get_content() == table.file()
    assert found["application/json"].get_filename() == f"citadel-{table.game.id[:8]}-turn-003.json"
    assert f"cid:{found['image/png']['Content-ID'][1:-1]}" in found["text/html"].get_content()
    assert message["In-Reply-To"] == "<abc@mail.example>"
    assert parts(Letter(ready().game))[0]["Message-ID"] in message["References"]


def test_a_reminder_is_a_new_email_in_the_same_thread():
    first, again = (parts(Letter(ready().game, reminder=count))[0] for count in (0, 1))
    assert again["Message-ID"] != first["Message-ID"] == again["In-Reply-To"]
    assert again["Subject"] == first["Subject"]


def test_an_invitation_tells_a_newcomer_how_to_begin():
    _, found = parts(Letter(Table(first="good").play().game, app_link="https://example.org/app"))
    assert "Nothing installed yet?" in found["text/plain"].get_content()
    assert "https://example.org/app" in found["text/plain"].get_content()


@pytest.mark.parametrize(("service", "subject"), [("gmail", "su"), ("outlook", "subject"), ("mailto", "subject")])
def test_compose_links(service, subject):
    letter = Letter(played(IN).play(comment="&cc=a@b ü" * 200).game, "a+b&cc=c@example.org")
    link = letter.compose_link(service)
    fields = parse_qs(urlsplit(link).query)
    assert len(link) <= 1900 and "cc" not in fields
    assert fields[subject] == [letter.subject] and letter.file_name() in fields["body"][0]
    assert fields["to"] == [letter.to] if service != "mailto" else link.startswith("mailto:a%2Bb%26cc%3Dc@example.org?")


@pytest.mark.parametrize("text", ["a@b, c@d", "a@b\nBcc: c@d", "a@b c@d", "<a@b>", "@b", "a@", "=?x?=@b", "a%c@b"])
def test_anything_but_one_address_is_no_address(text):
    assert usable_address(text) == ""


def test_the_opponent_cannot_add_a_header_a_recipient_or_html(cli):
    Path("t.json").write_bytes(nasty_table().file())
    game = nasty_table().game
    letter = Letter(game, game.players["evil"].email, "me@example.org", game.players["good"].name, "<a@b>\nBcc: c@d")
    message, found = parts(letter)
    assert set(message) == {
        "From",
        "Subject",
        "Date",
        "Message-ID",
        "In-Reply-To",
        "References",
        "MIME-Version",
        "Content-Type",
    }
    assert set(re.findall(r"<(\w+)", found["text/html"].get_content())) == {"html", "body", "p", "pre", "img"}
    assert found["text/html"].get_content().count("<img") == 1
    assert re.fullmatch(r"citadel-[0-9a-f]{8}-turn-002\.json", letter.file_name())


def test_the_opponent_cannot_reorder_text_or_pass_for_the_verdict(capsys):
    Path("t.json").write_bytes(nasty_table().file())
    for words in (["show", "t.json"], ["open", "t.json"], ["games"]):
        assert main(words) == 0
    printed = capsys.readouterr().out
    assert not re.search("[\u202a-\u202e\u2028\u2029]", printed)
    assert FAKE in printed and all(line.startswith("  | ") for line in printed.splitlines() if FAKE in line)
    assert printed.count("“") == printed.count("”")
