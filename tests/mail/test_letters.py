"""What an email holds, and that the opponent's text stays text."""

import email
import re
from itertools import groupby
from pathlib import Path
from random import Random
from string import ascii_letters
from urllib.parse import parse_qs, urlsplit

import pytest
from msgspec.structs import replace

from citadel_pbem.chain.form import decode_file
from citadel_pbem.chain.game import Game
from citadel_pbem.cli import main
from citadel_pbem.mail.envelope import read_envelope
from citadel_pbem.mail.letter import Letter
from citadel_pbem.rules.terms import PRESETS, changed_terms
from citadel_pbem.rules.units import Hero
from citadel_pbem.story.narration import as_text, tell
from tests.helpers.defective_files import FIND_HUMAN, IN, WAIT
from tests.helpers.doors import judged
from tests.helpers.game_table import Table
from tests.helpers.mail_games import parsed
from tests.helpers.named_games import FAKE, nasty_table
from tests.helpers.other_terms import RACE_TERMS
from tests.helpers.plain_citadel import ROOM, SETUP, orders, played, ready

OUR_HEADERS = {"From", "Subject", "Date", "Message-ID", "In-Reply-To", "References", "MIME-Version", "Content-Type"}
OUR_TAGS = {"html", "head", "meta", "body", "div", "b", "br", "img", "table", "tr", "td"}
ADDRESS = "a.long.enough.name@example.org"
SERVICES = {"gmail": "su", "outlook": "subject"}


def body_of(link):
    return parse_qs(urlsplit(link).query)["body"][0].replace("\r\n", "\n")


def joined(text, table):
    """The file that the opponent gets, who has all but the newest turn."""
    return judged(text, table.game.turns[:-1]).data


def parts(letter):
    data = letter.email().as_bytes()
    assert data.isascii() and max(map(len, data.splitlines())) <= 998
    message = parsed(data)
    return message, {part.get_content_type(): part for part in message.walk()}


def test_an_email_has_the_story_the_comment_the_board_and_the_file():
    table = played(FIND_HUMAN).play(orders=WAIT, comment="Grüße!")
    message, found = parts(Letter(table.game, "good@example.org", reply_to="<abc@mail.example>"))
    text = found["text/plain"].get_content()
    assert text.splitlines()[0] == "H1 has run into a human"
    assert re.sub("<[^>]*>", "", found["text/html"].get_content()).split("\n\n")[0].strip().startswith("H1 has run")
    assert "finds a human (M1)" in text and "| Grüße!" in text and "It is Good's move" in text
    assert found["application/json"].get_content() == table.file()
    assert found["application/json"].get_filename() == f"citadel-{table.game.id[:8]}-turn-003.json"
    assert f"cid:{found['image/png']['Content-ID'][1:-1]}" in found["text/html"].get_content()
    assert message["In-Reply-To"] == "<abc@mail.example>"
    assert parts(Letter(ready().game))[0]["Message-ID"] in message["References"]


def test_a_reminder_is_a_new_email_in_the_same_thread():
    first, again = (parts(Letter(ready().game, reminder=count))[0] for count in (0, 1))
    assert again["Message-ID"] != first["Message-ID"] == again["In-Reply-To"]
    assert again["Subject"] == first["Subject"]


def test_a_long_message_id_stays_whole():
    outlook = "<AM0PR07MB4433C1D2E3F4A5B6C7D8E9F0A1B2C@AM0PR07MB4433.eurprd07.prod.outlook.com>"
    data = Letter(played(IN).game, reply_to=outlook).email().as_bytes()
    raw = email.message_from_bytes(data)
    assert len(outlook) == 80 and raw["In-Reply-To"] == outlook == raw["References"].split()[-1]
    assert len(raw["References"].split()) == 2


@pytest.mark.parametrize("first", ["good", "evil"])
@pytest.mark.parametrize("service", SERVICES)
@pytest.mark.parametrize("link", ["", "https://files.example.org/" + "a1/" * 60])
def test_an_invitation_has_the_game_then_one_step_then_a_short_warning(first, service, link):
    table = Table(first=first, terms=changed_terms(RACE_TERMS, wakes=2))
    letter = Letter(table.play(**table.choice(), comment="Come and play! " * 100).game, ADDRESS, app_link=link)
    compose = letter.compose(service)
    assert len(compose.link) <= 1900 and (letter.paste() in body_of(compose.link)) != compose.needs_attachment
    in_order = ["board game", "40 emails", "wake 2", "a computer", link or "I will send you a link", "Run anyway"]
    _, found = parts(letter)
    for text in (body_of(compose.link), found["text/plain"].get_content(), found["text/html"].get_content()):
        places = [text.index(words) for words in [*in_order, "Open Anyway"]]
        assert places == sorted(places) and ("http" in text) == bool(link)
    assert len(letter.wording().footnote) < 160 and letter.wording().text().endswith("Open Anyway.")


