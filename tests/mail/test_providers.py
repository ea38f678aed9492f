"""What an address alone tells of its provider's servers."""

from pathlib import Path

import pytest

from citadel_pbem.mail.account import make_account
from citadel_pbem.mail.providers import PROVIDERS, SIGN_IN_WITHOUT_DOMAIN
from tests.helpers.doors import account_of, refusal_of

WITH_PASSWORDS = {name: provider for name, provider in PROVIDERS.items() if name != "Outlook"}


def is_within(host, domain):
    return host == domain or host.endswith(f".{domain}")


def sign_in_names(account):
    return account.sign_in_name(account.smtp), account.sign_in_name(account.imap)


@pytest.mark.parametrize("provider", WITH_PASSWORDS.values(), ids=list(WITH_PASSWORDS))
def test_every_address_of_a_provider_fills_in_its_own_servers_whatever_its_capitals(provider):
    smtp, imap = provider.smtp, provider.imap
    assert any(is_within(smtp.host, domain) and is_within(imap.host, domain) for domain in provider.domains)
    for domain in provider.domains:
        for address in (f"kim@{domain}", f"Kim@{domain.upper()}"):
            account = make_account(address)
            assert (account.address, account.smtp, account.imap) == (address, smtp, imap)


@pytest.mark.parametrize(
    ("domain", "company"),
    [
        ("yahoo.co.uk", "yahoo.com"),
        ("yahoo.co.jp", "yahoo.co.jp"),
        ("icloud.com", "me.com"),
        ("web.de", "web.de"),
        ("aol.com", "aol.com"),
        ("gmx.de", "gmx.net"),
        ("gmx.co.uk", "gmx.com"),
        ("zohomail.eu", "zoho.eu"),
        ("posteo.net", "posteo.de"),
    ],
)
def test_companies_with_like_names_or_one_owner_are_not_mixed_up(domain, company):
    account = make_account(f"kim@{domain}")
    assert is_within(account.smtp.host, company) and is_within(account.imap.host, company)


@pytest.mark.parametrize("provider", WITH_PASSWORDS)
def test_each_server_has_the_name_port_and_encryption_of_its_job(provider):
    account = make_account(f"kim@{PROVIDERS[provider].domains[0]}")
    smtp, imap = account.smtp, account.imap
    if smtp.host != imap.host:
        assert "smtp" in smtp.host or smtp.host.startswith("mail.")
        assert "imap" in imap.host
    assert smtp.port in (465, 587) and imap.port == 993
    assert make_account(account.address, f"{smtp.host}:{smtp.port}", f"{imap.host}:{imap.port}") == account


@pytest.mark.parametrize("provider", WITH_PASSWORDS)
def test_the_name_to_sign_in_with_is_the_address_unless_the_server_wants_no_domain(provider):
    whole = f"kim@{PROVIDERS[provider].domains[0]}"
    exceptions = {"Yahoo Japan": ("kim", "kim"), "web.de": ("kim", "kim"), "iCloud": (whole, "kim")}
    assert sign_in_names(make_account(whole)) == exceptions.get(provider, (whole, whole))
    assert sign_in_names(make_account(whole, user="lee")) == ("lee", "lee")


def test_every_server_that_wants_no_domain_is_a_providers():
    hosts = {server.host for provider in WITH_PASSWORDS.values() for server in (provider.smtp, provider.imap)}
    assert hosts >= SIGN_IN_WITHOUT_DOMAIN


def test_an_outlook_address_is_refused_with_advice(cli):
    refusal = cli("me", "account", "--address", "kim@hotmail.co.uk", status=2)
    assert refusal.code == "oauth-only" and "compose page" in refusal.message


@pytest.mark.parametrize("domain", ["yahoo.zz", "fastmail.co.zz", "live.io", "me.company.org", "mail.gmail.com"])
def test_a_domain_that_only_looks_like_a_providers_gets_no_servers(domain):
    assert refusal_of(make_account, f"kim@{domain}").code == "unknown-provider"


def test_no_domain_has_two_providers():
    domains = [domain for provider in PROVIDERS.values() for domain in provider.domains]
    assert len(domains) == len(set(domains))


def test_a_stored_japanese_account_no_longer_points_at_the_other_yahoo():
    Path("account.json").write_bytes(
        b'{"address":"kim@yahoo.co.jp","smtp":{"host":"smtp.mail.yahoo.com","port":465,"security":"tls"},'
        b'"imap":{"host":"imap.mail.yahoo.com","port":993,"security":"tls"},"user":"","certificates":""}'
    )
    assert account_of(Path.cwd()) == make_account("kim@yahoo.co.jp")
