"""A turn is found in every form that it may arrive in, within the limits, and anything else is named."""

import base64
import gzip
import json
import subprocess
import sys
import zlib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citadel_pbem import verify
from citadel_pbem.chain.form import write_paste
from citadel_pbem.chain.turns import MAX_ARRIVAL, MAX_BYTES
from citadel_pbem.errors import Refusal
from citadel_pbem.typed import read_decision, read_map_file, read_setup, write_setup
from tests.helpers.arrival_forms import (
    CHATS,
    FILE,
    FORMS,
    HEAD,
    OLDER_PASTE,
    PASTE,
    SENT,
    TABLE,
    encoded_part,
    in_chat,
    mail,
    quoted,
    zipped,
)
from tests.helpers.defective_files import NEWER
from tests.helpers.doors import judged, opened
from tests.helpers.game_table import Table, cheated, seat_profile
from tests.helpers.outlook_files import msg, winmail
from tests.helpers.plain_citadel import SETUP, ready


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_game_as_the_clean_file(form):
    assert verify(FORMS[form]) == verify(FILE) | {"verdict": "valid", "turns": 3}
    assert judged(FORMS[form]).game.turns == TABLE.game.turns


@pytest.mark.parametrize("form", ["re-indented", "utf-16", "our email", "zip", "paste", "json wrapped anywhere", "msg"])
def test_open_and_show_take_a_form_under_any_name(cli, form):
    assert opened(cli, "me", FORMS[form]).game == TABLE.game.id
    cli("me", "export", "--out", "again.json")
    assert Path("again.json").read_bytes() == FILE
    assert cli(None, "show", "arrived") == cli(None, "show", "again.json")


def test_export_writes_what_open_reads(cli):
    opened(cli, "me", FILE)
    for name, start in (("t.EML", b"To: kim@example.org"), ("t.txt", b"-----BEGIN CITADEL TURN 3-----\n")):
        cli("me", "export", "--to", "kim@example.org", "--out", name)
        assert Path(name).read_bytes().startswith(start)
        assert cli("me", "open", name).relation == "known"


LINES = PASTE.splitlines(keepends=True)
IN_CHAT = in_chat(PASTE, "Kim, [19:02]\n", 700, whole_lines=True).split("Kim")
ENVELOPE = bytes.fromhex("308006092a864886f70d010703a080") + bytes(range(99))
OTHER_THINGS = {
    "empty": (b" \n", "empty-file"),
    "png": (b"\x89PNG\r\n\x1a\n" + bytes(50), "picture"),
    "jpeg": (b"\xff\xd8\xff\xe0" + bytes(50), "picture"),
    "msg": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + FILE, "outlook-msg"),
    "winmail": (b"\x78\x9f\x3e\x22" + FILE, "winmail"),
    "email with winmail": (mail("Hi", b"\x89PNG", b"\x78\x9f\x3e\x22..."), "winmail"),
    "msg with no turn": (msg("I forgot", {"logo.png": b"\x89PNG"}), "outlook-msg"),
    "msg cut short": (msg("Hi", {"t.json": FILE})[:700], "outlook-msg"),
    "winmail with no turn": (winmail(b"I forgot"), "winmail"),
    "winmail cut short": (winmail(files={"t.json": FILE})[:-900], "cut-off"),
    "gzip with no turn": (gzip.compress(b"Hi"), "no-turn-in-zip"),
    "gzip cut short": (gzip.compress(FILE)[:-90], "locked-zip"),
    "7z": (b"7z\xbc\xaf\x27\x1c", "locked-zip"),
    "s/mime": (HEAD + b"Content-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nAAEC", "encrypted"),
    "smime.p7m": (ENVELOPE, "encrypted"),
    "s/mime in a msg": (msg(files={"smime.p7m": ENVELOPE}), "encrypted"),
    "pgp/mime": (encoded_part("7bit", b"Version: 1").replace(b"/mixed", b"/encrypted"), "encrypted"),
    "pgp in the body": (mail("-----BEGIN PGP MESSAGE-----\n\nhQEM\n-----END PGP MESSAGE-----"), "encrypted"),
    "web page": (b"<!DOCTYPE html><html><body>Sign in to see citadel-1-turn-003.json</body></html>", "web-page"),
    "backup": (b'{"format": "citadel-pbem-backup", "version": 1}', "backup-file"),
    "set-up": (write_setup(SETUP), "setup-file"),
    "orders": (b'{"enter": ["H1"]}', "orders-file"),
    "other json": (b"[1, 2]", "not-a-turn-file"),
    "email with no turn": (mail("I forgot the attachment"), "no-turn-in-email"),
    "empty zip": (zipped(), "no-turn-in-zip"),
    "broken zip": (zipped(t=FILE)[:-30], "locked-zip"),
    "zip with a nameless file": (zipped(xyz=b"a").replace(b"xyz", b"\0yz"), "no-turn-in-zip"),
    "zip with a hole in it": (zipped(t=FILE)[:60] + bytes(9) + zipped(t=FILE)[69:], "locked-zip"),
    "two games": (zipped(a=FILE, b=ready(seed=1).file()), "several-games"),
    "paste with no end": (PASTE[:900].encode(), "cut-off"),
    "paste with no start": (PASTE[900:].encode(), "cut-off"),
    "paste with no tail": ("".join(LINES[:-4] + LINES[-1:]).encode(), "cut-off"),
    "chat with a part lost": ("Kim".join(IN_CHAT[:2] + IN_CHAT[3:]).encode(), "paste-changed"),
    "paste with a line lost": ("".join(LINES[:9] + LINES[10:]).encode(), "paste-changed"),
    **{f"email that lacks {count} bytes": (SENT[:-count], "cut-off") for count in range(2000, 2006)},
    "damaged new above sound old": (mail(PASTE[:900] + "\n" + quoted(OLDER_PASTE)), "cut-off"),
    "cut attachment above sound old": (mail(OLDER_PASTE, FILE[:900], filename="citadel-turn-003.json"), "cut-off"),
}


