"""Processor time and memory on inputs that are made to be costly: python -m tests.measure.limits [WORD…]"""

import base64
import gzip
import subprocess
import sys
import tempfile
from email import message_from_bytes
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from citadel_pbem.chain.form import write_paste, write_short_turn, write_turns
from citadel_pbem.rules.orders import Move, Orders
from tests.helpers.arrival_forms import FILE, HEAD, PASTE, encoded_part, in_chat, mail, quoted, uuencoded, zipped
from tests.helpers.defective_files import IN, WAIT
from tests.helpers.outlook_files import attribute, compound_file, message, msg, numbers, winmail
from tests.helpers.plain_citadel import played

MIB = 1024 * 1024
LONGEST = 4000  # turns, under the highest turn limit
START = b'{"format":"citadel-pbem","version":1,"turns":['
NEWER = b'{"format":"citadel-pbem","version":3,'
SHORT = b'{"format":"citadel-pbem","version":2,"game":"%s","turn":' % (b"0" * 64)
# The reader holds one game, which is as long as a game can be.
CHILD = """
import sys, time
from citadel_pbem.chain.form import read_turns
from citadel_pbem.arrival.judge import read_arrival
def copy_of(game_id):
    return read_turns(open(sys.argv[3], "rb").read()) if game_id == sys.argv[2] else ()
verdicts = read_arrival(open(sys.argv[1], "rb").read(35 * 1024 * 1024 + 1), copy_of).verdicts
peak = next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1]
print(verdicts[-1].code or verdicts[-1].kind, time.process_time(), peak)
"""