@pytest.mark.parametrize("service", SERVICES)
@pytest.mark.parametrize("preset", ["Classic", "Hunt"])
@pytest.mark.parametrize("to_whom", [{}, {"has_played": True}, {"rematch": True}], ids=["new", "known", "rematch"])
def test_goods_invitation_goes_in_the_body_and_only_a_newcomer_is_warned(service, preset, to_whom):
    table = Table(first="good", terms=PRESETS[preset].terms).play(name="Kim Jones", email="kim.jones@example.org")
    drive = "https://drive.google.com/drive/folders/1A2b3C4d5E6f7G8h9I0jKlMnOpQrStUvW?usp=sharing"
    link, needs_attachment = Letter(table.game, ADDRESS, app_link=drive, **to_whom).compose(service)
    assert not needs_attachment and judged(body_of(link)).data == table.file()
    assert ("Run anyway" in body_of(link)) == (drive in body_of(link)) == (not to_whom)
    assert ("wake" in body_of(link)) == (preset == "Hunt")


def test_a_rematch_is_whole_and_gives_the_score_and_no_install_steps():
    letter = Letter(ready().game, rematch=True, score="We have won one each.")
    assert letter.turn_file(short=True) == letter.turn_file() and letter.paste() in letter.chat_text().text
    text = letter.wording().text()
    assert text.startswith("I challenge you to a rematch") and "We have won one each." in text
    assert "Windows" not in text and "attached" in text


def test_the_closing_email_has_the_recap_and_the_score():
    table = played(IN, None)
    assert "I lead" not in Letter(table.game, score="I lead.").wording().text()
    letter = Letter(table.play(resign=True).play().game, score="I lead.")
    _, found = parts(letter)
    for text in (found["text/plain"].get_content(), body_of(letter.compose("gmail").link), letter.chat_text().text):
        assert text.startswith("Good has resigned: Evil wins") and "I lead." in text
        assert "The Talisman was hidden at 1·C3" in text and "came within 4 steps" in text


@pytest.mark.parametrize("service", SERVICES)
def test_a_compose_link_holds_the_turn(service):
    table = played(FIND_HUMAN).play(orders=WAIT, comment="&cc=a@b ü")
    letter = Letter(table.game, "a+b&cc=c@example.org")
    link, needs_attachment = letter.compose(service)
    fields = parse_qs(urlsplit(link).query)
    assert len(link) <= 1900 and "cc" not in fields and not needs_attachment
    assert fields[SERVICES[service]] == [letter.subject]
    assert fields["to"] == [letter.to if service == "gmail" else "a%2Bb&cc=c@example.org"]  # Outlook decodes twice.
    assert all(words in body_of(link) for words in ("turn 3", "ask me for the whole game", "| &cc=a@b ü"))
    assert joined(body_of(link), table) == table.file()
    assert judged(body_of(link)).code == "earlier-turns-missing"


@pytest.mark.slow
def test_the_story_is_cut_before_the_turn_and_then_the_file_is_attached():
    rng, seen = Random(0), []
    for length in range(0, 2001, 100):
        table = played(FIND_HUMAN).play(orders=WAIT, comment="".join(rng.choices(ascii_letters + " ", k=length)))
        letter = Letter(table.game, ADDRESS)
        link, needs_attachment = letter.compose("outlook")
        body, chat = body_of(link), letter.chat_text()
        assert len(link) <= 1900 and body.startswith("H1 has") and chat.text.startswith("H1 has")
        assert (letter.file_name() in body) == needs_attachment == (letter.paste(short=True) not in body)
        assert joined(chat.text, table) == table.file()
        assert (len(chat.text.replace("\n", "\r\n")) < 2000) == chat.fits  # as it is pasted on Windows
        seen.append("attached" if needs_attachment else "whole" if as_text(letter.wording().story) in body else "cut")
    assert [kind for kind, _ in groupby(seen)] == ["whole", "cut", "attached"] and not chat.fits


def test_a_link_is_within_the_limit_whatever_the_names():
    wide = "".join(map(chr, range(0x1F600, 0x1F628)))
    setup = SETUP._replace(levels=(replace(ROOM, name=wide),) * 6)
    searches = orders(act={"1C1": "H1", "1C3": "H2"}, H1="1B1", H2="1A2 1B2 1C2")
    table = played(IN, None, searches, heroes=[Hero(40, wide)] * 3, table=ready(setup))
    for game in (table.game, ready(setup).game):
        letter = Letter(game, "&" * 64 + "@" + "a.b-c" * 35 + ".org", app_link="https://example.org/" + "%" * 900)
        assert all(len(letter.compose(service).link) <= 1900 for service in SERVICES)


