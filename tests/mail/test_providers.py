"""What an address alone tells of its provider's servers, and the advice that goes with them."""

import pytest

from citadel_pbem.errors import Refusal
from citadel_pbem.mail.account import make_account, stored_account
from citadel_pbem.mail.providers import PROVIDERS, SIGN_IN_WITHOUT_DOMAIN
from citadel_pbem.mail.servers import open_inbox, try_account
from citadel_pbem.profile.profile import Profile
from tests.helpers.mail_games import EVIL
from tests.helpers.mail_servers import HOST, PASSWORD

SIGN_IN = rb"^\S+ (LOGIN|AUTHENTICATE) "
NEEDS = [("kim@mail.com", "paid plan"), ("kim@zohomail.eu", "paid plan"), ("kim@bk.ru", "Make an app password")]
WITH_PASSWORDS = [name for name in PROVIDERS if name != "Outlook"]


def accounts_at(provider):
    """The account that the address alone gives, at each of the provider's domains."""
    return [make_account(f"kim@{domain}") for domain in PROVIDERS[provider].domains]


def is_within(host, domain):
    return host == domain or host.endswith(f".{domain}")


def sign_in_names(account):
    return account.sign_in_name(account.smtp), account.sign_in_name(account.imap)


@pytest.mark.parametrize("provider", WITH_PASSWORDS)
def test_every_address_of_a_provider_fills_in_its_servers_whatever_its_capitals(provider):
    listed = PROVIDERS[provider]
    assert listed.domains
    for domain in listed.domains:
        for address in (f"kim@{domain}", f"Kim@{domain.upper()}"):
            account = make_account(address)
            assert (account.address, account.smtp, account.imap) == (address, listed.smtp, listed.imap)


@pytest.mark.parametrize("provider", WITH_PASSWORDS)
def test_a_password_goes_only_to_a_domain_of_its_own_provider(provider):
    domains = PROVIDERS[provider].domains
    for account in accounts_at(provider):
        assert any(is_within(account.smtp.host, domain) and is_within(account.imap.host, domain) for domain in domains)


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
    account = accounts_at(provider)[0]
    smtp, imap = account.smtp, account.imap
    if smtp.host != imap.host:
        assert "smtp" in smtp.host or smtp.host.startswith("mail.")
        assert "imap" in imap.host
    assert smtp.port in (465, 587) and imap.port == 993
    assert make_account(account.address, f"{smtp.host}:{smtp.port}", f"{imap.host}:{imap.port}") == account


@pytest.mark.parametrize("provider", WITH_PASSWORDS)
def test_the_name_to_sign_in_with_is_the_address_unless_the_server_wants_no_domain(provider):
    for account in accounts_at(provider):
        whole = account.address
        exceptions = {"Yahoo Japan": ("kim", "kim"), "web.de": ("kim", "kim"), "iCloud": (whole, "kim")}
        assert sign_in_names(account) == exceptions.get(provider, (whole, whole))
        assert sign_in_names(make_account(whole, user="lee")) == ("lee", "lee")


def test_every_server_that_wants_no_domain_is_a_providers():
    accounts = [accounts_at(provider)[0] for provider in WITH_PASSWORDS]
    hosts = {server.host for account in accounts for server in (account.smtp, account.imap)}
    assert hosts >= SIGN_IN_WITHOUT_DOMAIN


def test_every_outlook_address_is_refused_with_advice():
    outlook = PROVIDERS["Outlook"]
    for domain in outlook.domains:
        with pytest.raises(Refusal) as refused:
            make_account(f"kim@{domain}")
        assert (refused.value.code, refused.value.message) == ("oauth-only", outlook.advice)


@pytest.mark.parametrize("domain", ["yahoo.zz", "fastmail.co.zz", "live.io", "me.company.org", "mail.gmail.com"])
def test_a_domain_that_only_looks_like_a_providers_gets_no_servers(domain):
    with pytest.raises(Refusal) as refused:
        make_account(f"kim@{domain}")
    assert refused.value.code == "unknown-provider"


