"""Mail while the window is open: which password is tried, and when it is not tried again."""

import errno
import shutil
import threading
from pathlib import Path

import keyring.errors
import pytest
from msgspec.structs import replace

from citadel_pbem.profile.records import File
from tests.helpers.bad_disks import unwritable
from tests.helpers.doors import account_of, mail_session, note_as_sent, refusal_of, snapshot
from tests.helpers.mail_games import EVIL, at_turn, kinds, pasted, turns
from tests.helpers.mail_servers import PASSWORD, SIGN_IN, MemoryKeyStore

TURN_4 = pasted(at_turn(4))


def ignore(progress):
    pass


@pytest.fixture
def session(evil):
    session = mail_session("evil")
    session.use_password(account_of("evil"), PASSWORD)
    return session


@pytest.mark.parametrize("has_key_store", [True, False])
def test_a_refused_sign_in_is_not_tried_again_until_the_name_is_corrected(cli, evil, post, monkeypatch, has_key_store):
    if has_key_store:
        store = MemoryKeyStore()
        monkeypatch.setattr(keyring, "get_keyring", lambda: store)
    session = mail_session("evil")
    session.save_account(replace(account_of("evil"), user="wrong"), PASSWORD)
    post.deliver(EVIL, TURN_4)
    for _ in range(3):
        session.check_unattended(ignore)
    assert post.count(SIGN_IN) == 1 and kinds(cli("evil", "games", "--dismiss")) == ["mail-account"]
    monkeypatch.delenv("CITADEL_PBEM_MAIL_PASSWORD")
    cli("evil", "account", "--user", EVIL)
    assert len(session.check_unattended(ignore).received) == 1 and cli("evil", "games").notices == []


def test_a_typed_password_that_was_refused_is_asked_for_again_and_never_goes_to_another_server(session):
    account = account_of("evil")
    assert session.password_for(account) == PASSWORD
    assert session.password_for(replace(account, imap=replace(account.imap, host="other.invalid"))) is None
    session.use_password(account, "wrong")
    session.check(account, "wrong", ignore)
    assert session.password_for(account) is None


def test_a_password_that_is_refused_in_sending_says_that_it_has_stopped_the_watching(cli, evil, session, post):
    note_as_sent("evil")
    stored, account = snapshot("evil"), account_of("evil")
    post.password = "another"
    assert refusal_of(session.send, stored, account, PASSWORD).code == "wrong-password"
    assert kinds(cli("evil", "games")) == ["mail-account"]
    post.password = PASSWORD
    session.send(stored, account, PASSWORD)
    post.deliver(EVIL, TURN_4)
    assert cli("evil", "games").notices == [] and session.check_unattended(ignore).received


def test_watching_with_no_password_says_so(evil):
    session = mail_session("evil")
    session.check_unattended(ignore)
    assert "no password" in session.notice.text


class LockedKeyStore(MemoryKeyStore):
    prompts = 0
    is_locked = True

    def get_password(self, service, user):
        self.prompts += 1
        if self.is_locked:
            raise keyring.errors.KeyringLocked("Failed to unlock the collection!")
        return PASSWORD


def test_a_locked_key_store_is_asked_once_and_named(cli, evil, monkeypatch):
    store = LockedKeyStore()
    monkeypatch.setattr(keyring, "get_keyring", lambda: store)
    session = mail_session("evil")
    for _ in range(3):
        session.check_unattended(ignore)
    assert store.prompts == 1 and "key store, which is locked" in session.notice.text
    monkeypatch.delenv("CITADEL_PBEM_MAIL_PASSWORD")
    assert cli("evil", "mail", status=2).code == "key-store-locked"
    store.is_locked = False
    assert session.password_for(account_of("evil")) == PASSWORD  # The player checks mail.
    assert session.check_unattended(ignore).sent == [evil.game.id] and session.notice is None


def test_a_disk_that_refuses_gets_a_notice_in_memory_until_it_is_mended(session, post):
    post.deliver(EVIL, TURN_4)
    with unwritable("evil", errno.EROFS):
        session.check_unattended(ignore)
    assert session.notice.kind == "disk" and "read-only" in session.notice.text
    assert len(session.check_unattended(ignore).received) == 1 and session.notice is None


def test_a_profile_that_cannot_be_locked_gets_a_notice_in_memory_until_it_is_mended(session):
    Path("evil/mail.lock").mkdir()
    session.check_unattended(ignore)
    assert session.notice.kind == "disk"
    shutil.rmtree("evil/mail.lock")
    assert session.check_unattended(ignore).sent and session.notice is None


def test_a_round_waits_for_one_of_our_own_and_blames_only_another_program(cli, session, post):
    account = account_of("evil")
    post.deliver(EVIL, TURN_4)
    rounds = []
    second = threading.Thread(target=lambda: rounds.append(session.check(account, PASSWORD, ignore)))
    with session.profile.locked(File.MAIL_LOCK):
        second.start()
        assert "Another copy" in cli("evil", "mail", status=2).message
        second.join(0.3)
        assert second.is_alive() and post.count(SIGN_IN) == 0
    second.join()
    assert len(rounds[0].received) == 1 and turns(cli("evil", "mail")) == []
