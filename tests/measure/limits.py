"""Time and memory of `verify` on inputs that are made to be costly: python -m tests.measure.limits"""

import base64
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from citadel_pbem.mail.paste import write_paste
from tests.arrivals import FILE, HEAD, PASTE, encoded_part, zipped

MIB = 1024 * 1024
START = b'{"format":"citadel-pbem","version":1,"turns":['
NEWER = b'{"format":"citadel-pbem","version":2,'
CHILD = """
import sys
from citadel_pbem import verify
report = verify(open(sys.argv[1], "rb").read(50 * 1024 * 1024 + 1))
peak = next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1]
print(report.get("code", report["verdict"]), peak)
"""


def filled(head, piece, tail=b"", mib=20):
    return head + piece * ((mib * MIB - len(head) - len(tail)) // len(piece)) + tail


def nested(data, wrap, times):
    for level in range(times):
        data = wrap(data, level)
    return data


def multipart(data, level):
    return b"Content-Type: multipart/mixed; boundary=b%dx\n\n--b%dx\n%s\n--b%dx--\n" % (level, level, data, level)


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
    "a zip of many bombs": lambda: zipped(**{str(n): b"a" * 49 * MIB for n in range(8)}),
    "a zip of many big turn files": lambda: zipped(
        **{str(n): filled(START, ENTRY + b",", b"%d" % n) for n in range(7)}
    ),
    "a zip of many entries": lambda: zipped(**{str(n): b"" for n in range(60_000)}),
    "a paste bomb": lambda: write_paste(bytes(300 * MIB), 1).encode(),
    "many paste bombs": lambda: write_paste(bytes(19 * MIB), 1).encode() * 400,
    "first lines only": lambda: filled(b"", PASTE[:31].encode(), mib=50),
    "quoted lines": lambda: filled(PASTE[:31].encode(), b"a>\n", mib=50),
    "email of blank lines": lambda: filled(HEAD, b"\n", mib=50),
    "email of headers": lambda: filled(HEAD, b"a:b\n", mib=50),
    "email of parameters": lambda: filled(HEAD + b"Content-Type: multipart/mixed", b';"', b"\n\n", 50),
    "email of parts": lambda: encoded_part("7bit", b"\n--=_x\n\n" * 6 * MIB),
    "email nested deep": lambda: HEAD + nested(b"\n" + b"a" * 45 * MIB, multipart, 100),
    "email with 35 MiB of JSON": lambda: encoded_part("base64", base64.encodebytes(FILE.ljust(35 * MIB))),
    "email with soft breaks": lambda: encoded_part("quoted-printable", b"=\n" * 24 * MIB),
    "email uuencoded": lambda: encoded_part("uuencode", b"begin 644 a\n" + (b"M" + b"A" * 60 + b"\n") * 490_000),
    "mbox of many": lambda: filled(b"", b"From a\nFrom: b\n\n", mib=50),
    "web page of tags": lambda: filled(b"<html>CITADEL citadel-pbem", b"<a>&lt;", mib=50),
    "wide text": lambda: filled("citadel-pbem CITADEL 😀".encode(), b"a ", mib=50),
    "utf-16 text": lambda: filled("😀 CITADEL".encode("utf-16"), "語".encode("utf-16-le"), mib=50),
    "windows text": lambda: filled(b"CITADEL ", b"\x80", mib=50),
    "many starts of JSON": lambda: filled(b"x ", b'{"format":"citadel-pbem","a":[' + b"[]," * 20_000 + b" ", mib=50),
    "pasted JSON of lists": lambda: filled(b"x " + START, b"[],", b"[]]}", 50),
}


def main():
    worst = [0, 0]
    with tempfile.TemporaryDirectory() as folder:
        for name, make in INPUTS.items():
            Path(folder, "input").write_bytes(make())
            start = time.perf_counter()
            run = subprocess.run(
                [sys.executable, "-c", CHILD, Path(folder, "input")], stdout=subprocess.PIPE, check=True, timeout=60
            )
            seconds, (code, peak) = time.perf_counter() - start, run.stdout.decode().split()
            megabytes = int(peak) * 1024 / 1e6
            worst = [max(worst[0], seconds), max(worst[1], megabytes)]
            print(f"{name:<34}{code:<18}{seconds:5.2f} s {megabytes:5.0f} MB", flush=True)
    print(f"{len(INPUTS)} inputs. Worst: {worst[0]:.2f} s (limit 2), {worst[1]:.0f} MB (limit 500)")


if __name__ == "__main__":
    main()