def test_no_domain_has_two_providers():
    domains = [domain for provider in PROVIDERS.values() for domain in provider.domains]
    assert len(domains) == len(set(domains))


def test_outlook_is_explained(cli):
    refusal = cli("me", "account", "--address", "kim@hotmail.co.uk", status=2)
    assert refusal.code == "oauth-only" and "compose page" in refusal.message


def test_a_stored_japanese_account_no_longer_points_at_the_other_yahoo(tmp_path):
    (tmp_path / "account.json").write_bytes(
        b'{"address":"kim@yahoo.co.jp","smtp":{"host":"smtp.mail.yahoo.com","port":465,"security":"tls"},'
        b'"imap":{"host":"imap.mail.yahoo.com","port":993,"security":"tls"},"user":"","certificates":""}'
    )
    assert stored_account(Profile.open(tmp_path)) == make_account("kim@yahoo.co.jp")


def account_at(post, address):
    """An address of a real provider, with the servers on loopback."""
    smtp = f"{HOST}:{post.smtp['tls'].port}"
    return make_account(address, smtp, f"{HOST}:{post.imap_tls[EVIL]}", EVIL, post.authority)


def imap_refusal(post, address, answer, command=SIGN_IN):
    post.imap_faults[command] = answer
    with pytest.raises(Refusal) as refused, open_inbox(account_at(post, address), PASSWORD):
        pass
    return refused.value


@pytest.mark.parametrize(("address", "need"), NEEDS)
@pytest.mark.parametrize(
    ("command", "answer", "code"),
    [
        (SIGN_IN, b"NO [ALERT] You are yet to enable IMAP for your account", "account-refused"),
        (SIGN_IN, b"NO IMAP is not enabled", "account-refused"),
        (b"EXAMINE", b"NO IMAP access is disabled", "account-refused"),
        (SIGN_IN, b"NO [AUTHENTICATIONFAILED] Application password is REQUIRED", "wrong-password"),
        (SIGN_IN, b"NO Bad password, or IMAP is disabled", "wrong-password"),
        (SIGN_IN, b"NO authentication failed", "wrong-password"),
    ],
)
def test_a_refusal_to_fetch_says_what_the_provider_needs(post, address, need, command, answer, code):
    refusal = imap_refusal(post, address, answer, command)
    assert refusal.code == code
    assert need in refusal.message


@pytest.mark.parametrize(("address", "need"), NEEDS)
@pytest.mark.parametrize(
    ("answer", "code"), [("554 5.7.8 Access restricted", "account-refused"), ("535 5.7.0 No", "wrong-password")]
)
def test_a_refusal_to_send_says_what_the_provider_needs(post, address, need, answer, code):
    post.smtp_faults["AUTH"] = answer
    with pytest.raises(Refusal) as refused:
        try_account(account_at(post, address), PASSWORD)
    assert refused.value.code == code
    assert need in refused.value.message


def test_a_provider_with_free_imap_is_not_said_to_cost_money(post):
    refusal = imap_refusal(post, "kim@gmx.de", b"NO IMAP is not enabled")
    assert "allow IMAP" in refusal.message
    assert "paid" not in refusal.message


@pytest.mark.parametrize("address", ["kim@gmail.com", "kim@example.org"])
def test_a_suspended_account_is_not_sent_after_another_password(post, address):
    refusal = imap_refusal(post, address, b"NO [CONTACTADMIN] Suspended")
    assert refusal.code == "account-refused"
    assert "password" not in refusal.message


def test_a_busy_server_is_no_reason_to_pay(post):
    refusal = imap_refusal(post, "kim@zoho.com", b"NO [UNAVAILABLE] IMAP is disabled for an hour")
    assert refusal.code == "server-unavailable"
    assert "paid" not in refusal.message
