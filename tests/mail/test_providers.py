import pytest

from citadel_pbem.errors import Refusal
from citadel_pbem.mail.account import make_account, stored_account
from citadel_pbem.mail.providers import PROVIDERS
from citadel_pbem.mail.servers import open_inbox, try_account
from citadel_pbem.profile.home import Profile
from tests.helpers.mail_games import EVIL
from tests.helpers.mail_servers import HOST, PASSWORD

SIGN_IN = rb"^\S+ (LOGIN|AUTHENTICATE) "
NEEDS = [("kim@mail.com", "paid plan"), ("kim@zohomail.eu", "paid plan"), ("kim@bk.ru", "Make an app password")]


@pytest.mark.parametrize(
    ("address", "smtp", "imap", "logins"),
    [
        ("kim@yahoo.co.uk", "smtp.mail.yahoo.com", "imap.mail.yahoo.com", None),
        ("kim@yahoo.co.jp", "smtp.mail.yahoo.co.jp", "imap.mail.yahoo.co.jp", ("kim", "kim")),
        ("kim@icloud.com", "smtp.mail.me.com", "imap.mail.me.com", ("kim@icloud.com", "kim")),
        ("kim@web.de", "smtp.web.de", "imap.web.de", ("kim", "kim")),
        ("kim@aol.com", "smtp.aol.com", "imap.aol.com", None),
        ("kim@gmx.de", "mail.gmx.net", "imap.gmx.net", None),
        ("kim@gmx.co.uk", "mail.gmx.com", "imap.gmx.com", None),
        ("kim@zohomail.eu", "smtp.zoho.eu", "imap.zoho.eu", None),
        ("kim@posteo.net", "posteo.de", "posteo.de", None),
    ],
)
def test_an_address_fills_in_its_servers(address, smtp, imap, logins):
    account = make_account(address)
    assert (account.smtp.host, account.imap.host) == (smtp, imap)
    assert (account.login(account.smtp), account.login(account.imap)) == (logins or (address, address))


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