@pytest.mark.parametrize("thing", OTHER_THINGS)
def test_other_things_are_named(thing):
    data, code = OTHER_THINGS[thing]
    report = verify(data)
    assert (report["verdict"], report["code"]) == ("damaged", code)
    assert "paste" not in thing or "cut off" in report["message"]


@pytest.mark.slow
def test_a_chat_may_split_a_paste_anywhere():
    file = Table(first="good").play().file()
    paste = write_paste(file, 1)
    places = range(paste.index("\n"), paste.index("-----END") + 1)
    for header in CHATS.values():
        for at in (*places[:70], *places[70:-70:9], *places[-70:]):
            text = f"{header}{paste[:at]}\n{header}{paste[at:]}"
            assert judged(text).data == file, text


INVITATION = Table(first="good").play(email="kim@example.org", comment="Play :) See https://example.org/a <b>").file()


@pytest.mark.parametrize(
    "added",
    [
        {b"kim@example.org": b"<mailto:kim@example.org>"},
        {b"kim@example.org": b" <mailto:kim@example.org>", b"example.org/a": b"<https://example.org/a>"},
    ],
)
def test_links_that_a_mailer_added_are_taken_out(added):
    text = INVITATION
    for after, link in added.items():
        text = text.replace(after, after + link)
    for data in (text, mail(text.decode()), mail(quoted(text.decode()))):
        assert json.loads(judged(data).data) == json.loads(INVITATION)


def test_json_that_a_mailer_rewrote_gets_advice_that_helps():
    for data in (INVITATION.replace(b":)", "🙂".encode()), mail(INVITATION.decode().replace(":)", "J"))):
        report = verify(data)
        assert report["code"] == "bad-signature"
        assert "Use the attachment" in report["message"] and "sent again" not in report["message"]
    assert "sent again" in verify(mail("Hi", INVITATION.replace(b":)", b":(")))["message"]


@pytest.mark.parametrize(
    "email",
    [msg(PASTE, message_id="<1@example.org>"), b"Message-ID: <1@example.org>\n" + mail("Here", mail(PASTE))],
    ids=["msg", "with another email inside"],
)
def test_the_reply_is_threaded_to_the_email_that_was_opened(cli, email):
    seat_profile("good", TABLE, "good")
    opened(cli, "good", email)
    cli("good", "play", "--auto", "--out", "reply.eml")
    assert b"In-Reply-To: <1@example.org>\r\n" in Path("reply.eml").read_bytes()


def test_other_verdicts_come_through_an_email():
    assert verify(mail("Hi", NEWER))["verdict"] == "newer"
    assert verify(mail("Hi", cheated(TABLE)))["code"] == "move-too-far"


@pytest.mark.slow
def test_the_limits_hold_around_and_after_unpacking():
    assert verify(mail("A photo", bytes(range(256)) * 4 * 1024 * 24, FILE))["verdict"] == "valid"
    padded = FILE.ljust(MAX_BYTES + 1)
    nested = FILE
    for _ in range(30):
        nested = zipped(t=nested)
    for data in (SENT.ljust(MAX_ARRIVAL + 1), zipped(t=padded), write_paste(padded, 3).encode(), nested):
        assert verify(data)["code"] == "too-large"
    assert verify(encoded_part("7bit", b"\n--=_x\n\n." * 5000))["code"] == "too-large"


def test_a_paste_is_the_file_in_zlib_and_base64():
    assert zlib.decompress(base64.b64decode("".join(LINES[1:-1]) + "==")) == FILE


def mangled(samples):
    def mangle(data, place, length, new):
        place %= len(data)
        return data[:place] + new + data[place + length :]

    return st.builds(mangle, st.sampled_from(samples), st.integers(0, 10**6), st.integers(0, 40), st.binary(max_size=8))


@pytest.mark.slow
@given(st.lists(mangled(list(FORMS.values())), min_size=5, max_size=5))
def test_damage_on_the_way_is_never_cheating(arrivals):
    for data in arrivals:
        report = verify(data)
        assert report["verdict"] in ("valid", "damaged")
        assert report.get("game", TABLE.game.id) == TABLE.game.id


@given(mangled([write_setup(SETUP), b'{"heroes": [{"points": 40}], "enter": ["H1"]}', b"Cell\n" + b"....\n" * 4]))
def test_typed_files_are_read_or_refused(data):
    with suppress(Refusal):
        setup = read_setup(data)
        assert read_setup(write_setup(setup)) == setup
    with suppress(Refusal):
        orders = read_decision(data).orders
        assert not orders or all(unit[0] in "HM" for unit in orders.enter)
    with suppress(Refusal):
        assert set("".join(read_map_file(data, "Own").rows)) <= set("#.")


def test_a_plain_turn_file_loads_no_reader_of_containers(tmp_path):
    (tmp_path / "turn.json").write_bytes(FILE)
    script = (
        "import sys, citadel_pbem.chain.game; "  # Older releases of cryptography load email themselves.
        "before = set(sys.modules); from citadel_pbem.cli import main; "
        "print(main(['verify', sys.argv[1]]), {'email', 'zipfile', 'olefile'} & (set(sys.modules) - before))"
    )
    run = subprocess.run([sys.executable, "-c", script, tmp_path / "turn.json"], capture_output=True, check=True)
    assert run.stdout.splitlines()[-1] == b"0 set()"
