"""Real certificates with one fault each: the message names that fault, and no password leaves the computer."""

import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from citadel_pbem.errors import Refusal
from citadel_pbem.mail import servers
from citadel_pbem.mail.account import make_account
from tests.helpers.mail_games import EVIL, codes, signed_turn_3, status
from tests.helpers.mail_servers import HOST, PASSWORD

evil = pytest.fixture(signed_turn_3, name="evil")
AUTHORITY = "authority.pem"
PEM = serialization.Encoding.PEM
# Each of these is in the message about its own cause, and in no other.
NAME = "server's name"
DATE = "computer's date"
SCANNER = "checking of encrypted mail"
FAULTS = {
    "another name": ("another name", {NAME}),
    "expired": ("run out", {DATE}),
    "not yet valid": ("not valid yet", {DATE}),
    "unknown authority": ("does not know", {SCANNER}),
    "unknown authority sent along": ("does not know", {SCANNER}),
    "signed by itself": ("does not know", {SCANNER}),
    "constraints not critical": ("Norton and Avast", {SCANNER}),
    "no authority key identifier": ("Norton and Avast", {SCANNER}),
    "no subject key identifier": ("Norton and Avast", {SCANNER}),
    "no key usage": ("Norton and Avast", {SCANNER}),
    "forged signature": ("signature failure", set()),
}


def begin(subject, issuer, key, first_day=-10, last_day=10):
    now = datetime.now(UTC)
    return x509.CertificateBuilder(
        subject_name=x509.Name.from_rfc4514_string(f"CN={subject}"),
        issuer_name=x509.Name.from_rfc4514_string(f"CN={issuer}"),
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=now + timedelta(days=first_day),
        not_valid_after=now + timedelta(days=last_day),
    )


def authority_certificate(name, key, fault):
    made = begin(name, name, key)
    made = made.add_extension(x509.BasicConstraints(True, None), critical=fault != "constraints not critical")
    if fault != "no subject key identifier":
        made = made.add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    if fault != "no key usage":
        signs_certificates = x509.KeyUsage(False, False, False, False, False, True, True, False, False)
        made = made.add_extension(signs_certificates, critical=True)
    return made.sign(key, hashes.SHA256())


def server_certificate(key, authority_key, fault):
    issuer = "Authority"
    if fault == "signed by itself":
        issuer = "Server"
        authority_key = key
    days = {"expired": (-10, -5), "not yet valid": (5, 10)}.get(fault, ())
    made = begin("Server", issuer, key, *days)
    name = x509.IPAddress(ip_address(HOST))
    if fault == "another name":
        name = x509.DNSName("mail.example.org")
    made = made.add_extension(x509.SubjectAlternativeName([name]), critical=False)
    if fault != "no authority key identifier":
        identifier = x509.AuthorityKeyIdentifier.from_issuer_public_key(authority_key.public_key())
        made = made.add_extension(identifier, critical=False)
    if fault == "forged signature":
        return made.sign(new_key(), hashes.SHA256())
    return made.sign(authority_key, hashes.SHA256())


def new_key():
    return ec.generate_private_key(ec.SECP256R1())


@pytest.fixture(autouse=True)
def strict(monkeypatch):
    """Makes an older Python check as 3.13 does. A newer one is left as it is."""
    usual = ssl.create_default_context
    if usual().verify_flags & ssl.VERIFY_X509_STRICT:
        return

    def create(*args, **options):
        context = usual(*args, **options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", create)


@pytest.fixture
def present(post):
    """Has the SMTP servers and the IMAP relay show a certificate with a fault, and writes the authority to trust."""

    def change(fault):
        key = new_key()
        authority_key = new_key()
        authority = authority_certificate("Authority", authority_key, fault)
        chain = key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        chain += server_certificate(key, authority_key, fault).public_bytes(PEM)
        if fault == "unknown authority sent along":
            chain += authority.public_bytes(PEM)
        Path("server.pem").write_bytes(chain)
        if fault.startswith("unknown authority"):
            authority = authority_certificate("Another authority", new_key(), fault)
        Path(AUTHORITY).write_bytes(authority.public_bytes(PEM))
        shown = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        shown.load_cert_chain("server.pem")
        # The servers outlive the test, so each handshake is lent this certificate and theirs stays as it is.
        post.tls.sni_callback = lambda connection, *_: setattr(connection, "context", shown)

    yield change
    post.tls.sni_callback = None


def account_at(post, security="tls", host=HOST, certificates=AUTHORITY):
    smtp = f"{host}:{post.smtp[security].port}:{security}"
    return make_account(EVIL, smtp, f"{host}:{post.imap_tls[EVIL]}:tls", certificates=certificates)


def refusal_to_send(account):
    with pytest.raises(Refusal) as refused:
        servers.try_account(account, PASSWORD)
    return refused.value


def refusal_to_fetch(account):
    with pytest.raises(Refusal) as refused, servers.open_inbox(account, PASSWORD):
        pass
    return refused.value


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_the_same_certificate_with_no_fault_signs_in(post, present, security):
    present("none")
    servers.try_account(account_at(post, security), PASSWORD)
    assert post.logins == [PASSWORD.encode()]
    assert post.count(PASSWORD.encode()) == 1


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_named_and_gets_no_password(post, present, fault):
    present(fault)
    cause, steps = FAULTS[fault]
    for refusal in (
        refusal_to_send(account_at(post)),
        refusal_to_send(account_at(post, "starttls")),
        refusal_to_fetch(account_at(post)),
    ):
        assert refusal.code == "bad-certificate"
        assert cause in refusal.message
        assert {step for step in (NAME, DATE, SCANNER) if step in refusal.message} == steps
        assert "another way" in refusal.message
        assert "--" not in refusal.message
    assert post.logins == []
    assert post.commands == []


def test_a_wrong_host_name_is_named_as_a_wrong_address_is(post):
    account = account_at(post, host="localhost", certificates=post.authority)
    assert NAME in refusal_to_send(account).message
    assert NAME in refusal_to_fetch(account).message


def test_an_unknown_authority_is_named_after_imap_starttls(post):
    account = make_account(EVIL, f"{HOST}:{post.smtp['tls'].port}", f"{HOST}:{post.imap[EVIL]}:starttls")
    assert SCANNER in refusal_to_fetch(account).message


def test_a_turn_waits_behind_a_scanner_and_goes_once_it_is_off(cli, evil, post, present):
    present("constraints not critical")
    with Path(AUTHORITY).open("ab") as trusted:
        trusted.write(Path(post.authority).read_bytes())
    cli("evil", "account", *post.account_flags("evil"), "--certificates", AUTHORITY)
    result = cli("evil", "mail", status=2)
    assert codes(result) == ["bad-certificate"] * 2
    assert SCANNER in result.message
    assert status(cli, evil) == "unsent"
    post.tls.sni_callback = None
    assert cli("evil", "mail").sent == [evil.game.id]


def test_a_missing_file_of_authorities_is_told_from_one_that_holds_none(post):
    assert "cannot be read" in refusal_to_send(account_at(post)).message
    Path(AUTHORITY).write_text("Dear Kim")
    assert "holds no certificate" in refusal_to_send(account_at(post)).message