def filled(head, piece, tail=b"", mib=20):
    return head + piece * ((mib * MIB - len(head) - len(tail)) // len(piece)) + tail


def nested(data, wrap, times):
    for level in range(times):
        data = wrap(data, level)
    return data


def multipart(data, level):
    return b"Content-Type: multipart/mixed; boundary=b%dx\n\n--b%dx\n%s\n--b%dx--\n" % (level, level, data, level)


@cache
def long_game():
    table = played(IN, turn_limit=2000)
    while len(table.game.turns) < LONGEST:
        table.play(orders=WAIT if table.side == "good" else None)
    return table.game


def short(number, game=None, **changes):
    signed = long_game().turns[number - 1]
    return write_short_turn(game or long_game().id, replace(signed, turn=replace(signed.turn, **changes)))


def pastes(turns):
    return "".join(write_paste(data, 2) for data in turns).encode()


def quoting_all(emails):
    return "".join(
        quoted(email, ">" * (age - at)) for age in range(len(emails)) for at, email in enumerate(emails[:age])
    )


def looped(data):
    """Every sector is followed by sector 0, and every stream claims 2 GiB."""
    table = 512 * (int.from_bytes(data[76:80], "little") + 1)
    return (data[:table] + bytes(512) + data[table + 512 :]).replace(numbers([len(FILE), 0]), numbers([2**31, 0]))


LONG_ORDERS = Orders((), (Move("H1", ("1A1",) * 200),) * 200, ())
BOMB = write_paste(bytes(19 * MIB), 1)
DATA = "".join(PASTE.splitlines(keepends=True)[1:-1]).encode()
ENTRY = FILE[FILE.rindex(b'  {\n   "turn"') : FILE.rindex(b"\n ]")]
INPUTS = {
    "200 MiB of zeros": lambda: bytes(200 * MIB),
    "JSON of 21 MiB": lambda: FILE.ljust(21 * MIB),
    "deep nesting": lambda: filled(START, b"["),
    "millions of lists": lambda: filled(START, b"[],", b"[]]}"),
    "millions of lists as the format": lambda: filled(b'{"version":1,"format":[', b"[],", b'[]],"x":"citadel-pbem"}'),
    "millions of keys": lambda: filled(NEWER, b'"a":0,', b'"b":0}'),
    "millions of repeated keys": lambda: filled(b"{", b'"version":1,', FILE[1:]),
    "a path of millions": lambda: filled(START + b'{"turn":{"orders":{"moves":[{"path":[', b'"1A1",', b'"1A1"]}]}}}]}'),
    "millions of rows": lambda: filled(START + b'{"turn":{"citadel":{"levels":[{"rows":[', b'"ab",', b'""]}]}}}]}'),
    "too many turns": lambda: filled(START, ENTRY + b",", ENTRY + b"]}"),
    "a number of 20 MiB": lambda: filled(START + b'{"turn":{"number":', b"9", b"}}]}"),
    "a comment of 20 MiB": lambda: filled(START + b'{"turn":{"comment":"\xf0\x9f\x98\x80', b"a", b'"}}]}'),
    "minus signs in a row": lambda: FILE.replace(b'"........"', filled(b'"', b":-", b'"', 19), 1),
    "a zip bomb": lambda: zipped(a=bytes(500 * MIB)),
    "a zip of many bombs": lambda: zipped(**{str(n): b"a" * 34 * MIB for n in range(8)}),
    "a zip of many big turn files": lambda: zipped(
        **{str(n): filled(START, ENTRY + b",", b"%d" % n) for n in range(7)}
    ),
    "a zip of many entries": lambda: zipped(**{str(n): b"" for n in range(60_000)}),
    "a paste bomb": lambda: write_paste(bytes(300 * MIB), 1).encode(),
    "many paste bombs": lambda: b"".join(BOMB.replace("TURN 1", f"TURN {n}").encode() for n in range(400)),
    "first lines only": lambda: filled(b"", PASTE[:31].encode(), mib=35),
    "quoted lines": lambda: filled(PASTE[:31].encode(), b"a>\n", mib=35),
    "email of blank lines": lambda: filled(HEAD, b"\n", mib=35),
    "email of headers": lambda: filled(HEAD, b"a:b\n", mib=35),
    "email of parameters": lambda: filled(HEAD + b"Content-Type: multipart/mixed", b';"', b"\n\n", 35),
    "email of parts": lambda: encoded_part("7bit", b"\n--=_x\n\n" * 4 * MIB),
    "email nested deep": lambda: HEAD + nested(b"\n" + b"a" * 31 * MIB, multipart, 100),
    "email with 25 MiB of JSON": lambda: encoded_part("base64", base64.encodebytes(FILE.ljust(25 * MIB))),
    "email with a photo": lambda: mail("Hi", b"GIF8" * 6 * MIB, FILE),
    "email with a photo, forwarded": lambda: mail("Hi", message_from_bytes(mail("Hi", b"GIF8" * 6 * MIB, FILE))),
    "email of short lines": lambda: HEAD + b"\na\n" * 700_000,
    "email of short lines, nested": lambda: HEAD + nested(b"\na\n" * 150_000, multipart, 22),
    "email of short headers": lambda: HEAD + b"a:b\n" * 1_400_000,
    "email of broken headers": lambda: HEAD + b"x\n\n" + b"Content-Type:a\nb\n\n" * 110_000,
    "mbox of broken headers": lambda: filled(b"", b"From a\nFrom: b\n" + (b"a" * 60 + b":\nb\n\n") * 30_000, mib=35),
    "email of long parameters": lambda: encoded_part("7bit", (b"\n--=_x\nContent-Type: a/b" + b';"' * 9000) * 490),
    "email of one line": lambda: filled(HEAD + b"\n\xff", b"a", mib=35),
    "emails in emails": lambda: nested(
        b"\na" * 300_000, lambda data, _: b"Content-Type: message/rfc822\n\n" + data, 30
    ),
    "email with soft breaks": lambda: encoded_part("quoted-printable", b"=\n" * 17 * MIB),
    "email uuencoded": lambda: encoded_part("uuencode", b"begin 644 a\n" + (b"M" + b"A" * 60 + b"\n") * 490_000),
    "mbox of many": lambda: filled(b"", b"From a\nFrom: b\n\n", mib=35),
    "web page of unclosed tags": lambda: b"<html>CITADEL" + b"<a " * 190_000,
    "web page of tags": lambda: filled(b"<html>CITADEL citadel-pbem", b"<a>&lt;", mib=35),
    "wide text": lambda: filled("citadel-pbem CITADEL 😀".encode(), b"a ", mib=35),
    "utf-16 text": lambda: filled("😀 CITADEL".encode("utf-16"), "語".encode("utf-16-le"), mib=35),
    "windows text": lambda: filled(b"CITADEL ", b"\x80", mib=35),
    "many starts of JSON": lambda: filled(b"x ", b'{"format":"citadel-pbem","a":[' + b"[]," * 20_000 + b" ", mib=35),
    "pasted JSON of lists": lambda: filled(b"x " + START, b"[],", b"[]]}", 35),
    "the longest game": lambda: write_turns(long_game().turns),
    "its last turn, short": lambda: short(LONGEST),
    "a thread of 990 on that game": lambda: pastes(map(short, range(LONGEST - 989, LONGEST + 1))),
    "the same as JSON": lambda: b"".join(map(short, range(LONGEST - 989, LONGEST + 1))),
    "200 emails, each quoting all": lambda: quoting_all([write_paste(short(n), n) for n in range(2, 202)]).encode(),
    "990 versions of its last turn": lambda: pastes(short(LONGEST, comment=str(n)) for n in range(990)),
    "990 versions of turn 1,500": lambda: pastes(short(1500, comment=str(n)) for n in range(990)),
    "short turns of 990 games": lambda: pastes(
        [write_turns(long_game().turns[:-1]), *(short(LONGEST, f"{n:064}") for n in range(990))]
    ),
    "a short turn and long files": lambda: pastes(
        [short(LONGEST), *(write_turns(long_game().turns[: -1 - n]) for n in range(7))]
    ),
    "short turns with long orders": lambda: pastes(short(n, orders=LONG_ORDERS) for n in range(9, 35)),
    "a short turn of millions": lambda: filled(SHORT + b'{"orders":{"moves":[', b'{"unit":"H1","path":[]},', b"{}]}}}"),
    "a short turn of 20 MiB of lists": lambda: filled(SHORT + b"[", b"[],", b"[]]}"),
    "a short turn of links": lambda: filled(SHORT + b'{"comment":"', b"<mailto:" + b"a" * 200 + b">", b'"}}'),
    "bombs that fail at the end": lambda: b"".join(
        BOMB.replace("TURN 1", f"TURN {n}").encode()[:-47] + b"A" * 12 + BOMB[-35:].encode() for n in range(400)
    ),
    "a bomb split by a chat": lambda: in_chat(BOMB, "Kim 19:02\n").encode(),
    "chats of short words": lambda: b"".join(
        b"BEGIN CITADEL TURN %d %s END CITADEL TURN" % (n, b"ab " * 340_000) for n in range(45)
    ),
    "chats with many endings": lambda: b"".join(
        b"BEGIN CITADEL TURN %d %s %s END CITADEL TURN" % (n, BOMB[31:600].encode(), b"AAAA%d " * 20 % (*range(20),))
        for n in range(990)
    ),
    "pastes with pluses lost": lambda: b"".join(
        b"BEGIN CITADEL TURN %d\n%s\nEND CITADEL TURN" % (n, (b"a" * 62 + b"\n") * 60) for n in range(990)
    ),
    "unmarked: bombs": lambda: write_paste(START + bytes(19 * MIB), 1).encode()[31:-35].join([b"\n"] * 40),
    "unmarked: zlib headers": lambda: filled(b"", b"eNp ", mib=1),
    "unmarked: cut blocks": lambda: b"".join(DATA[:400] + b" %d\n" % n for n in range(4000)),
    "unmarked: a block, then words": lambda: DATA[:1300] + b"ab " * 330_000,
    "unmarked: stray lines": lambda: filled(PASTE.encode(), (b"Z" * 60 + b"\n") * 3 + b". a\n", mib=2),
    "unmarked: other zlib data": lambda: filled(b"", BOMB.encode()[31:-35] + b"\nand so on\n", mib=1),
    "a paste of backslashes": lambda: PASTE[:900].encode() + b"\\" * 1_000_000 + PASTE[900:].encode(),
    "unmarked: escapes and tags": lambda: zipped(**{str(n): b"<p>%20" * 170_000 for n in range(40)}),
    "unmarked: announcements": lambda: filled(b"", b"Here is turn 5.\n", mib=2),
    "unmarked: lines with spaces": lambda: filled(b"", (b"eNp" + b"aaaaa " * 9 + b"aaaaa\n") * 3, mib=1),
    "last lines only": lambda: b"".join(b"END CITADEL TURN %d abcd\n" % (n % 9999) for n in range(50_000)),
    "cut blocks, each different": lambda: b"".join(PASTE[:300].encode() + b" %d\n" % n for n in range(50_000)),
    "cut blocks with pluses lost": lambda: b"".join(
        b"BEGIN CITADEL TURN %d\n%s" % (n, DATA[:3000].replace(b"+", b" ").replace(b"A", b"")) for n in range(990)
    ),
    "a gzip bomb": lambda: gzip.compress(bytes(500 * MIB)),
    "gzip in gzip": lambda: nested(b"a" * 31 * MIB, lambda data, _: gzip.compress(data, 0), 30),
    "gzip of empty blocks": lambda: filled(gzip.compress(b"")[:10], b"\0\0\0\xff\xff", mib=35),
    "uuencode of 25 MiB": lambda: uuencoded(FILE.ljust(25 * MIB)),
    "uuencode of short lines": lambda: filled(b"begin 644 a\n", b"!\n", mib=35),
    "uuencode of first lines": lambda: filled(b"", b"begin 644 " + b"a" * 9, mib=35),
    "msg with a photo": lambda: compound_file(message("Hi", {"a": b"GIF8" * 8 * MIB, "b": FILE}), shift=12),
    "msg with a long body": lambda: compound_file(message("CITADEL citadel-pbem " + "語" * 17 * MIB), shift=12),
    "msg with sectors in a loop": lambda: looped(msg("Hi", {"a": FILE})).ljust(35 * MIB),
    "msg of 299 attachments": lambda: msg(files={str(n): b"a" * 4000 for n in range(299)}),
    "msg of many streams": lambda: compound_file(
        {str(n): b"a" for n in range(6000)} | {f"z{n:09}": message("a") for n in range(299)}
    ).ljust(35 * MIB),
    "msg of too many streams": lambda: compound_file({str(n): b"a" for n in range(30_000)}).ljust(35 * MIB),
    "winmail of attributes": lambda: filled(winmail(), attribute(2, 0x00069002, b""), mib=35),
    "winmail of properties": lambda: winmail() + attribute(1, 0x00069003, b"\x02\x01\0\x10\x01\0\0" * 4 * MIB),
    "winmail in winmail": lambda: nested(b"a" * 31 * MIB, lambda data, _: winmail(embedded=data), 6),
}


def main(words):
    slowest_refusal = slowest = largest = 0
    chosen = {name: make for name, make in INPUTS.items() if not words or any(word in name for word in words)}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "copy").write_bytes(write_turns(long_game().turns))
        for name, make in chosen.items():
            Path(folder, "input").write_bytes(make())
            command = [sys.executable, "-c", CHILD, Path(folder, "input"), long_game().id, Path(folder, "copy")]
            run = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=300)
            code, seconds, peak = run.stdout.decode().split()
            seconds = float(seconds)
            megabytes = int(peak) * 1024 / 1e6
            slowest = max(slowest, seconds)
            largest = max(largest, megabytes)
            if code == "too-large":
                slowest_refusal = max(slowest_refusal, seconds)
            print(f"{name:<34}{code:<22}{seconds:5.2f} s {megabytes:5.0f} MB", flush=True)
    print(f"{len(chosen)} inputs. Slowest refusal: {slowest_refusal:.2f} s (limit 2)")
    print(f"Slowest of all: {slowest:.2f} s (limit 5). Largest: {largest:.0f} MB (limit 500)")


if __name__ == "__main__":
    main(sys.argv[1:])
