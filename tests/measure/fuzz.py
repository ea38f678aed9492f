"""Coverage-guided fuzzing, with atheris: python -m tests.measure.fuzz TARGET FOLDER [libFuzzer flags]

TARGET is turn, intake, short, outlook, address, typed or signed. FOLDER keeps the corpus, and any input that fails.
"""

import gzip
import json
import sys
from contextlib import suppress
from pathlib import Path
from random import Random

import atheris

from tests.helpers.other_terms import SLOW_TERMS

with atheris.instrument_imports(include=["citadel_pbem", "olefile", "email", "zipfile"]):
    from citadel_pbem.arrival import unwrap  # noqa: F401 (`read_arrival` would import it too late to be traced)
    from citadel_pbem.arrival.judge import read_arrival
    from citadel_pbem.bots.builder import fill_in
    from citadel_pbem.chain.form import write_paste, write_short_turn, write_turns
    from citadel_pbem.chain.verdict import check, last_good
    from citadel_pbem.errors import Refusal
    from citadel_pbem.mail.address import checked_address, usable_address
    from citadel_pbem.mail.envelope import read_envelope
    from citadel_pbem.mail.letter import Letter
    from citadel_pbem.rules.setup import setup_faults
    from citadel_pbem.typed import read_decision, read_map_file, read_setup, write_setup
    from tests.helpers import arrival_forms, defective_files, outlook_files
    from tests.helpers.game_table import Table
    from tests.helpers.plain_citadel import SETUP
    from tests.helpers.random_players import check_signed_turn, turn_templates


def turn(data):
    verdict = check(data)
    last_good(verdict)
    json.dumps(verdict.report(), ensure_ascii=False).encode()
    assert verdict.kind != "illegal"  # No seed is illegal, and a fuzzer cannot sign.


def intake(data):
    read_envelope(data).name.encode()
    for verdict in read_arrival(data).verdicts:
        verdict.message.encode()
        assert verdict.kind != "illegal"


def outlook(data):
    intake(data)


GAME = Table(first="good").auto(7).game
SHORT = [write_short_turn(GAME.id, signed) for signed in GAME.turns[1:]]


def short(data):
    """The first byte is how many turns the reader has. The rest is a thread, as it stands and with each part packed."""
    copy = GAME.turns[: sum(data[:1]) % 8]
    parts = data[1:].split(b"\0")
    for text in (b"\n".join(parts), "".join(write_paste(part, len(part) % 8) for part in parts).encode()):
        for verdict in read_arrival(text, lambda game_id: copy if game_id == GAME.id else ()).verdicts:
            verdict.message.encode()
            assert verdict.kind != "illegal"
            if verdict.kind == "valid":
                assert verdict.game.turns == GAME.turns[: len(verdict.game.turns)] == check(verdict.data).game.turns


def address(data):
    with suppress(Refusal):
        found = checked_address(data.decode(errors="replace"))
        assert found == usable_address(found) == checked_address(found) and found.isascii()


def typed(data):
    with suppress(Refusal):
        read_decision(data)
    with suppress(Refusal):
        read_map_file(data, "Own").name.encode()
    with suppress(Refusal):
        setup = read_setup(data)
        setup_faults(setup, SLOW_TERMS)
        assert read_setup(write_setup(setup)) == setup
        if len(data) % 16 == 0:
            assert not setup_faults(fill_in(setup, SLOW_TERMS, Random(0)), SLOW_TERMS)


def signed(data):
    provider = atheris.FuzzedDataProvider(data)
    check_signed_turn(lambda count: provider.ConsumeIntInRange(0, count - 1))


def small_arrivals():
    """Around the shortest turn file there is, so that most changes fall on the wrapping."""
    letter = Letter(Table(first="good").play().game)
    file, paste = letter.turn_file(), letter.paste()
    uuencoded = arrival_forms.uuencoded(file)
    return [
        letter.email().as_bytes(),
        arrival_forms.mail("a", arrival_forms.zipped(a=file), filename="é.zip"),
        arrival_forms.mail("a", letter.email()),
        arrival_forms.mail(arrival_forms.as_html(paste), subtype="html"),
        arrival_forms.zipped(é=file, b=arrival_forms.zipped(c=paste)),
        arrival_forms.encoded_part("x-uuencode", uuencoded, "text/plain; charset=koi8-r; name*0*=utf-8''%C3; name*1=a"),
        b"{\\rtf1 " + paste.encode() + b"}",
        arrival_forms.quoted(file.decode()).encode("utf-16"),
        gzip.compress(file),
        arrival_forms.flowed(file.decode()),
        arrival_forms.in_chat(paste, arrival_forms.CHATS["whatsapp"], 300).encode(),
        paste.replace("+", " ").encode(),
    ]


def small_outlook_files():
    paste = write_paste(Table(first="good").play().file(), 1)
    inner = outlook_files.message(paste, {"a": b"b"}, html=b"<p>", unicode=False)
    return [
        outlook_files.msg("a", {"turn-1": paste.encode()}, message_id="<a@b>"),
        outlook_files.msg("a", {"b": bytes(4096)}, embedded=inner),
        outlook_files.winmail(b"a", {"b": paste.encode()}, outlook_files.winmail(html=paste.encode())),
    ]


SEEDS = {
    turn: lambda: [
        defective_files.sound_file(),
        defective_files.NEWER,
        *(make() for *_, make in defective_files.DAMAGE.values()),
    ],
    intake: lambda: [*(data for data in arrival_forms.FORMS.values() if len(data) < 30_000), *small_arrivals()],
    short: lambda: [
        bytes([held]) + b"\0".join(parts)
        for held in (0, 2, 4, 7)
        for parts in (SHORT[3:4], SHORT[2:5], [SHORT[5], SHORT[4], SHORT[4]], [write_turns(GAME.turns[:1]), *SHORT[:2]])
    ],
    outlook: small_outlook_files,
    address: lambda: [b'"Lee, Kim" <kim@example.org>;', "mailto:a%40straße.example?b".encode(), b"[a@b](mailto:a@b)"],
    typed: lambda: [
        write_setup(SETUP),
        b'{"levels": ["Crypt", "Forge", "Chapel", "Cellars", "Caverns", "Barracks"], "doorways": [{"exit": "1B2"}]}',
        b'{"heroes": [{"points": 40, "name": "a"}], "moves": [{"unit": "H1", "path": ["1A1"]}], // so\n'
        b'"actions": [{"search": "1A2", "by": ["H1"],}]}',
        b"Cell\n#...\n....\n....\n....\n",
    ],
    signed: lambda: [Random(seed).randbytes(24) for seed in range(len(turn_templates()))],
}

if __name__ == "__main__":
    target, folder = globals()[sys.argv[1]], Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]()):
        (folder / f"seed-{number}").write_bytes(seed)
    atheris.Setup([sys.argv[0], str(folder), f"-artifact_prefix={folder}-", "-timeout=10", *sys.argv[3:]], target)
    atheris.Fuzz()
