"""Signatures that the library accepts, and that the format refuses. Each fails just one of the two checks."""

import hashlib
from contextlib import suppress

import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from citadel_pbem.chain.keys import PublicKey

P = 2**255 - 19
ORDER = 2**252 + 27742317777372353535851937790883648493
Y = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826
SEED = bytes(32)
POINT = Ed25519PrivateKey.from_private_bytes(SEED).public_key().public_bytes_raw()
SCALAR = int.from_bytes(hashlib.sha512(SEED).digest()[:32], "little") & (2**254 - 8) | 2**254  # RFC 8032, 5.1.5


def little(number):
    return number.to_bytes(32, "little")


def library_accepts(key, message, signature):
    with suppress(InvalidSignature):
        Ed25519PublicKey.from_public_bytes(key).verify(signature, message)
        return True
    return False


@pytest.mark.parametrize("y", [0, 1, P - 1, Y, P - Y, P, P + 1, Y + 2**255, 2**255], ids=range(9))
def test_a_weak_key_signs_nothing_even_with_a_sound_signature(y):
    signature = POINT + little(SCALAR % ORDER)
    # Under a key of order 8, this passes for one message in eight.
    messages = [b"%d" % number for number in range(200) if library_accepts(little(y), b"%d" % number, signature)]
    if not messages:
        pytest.skip("this build of the library refuses the key by itself")
    assert not PublicKey(little(y).hex()).signed(messages[0], signature.hex())


def test_a_signature_with_a_weak_point_fails_even_under_a_sound_key():
    challenge = int.from_bytes(hashlib.sha512(little(1) + POINT + b"turn").digest(), "little")
    signature = little(1) + little(challenge * SCALAR % ORDER)
    if not library_accepts(POINT, b"turn", signature):
        pytest.skip("this build of the library refuses the signature by itself")
    key = PublicKey(POINT.hex())
    assert not key.signed(b"turn", signature.hex())
    assert key.signed(b"turn", Ed25519PrivateKey.from_private_bytes(SEED).sign(b"turn").hex())
