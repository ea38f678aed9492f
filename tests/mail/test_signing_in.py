"""The account's password, and what real servers on loopback say to it. Each refusal names its true cause."""

from base64 import b64encode

import keyring
import pytest

from citadel_pbem.mail import servers
from tests.helpers.doors import stored_json
from tests.helpers.mail_games import EVIL, codes, kinds, signed_turn_3, status
from tests.helpers.mail_servers import HANG_UP, HOST, PASSWORD, SIGN_IN, STALL, MemoryKeyStore, free_port

evil = pytest.fixture(signed_turn_3, name="evil")
ACCENTS = "crème brûlée"


@pytest.mark.parametrize("priority", [1, 0.5])
def test_the_password_goes_only_to_a_recommended_key_store(cli, post, monkeypatch, priority):
    store = MemoryKeyStore()
    store.priority = priority
    monkeypatch.setattr(keyring, "get_keyring", lambda: store)
    cli("evil", "account", *post.account_flags("evil"))
    monkeypatch.delenv("CITADEL_PBEM_MAIL_PASSWORD")
    assert list(store.passwords.values()) == [PASSWORD] * (priority == 1)
    cli("evil", "mail", status=0 if priority == 1 else 2)
    cli("evil", "account", "--remove")
    assert store.passwords == {}


def test_the_account_changes_without_its_address_being_given_again(cli, evil, monkeypatch):
    before = stored_json("evil/account.json")
    monkeypatch.delenv("CITADEL_PBEM_MAIL_PASSWORD")
    cli("evil", "account", "--smtp", f"{HOST}:2525:starttls", "--user", "kim")
    after = stored_json("evil/account.json")
    assert after["smtp"]["port"] == 2525 and after == before | {"smtp": after["smtp"], "user": "kim"}
    # Another server is not given the old password.
    assert cli("evil", "account", "--imap", "other.invalid", status=2).code == "no-passphrase"
    assert cli("nobody", "account", "--user", "kim", status=2).code == "no-account"


@pytest.mark.parametrize("typed", ["wrong", "wröng"])
def test_a_password_that_the_inbox_refuses_is_not_tried_for_sending(cli, evil, post, monkeypatch, typed):
    monkeypatch.setenv("CITADEL_PBEM_MAIL_PASSWORD", typed)
    assert codes(cli("evil", "mail", status=2)) == ["wrong-password"]
    assert (post.count(SIGN_IN), post.logins, status(cli, evil)) == (1, [], "unsent")
    assert cli("evil", "account", "--test", status=2).code == "wrong-password"


def test_a_server_with_no_tls_gets_no_password(cli, evil, post):
    for security, code in (("starttls", "no-tls"), ("tls", "no-tls"), ("none", "bad-server")):
        assert cli("evil", "account", "--smtp", post.smtp_server("clear", security), "--test", status=2).code == code
    assert post.logins == []


def test_a_port_that_nothing_listens_on_is_named(cli, evil):
    refusal = cli("evil", "account", "--smtp", f"{HOST}:{free_port()}", "--test", status=2)
    assert "nothing answers on port" in refusal.message


@pytest.mark.parametrize(
    ("step", "answer", "code", "later"),
    [
        ("AUTH", "535 5.7.8 Bad credentials", "wrong-password", False),
        ("AUTH", "454 4.7.0 Our database is down", "server-unavailable", True),
        ("AUTH", "554 5.7.1 This account is suspended", "account-refused", False),
        ("MAIL", "553 5.7.1 You do not own that address", "send-refused", False),
        ("RCPT", "550 5.1.1 No such mailbox", "address-refused", False),
        ("RCPT", "450 4.2.0 Greylisted", "send-refused", True),
        ("DATA", "554 5.7.1 It looks like spam", "send-refused", False),
        ("DATA", "451 4.3.0 Queue full", "send-refused", True),
    ],
)
def test_what_smtp_refuses_is_quoted_with_whether_to_wait(cli, evil, post, step, answer, code, later):
    post.smtp_faults[step] = answer  # After a refused AUTH, it hangs up.
    (problem,) = cli("evil", "mail", status=2).problems
    assert problem["code"] == code and answer in problem["message"] and ("Try later" in problem["message"]) == later