def test_a_reminder_goes_whole_and_so_may_any_turn():
    table = played(IN, None)
    assert Letter(table.game, reminder=1).compose("gmail").needs_attachment
    assert Letter(table.game).compose("gmail", short=False).needs_attachment
    for chat in (Letter(table.game, reminder=1).chat_text(), Letter(table.game).chat_text(short=False)):
        assert judged(chat.text).data == table.file()
    assert decode_file(Letter(table.game, reminder=1).turn_file(short=True)).turn == table.game.turns[-1].turn


@pytest.mark.parametrize(
    "text",
    [
        "-----BEGIN CITADEL TURN 999-----",
        "BEGIN CITA\u200bDEL TURN 999",
        "BEGIN CITA\u200dDEL TURN 999",
        "<p>BEGIN CITA<b>DEL TURN 999",
        "<p>BEGIN &#67;ITADEL TURN 999",
        "BEGIN+CITADEL+TURN+999",
        "END CITADEL TURN",
        '{"format":"citadel-pbem","version":9}',
        '{"format": "x", "version": 9}',
    ],
    ids=range(9),
)
def test_no_name_or_comment_passes_for_a_turn(text):
    table = Table().play(setup=SETUP._replace(levels=(replace(ROOM, name=text),) * 6), name=text)
    played(FIND_HUMAN, heroes=[Hero(40, text)] * 2, table=table).play(orders=WAIT, comment=f"{text}\n{text}")
    letter = Letter(table.game)
    whole_story = as_text(tell(table.game.public_view())) + "\n" + letter.paste(True)
    for sent in (letter.chat_text().text, body_of(letter.compose("gmail").link), whole_story):
        assert joined(sent, table) == table.file()
    assert judged(letter.email().as_bytes()).data == table.file()


def test_the_opponent_cannot_add_a_header_a_recipient_or_html():
    game = nasty_table().game
    letter = Letter(game, game.players["evil"].email, "me@example.org", game.players["good"].name, "<a@b>\nBcc: c@d")
    message, found = parts(letter)
    assert set(message) == OUR_HEADERS
    assert set(re.findall(r"<(\w+)", found["text/html"].get_content())) <= OUR_TAGS
    assert found["text/html"].get_content().count("<img") == 1 and "<b>[" not in found["text/html"].get_content()
    assert re.fullmatch(r"citadel-[0-9a-f]{8}-turn-002\.json", letter.file_name())


def test_the_opponent_cannot_reorder_text_or_pass_for_the_verdict(capsys):
    Path("t.json").write_bytes(nasty_table().file())
    for words in (["show", "t.json"], ["open", "t.json"], ["games"]):
        assert main(words) == 0
    printed = capsys.readouterr().out
    assert not re.search("[\u202a-\u202e\u2028\u2029]", printed)
    assert FAKE in printed and all(line.startswith("  | ") for line in printed.splitlines() if FAKE in line)
    assert printed.count("“") == printed.count("”")


def test_the_subject_names_the_sender_and_stays_the_same_from_turn_2():
    table = played(orders("H1"), None, orders())
    subjects = [Letter(Game(table.game.turns[:count])).subject for count in range(1, 5)]
    start = f"Citadel game {table.game.id[:8]}, "
    assert subjects == [f"{start}from The Warlock", *[f"{start}The Warlock and Dawn Company"] * 3]


@pytest.mark.parametrize("name", ["Zoë 李", "=?utf-8?q?a=0Ab?=", "Citadel game 00000000", "\u202egnp.exe"])
def test_no_name_spoils_the_subject(name):
    letter = Letter(Table(first="good").play(name=name).game)
    message = parsed(letter.email().as_bytes())
    assert message["Subject"] == letter.subject and read_envelope(message.as_bytes()).game == letter.game.id[:8]
    assert letter.subject.isprintable()


@pytest.mark.parametrize("preset", PRESETS)
def test_an_invitation_names_the_game_and_promises_a_length_only_on_the_standard_maps(preset):
    def lead(table):
        return Letter(table.game).wording().lead

    terms = PRESETS[preset].terms
    assert f"play Good in {preset}: about 40 emails." in lead(Table(terms=terms).auto(1))
    assert f"play Evil in {preset}: about 40 emails on the usual maps." in lead(Table(terms=terms, first="good").play())
    on_other_maps = lead(Table(terms=terms).play(setup=SETUP))
    assert f"play Good in {preset}" in on_other_maps and "40" not in on_other_maps
