"""Real certificates with one fault each: the message names that fault, and no password leaves the computer."""

import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.helpers.mail_games import codes, signed_turn_3, status
from tests.helpers.mail_servers import HOST, PASSWORD

evil = pytest.fixture(signed_turn_3, name="evil")
PEM = serialization.Encoding.PEM
# Each of these is in the message about its own cause, and in no other.
NAME, DATE, SCANNER = "server's name", "computer's date", "checking of encrypted mail"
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


def new_key():
    return ec.generate_private_key(ec.SECP256R1())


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
    issuer, issuer_key = ("Server", key) if fault == "signed by itself" else ("Authority", authority_key)
    days = {"expired": (-10, -5), "not yet valid": (5, 10)}.get(fault, ())
    name = x509.DNSName("mail.example.org") if fault == "another name" else x509.IPAddress(ip_address(HOST))
    made = begin("Server", issuer, key, *days).add_extension(x509.SubjectAlternativeName([name]), critical=False)
    if fault != "no authority key identifier":
        identifier = x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key())
        made = made.add_extension(identifier, critical=False)
    return made.sign(new_key() if fault == "forged signature" else issuer_key, hashes.SHA256())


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
def present(cli, evil, post):
    """Has the SMTP servers and the IMAP relay show a certificate with a fault, and Evil trust its authority."""

    def change(fault):
        key, authority_key = new_key(), new_key()
        authority = authority_certificate("Authority", authority_key, fault).public_bytes(PEM)
        chain = key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        chain += server_certificate(key, authority_key, fault).public_bytes(PEM)
        Path("server.pem").write_bytes(chain + authority if fault.endswith("sent along") else chain)
        if not fault.startswith("unknown authority"):
            Path("authority.pem").write_bytes(authority + Path(post.authority).read_bytes())
            cli("evil", "account", "--certificates", "authority.pem")
        shown = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        shown.load_cert_chain("server.pem")
        # The servers outlive the test, so each handshake is lent this certificate and theirs stays as it is.
        post.tls.sni_callback = lambda connection, *_: setattr(connection, "context", shown)

    yield change
    post.tls.sni_callback = None


def test_the_same_certificate_with_no_fault_signs_in(cli, post, present):
    present("none")
    cli("evil", "account", "--test")
    assert post.logins == [PASSWORD.encode()] and post.count(PASSWORD.encode()) == 1


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_named_and_gets_no_password_and_the_turn_waits(cli, evil, post, present, fault):
    present(fault)
    cause, steps = FAULTS[fault]
    to_fetch, to_send = cli("evil", "mail", status=2).problems
    after_starttls = cli("evil", "account", "--smtp", post.smtp_server("starttls"), "--test", status=2)
    for problem in (to_fetch, to_send, vars(after_starttls)):
        message = problem["message"]
        assert problem["code"] == "bad-certificate" and cause in message
        assert {step for step in (NAME, DATE, SCANNER) if step in message} == steps
        assert "another way" in message and "--" not in message
    assert post.logins == post.commands == [] and status(cli, evil) == "unsent"
    post.tls.sni_callback = None
    assert cli("evil", "mail").sent == [evil.game.id]


@pytest.mark.parametrize("security", ["tls", "starttls"])
@pytest.mark.parametrize("step", [NAME, SCANNER])
def test_both_servers_are_checked_for_their_host_name_and_their_authority(cli, evil, post, security, step):
    flags = post.account_flags("evil", security)
    flags = flags[:2] + flags[4:] if step == SCANNER else [it.replace(HOST, "localhost") for it in flags]
    cli("evil", "account", *flags)
    result = cli("evil", "mail", status=2)
    assert codes(result) == ["bad-certificate"] * 2 and post.logins == []
    assert all(step in problem["message"] for problem in result.problems)


def test_a_missing_file_of_authorities_is_told_from_one_that_holds_none(cli, evil):
    assert "cannot be read" in cli("evil", "account", "--certificates", "own.pem", "--test", status=2).message
    Path("own.pem").write_text("Dear Kim")
    assert "holds no certificate" in cli("evil", "account", "--certificates", "own.pem", "--test", status=2).message