def test_a_servers_words_are_plain_text_and_never_hold_the_password(cli, evil, post):
    post.smtp_faults["DATA"] = "554-\x1b[2JSee\r\n554 the rules"
    assert "“554 [2JSee the rules”" in cli("evil", "mail", status=2).message
    post.smtp_faults["AUTH"] = f"535 {PASSWORD[:9]}... is not it"
    assert "(code 535)" in cli("evil", "mail", status=2).message
    post.imap_faults[SIGN_IN] = f"NO {PASSWORD} is not it".encode()
    assert "is not it" not in cli("evil", "mail", status=2).message


@pytest.mark.parametrize(
    ("command", "fault", "code", "words"),
    [
        (SIGN_IN, b"NO [UNAVAILABLE] Back in an hour", "server-unavailable", "“[UNAVAILABLE] Back in an hour”"),
        (SIGN_IN, b"NO [ALERT] Too many simultaneous connections", "server-unavailable", "Try later"),
        (SIGN_IN, b"NO [ALERT] IMAP is turned off", "account-refused", "IMAP is turned off"),
        (SIGN_IN, b"NO [ALERT] Application-specific password needed", "wrong-password", "app password"),
        (SIGN_IN, b"NO [AUTHENTICATIONFAILED] No", "wrong-password", "refused the name or password"),
        (SIGN_IN, HANG_UP, "no-connection", "dropped"),
        (SIGN_IN, STALL, "no-connection", "no answer"),
        (b"EXAMINE", b"NO [UNAVAILABLE] Being moved", "server-unavailable", "“[UNAVAILABLE] Being moved”"),
    ],
)
def test_what_imap_refuses_is_a_notice_until_it_is_mended(cli, evil, post, monkeypatch, command, fault, code, words):
    monkeypatch.setattr(servers, "PATIENCE", 2 if fault == STALL else 30)
    post.imap_faults[command] = fault
    result = cli("evil", "mail", status=2)
    assert codes(result) == [code] and words in result.message
    assert bool(result.sent) == (code != "wrong-password") and kinds(cli("evil", "games")) == ["mail-account"]
    post.imap_faults.clear()
    assert cli("evil", "mail").notices == []


@pytest.mark.parametrize(
    ("domain", "step", "answer", "code", "advice"),
    [
        (
            "mail.com",
            SIGN_IN,
            b"NO [ALERT] You are yet to enable IMAP for your account",
            "account-refused",
            "paid plan",
        ),
        ("zohomail.eu", SIGN_IN, b"NO IMAP is not enabled", "account-refused", "paid plan"),
        ("bk.ru", b"EXAMINE", b"NO IMAP access is disabled", "account-refused", "Make an app password"),
        ("fastmail.com", SIGN_IN, b"NO IMAP is not enabled", "account-refused", "Basic plan has no IMAP"),
        ("gmx.de", SIGN_IN, b"NO IMAP is not enabled", "account-refused", "allow IMAP"),
        ("bk.ru", SIGN_IN, b"NO [AUTHENTICATIONFAILED] Password is REQUIRED", "wrong-password", "Make an app password"),
        ("mail.com", SIGN_IN, b"NO Bad password, or IMAP is disabled", "wrong-password", "paid plan"),
        ("zohomail.eu", SIGN_IN, b"NO authentication failed", "wrong-password", "paid plan"),
        ("gmail.com", SIGN_IN, b"NO [CONTACTADMIN] Suspended", "account-refused", "”. Ask your provider"),
        ("example.org", SIGN_IN, b"NO [CONTACTADMIN] Suspended", "account-refused", "”. Ask your provider"),
        ("zoho.com", SIGN_IN, b"NO [UNAVAILABLE] IMAP is disabled for an hour", "server-unavailable", "Try later"),
        ("mail.com", "AUTH", "554 5.7.8 Access restricted", "account-refused", "paid plan"),
        ("bk.ru", "AUTH", "535 5.7.0 No", "wrong-password", "Make an app password"),
    ],
)
def test_a_refusal_says_what_that_provider_needs_and_no_more(cli, post, domain, step, answer, code, advice):
    faults = post.smtp_faults if step == "AUTH" else post.imap_faults
    faults[step] = answer
    on_loopback = [*post.account_flags("evil"), "--user", EVIL]
    refusal = cli("me", "account", *on_loopback, "--address", f"kim@{domain}", "--test", status=2)
    assert refusal.code == code and advice in refusal.message
    assert ("paid" in refusal.message) == ("paid" in advice)


@pytest.mark.parametrize("method", ["PLAIN", "LOGIN", "CRAM-MD5"])
def test_each_method_of_signing_in_to_send_tries_a_password_once(cli, evil, post, method):
    post.methods, post.password = f"XOAUTH2 {method}", "another"
    assert codes(cli("evil", "mail", status=2)) == ["wrong-password"]
    post.password = PASSWORD
    assert cli("evil", "mail").sent == [evil.game.id] and len(post.logins) == 2


def test_a_server_that_takes_no_passwords_gets_none(cli, evil, post):
    post.methods = "XOAUTH2"
    assert codes(cli("evil", "mail", status=2)) == ["oauth-only"] and post.logins == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("correct\u00a0horse", PASSWORD),
        ("\u200ecorrect\u202fhorse\u00a0", PASSWORD),
        ("correct horse\n", PASSWORD),
        (ACCENTS, ACCENTS),
        ("cre\u0300me bru\u0302le\u0301e", ACCENTS),
    ],
    ids=range(5),
)
def test_a_password_with_accents_or_copied_from_a_web_page_signs_in(cli, evil, post, monkeypatch, typed, meant):
    monkeypatch.setenv("CITADEL_PBEM_MAIL_PASSWORD", typed)
    post.password = meant
    sent, known = (b64encode(f"\0{EVIL}\0{password}".encode()) for password in (meant, PASSWORD))
    post.rewrite = lambda data: data.replace(sent, known)
    assert cli("evil", "mail").sent == [evil.game.id]


def test_a_password_that_cannot_be_sent_is_explained(cli, evil, post, monkeypatch):
    post.rewrite = lambda data: data.replace(b" AUTH=PLAIN", b"")
    for typed, words in ((ACCENTS, "takes no accents"), ("two\nlines", "line break")):
        monkeypatch.setenv("CITADEL_PBEM_MAIL_PASSWORD", typed)
        result = cli("evil", "mail", status=2)
        assert codes(result) == ["bad-password"] and words in result.message
    assert post.count(SIGN_IN) == 0


def test_a_name_with_a_space_or_a_quotation_mark_signs_in(cli, evil, post):
    post.rewrite = lambda data: data.replace(rb'LOGIN "Kim \"K\" Lee" ', b"LOGIN %s " % EVIL.encode())
    assert "Both servers accept it" in cli("evil", "account", "--user", 'Kim "K" Lee', "--test").message


@pytest.mark.parametrize("is_offered", [True, False])
def test_the_program_says_who_it_is_before_it_opens_the_inbox_where_that_is_offered(cli, evil, post, is_offered):
    def with_or_without_id(data):
        return data.replace(b" ID ", b" ").replace(b"IMAP4rev1", b"IMAP4rev1 ID" if is_offered else b"IMAP4rev1")

    post.rewrite = lambda data: with_or_without_id(data) if b"CAPABILITY" in data else data
    cli("evil", "account", "--test")
    commands = [line.split()[1] for line in post.commands]
    assert (b"ID" in commands[commands.index(b"LOGIN") : commands.index(b"EXAMINE")]) == is_offered


def test_a_refused_id_stops_nothing(cli, evil, post):
    post.imap_faults[rb" ID "] = b"BAD No"
    assert cli("evil", "mail").sent == [evil.game.id] and post.count(rb" ID ")
