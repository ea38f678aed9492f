"""Two honest players, and everything that can go wrong between them, in a random order.

For a long run, set CITADEL_DELIVERY_SEEDS to the number of seeds.
"""

import os
import shutil
from collections import Counter
from contextlib import suppress
from datetime import datetime
from email.message import EmailMessage
from pathlib import Path
from random import Random

import pytest

from citadel_pbem import bots
from citadel_pbem.chain.form import read_turns, write_turns
from citadel_pbem.chain.seat import Decision
from citadel_pbem.errors import Caution, Refusal
from citadel_pbem.games import signing
from citadel_pbem.games.downloads import open_newest
from citadel_pbem.games.game import load_if_sound, set_address, set_auto_reply
from citadel_pbem.games.listing import summaries
from citadel_pbem.games.mailbox import mail_round
from citadel_pbem.games.notices import all_notices, dismiss
from citadel_pbem.games.receiving import take_in
from citadel_pbem.games.sending import Way, hand_over, letter_for
from citadel_pbem.mail.account import make_account
from citadel_pbem.mail.letter import Letter
from citadel_pbem.profile.backup import make_backup, restore
from citadel_pbem.profile.profile import Profile
from citadel_pbem.profile.state import NoticeKind
from citadel_pbem.rules.terms import PRESETS
from tests.helpers.bad_disks import FULL, Killed, failing_after
from tests.helpers.game_table import TIME
from tests.helpers.mail_servers import PASSWORD

SEEDS = range(int(os.environ.get("CITADEL_DELIVERY_SEEDS", 0))) or [0, 3]
STEPS = 50
STARTED = datetime.fromisoformat(TIME)
COURIER = "courier@example.org"  # The server takes mail for it, and the test decides when that arrives.


class Player:
    def __init__(self, side, world):
        self.side = side
        self.world = world
        self.address = f"{side}@example.org"
        flags = world.post.account_flags(side)
        self.account = make_account(self.address, flags[5], flags[7], certificates=flags[3])
        self.folder = Path(f"{side} downloads")
        self.folder.mkdir()
        self.home = side
        self.start()
        self.backup = make_backup(self.profile, "three plain words")
        self.sent = []  # what their own mail keeps
        self.signed = {}  # by number
        self.answered_twice = False
        self.ignored_a_warning = False  # a true one, on this computer

    def start(self):
        self.profile = Profile.open(self.home)

    @property
    def game(self):
        return load_if_sound(self.profile, self.world.game_id)

    def notices(self):
        return all_notices(self.profile, summaries(self.profile))

    def note_signed(self, confirmed):
        """Whatever has happened, a turn has a second version only if the player confirmed a warning.

        The warning comes once. If the turn signed in spite of it is the same as before, a later one may differ.
        """
        last = self.profile.folder(self.world.game_id).last_signed()
        if last and self.signed.setdefault(last.turn.turn.number, last.turn) != last.turn:
            assert confirmed or self.ignored_a_warning, "a second version was signed with no warning"
            self.signed[last.turn.turn.number] = last.turn
            self.answered_twice = True

    def move(self):
        rng = self.world.rng
        stored = self.game
        if not (stored and stored.due):
            return
        set_address(stored, COURIER)
        set_auto_reply(stored, rng.random() < 0.5)
        decision = bots.decide("easy", stored.view, self.side, stored.due, rng)
        decision = decision._replace(comment=rng.choice(["", "", "Hm", "Ha"]))
        confirmed = False
        try:
            signing.sign(stored, decision)
        except Caution as caution:
            has_answered = stored.turns + 1 in self.signed
            confirmed = not has_answered or (self.world.is_careless and rng.random() < 0.3)
            if confirmed:
                signing.sign(stored, decision, [caution.code])
                if has_answered:
                    self.ignored_a_warning = True
        finally:
            self.note_signed(confirmed)

    def send_by_hand(self):
        stored = self.game
        if stored and stored.last_is_own:
            whole = self.world.rng.random() < 0.25
            handed = hand_over(stored, Way.TEXT, whole)
            letter = Letter(stored.game)
            email = EmailMessage()
            email["From"] = self.address
            email["Subject"] = letter.subject
            email.set_content(handed.to_copy, cte="8bit")
            self.has_sent(email.as_bytes(), letter.file_name(), letter.turn_file(not whole))

    def check_mail(self):
        post = self.world.post
        post.delivered.clear()
        try:
            mail_round(self.profile, self.account, PASSWORD, lambda _: None)
        finally:
            self.note_signed(confirmed=False)
            for envelope in post.delivered:
                letter = Letter(self.game.game)
                self.has_sent(envelope.content, letter.file_name(), letter.turn_file())

    def has_sent(self, email, name, file):
        self.sent.append(email)
        self.world.on_the_way.append((self.world.other(self), email, name, file))

    def look_in_downloads(self):
        with suppress(Refusal):  # There may be no turn there.
            open_newest(self.profile, self.folder)

    def open_an_old_email(self):
        if self.sent:
            take_in(self.profile, self.world.rng.choice(self.sent))

    def lose_the_computer(self):
        shutil.rmtree(self.home)
        self.ignored_a_warning = False
        self.start()
        restore(self.profile, self.backup, "three plain words")

    def do_as_the_notices_say(self):
        for notice in self.notices():
            self.world.counts[notice.kind] += 1
            if notice.kind == NoticeKind.RESTORED:
                for email in self.sent:
                    take_in(self.profile, email)
                dismiss(self.profile, notice)
            elif notice.kind == NoticeKind.NOT_SENT:  # A restore loses an address that was typed.
                set_address(self.game, COURIER)
            elif theirs := self.world.other(self).game:  # All the others say to ask for the turn or the game.
                take_in(self.profile, write_turns(theirs.game.turns))


class World:
    def __init__(self, seed, post, player=Player):
        self.rng = Random(seed)
        self.is_careless = seed % 4 == 3  # Its players may confirm a warning that is true.
        self.post = post
        self.players = [player("good", self), player("evil", self)]
        self.on_the_way = []
        self.counts = Counter()
        good = self.players[0]
        terms = PRESETS[self.rng.choice(["Classic", "Hunt"])].terms
        self.game_id = signing.start(good.profile, "good", Decision(terms), COURIER).game.id

    def other(self, player):
        return next(it for it in self.players if it is not player)

    def deliver(self, troubled=True):
        rng = self.rng
        if not self.on_the_way:
            return
        item = self.on_the_way.pop(rng.randrange(len(self.on_the_way)))
        if troubled and rng.random() < 0.25:
            self.on_the_way.append(item)
        to, email, name, file = item
        if troubled and rng.random() < 0.1:
            email = email[:-300]
            file = file[:-300]
        if rng.random() < 0.6:
            self.post.deliver(to.address, email)
        else:
            saved = to.folder / name.replace(".json", f" ({rng.randrange(10**6)}).json")
            saved.write_bytes(file)
            self.counts["downloads"] += 1
            os.utime(saved, (self.counts["downloads"],) * 2)

    def step(self):
        rng = self.rng
        player = rng.choice(self.players)
        if rng.random() < 0.03:
            player.lose_the_computer()
        if rng.random() < 0.7:
            self.deliver()
        acts = [player.look_in_downloads, player.check_mail, player.move, player.send_by_hand, player.open_an_old_email]
        chances = [0.7, 0.5, 0.9, 0.4, 0.1]
        for act, chance in zip(acts, chances, strict=True):
            if rng.random() < chance:
                self.perhaps_failing(act, player)
        if rng.random() < 0.25:
            player.do_as_the_notices_say()

    def perhaps_failing(self, act, player):
        if self.rng.random() < 0.75:
            act()
            return
        error = self.rng.choice([Killed(), FULL])
        try:
            with failing_after(self.rng.randrange(6), error), suppress(Refusal):
                act()
        except Killed:
            self.counts["kills"] += 1
            player.start()

    def calm_down(self):
        """Each looks again, until nothing more is on the way."""
        while True:
            while self.on_the_way:
                self.deliver(troubled=False)
            for player in self.players:
                player.look_in_downloads()
                player.check_mail()
                player.look_in_downloads()
            if not self.on_the_way:
                return

    def in_step(self):
        good, evil = (player.game for player in self.players)
        return bool(good and evil and good.game.hashes == evil.game.hashes)


class StoppedClock(datetime):
    @classmethod
    def now(cls, zone):
        return STARTED


@pytest.fixture(autouse=True)
def nothing_left_to_chance(monkeypatch, passphrase):
    """The time is in the hash, and so in the dice. And whether the list of games is cached goes by the real clock."""
    monkeypatch.setattr("citadel_pbem.chain.turns.datetime", StoppedClock)
    monkeypatch.setattr(Profile, "stamp", lambda *_: 0)


@pytest.fixture
def new_world(post, monkeypatch):
    urandom = os.urandom

    def make(seed, player=Player):
        secrets = Random(seed)
        monkeypatch.setattr(os, "urandom", lambda size: secrets.randbytes(size) if size == 32 else urandom(size))
        return World(seed, post, player)

    return make


def test_a_seed_always_takes_the_same_course(new_world, post, monkeypatch, tmp_path_factory):
    def course():
        monkeypatch.chdir(tmp_path_factory.mktemp("world"))
        post.empty()
        world = new_world(1)
        for _ in range(15):
            world.step()
        return [player.signed for player in world.players], world.counts, world.rng.random()

    first = course()
    assert all(first[0]) and course() == first


@pytest.mark.parametrize("seed", SEEDS)
def test_in_the_end_both_hold_the_same_game_or_one_is_told_what_to_do(new_world, seed):
    world = new_world(seed)
    world.players[0].check_mail()
    for _ in range(STEPS):
        world.step()
    world.calm_down()
    was_in_step = world.in_step()
    assert was_in_step or any(player.notices() for player in world.players)

    answered_twice = any(player.answered_twice for player in world.players)
    if answered_twice:
        print(f"seed {seed}: a warning was ignored; {dict(world.counts)}")
        return
    for _ in range(3):
        if not world.in_step():
            for player in world.players:
                player.do_as_the_notices_say()
            world.calm_down()
    assert world.in_step(), "the advice did not work"
    for player in world.players:
        assert not player.game.folder.evidence()
    print(f"seed {seed}: {player.game.turns} turns, in step at once: {was_in_step}")


class CarelessPlayer(Player):
    """Plays from two computers, puts old copies of the profile back, says yes to any question, and reads no notice."""

    def __init__(self, side, world):
        super().__init__(side, world)
        self.snapshots = []
        self.spare_home = f"{side} desktop"

    def note_signed(self, confirmed):
        last = self.profile.folder(self.world.game_id).last_signed()
        if last and self.signed.setdefault(last.turn.turn.number, last.turn) != last.turn:
            self.answered_twice = True

    def move(self):
        stored = self.game
        if not (stored and stored.due):
            return
        for evidence in stored.folder.evidence():
            turns = read_turns(evidence.read())
            assert len(turns) <= stored.turns, "this copy knows of its answer to another version"
        set_address(stored, COURIER)
        decision = bots.decide("easy", stored.view, self.side, stored.due, self.world.rng)
        decision = decision._replace(comment=self.world.rng.choice(["", "Hm", "Ha"]))
        try:
            signing.sign(stored, decision, [signing.CONFIRM_NEWEST])
        finally:
            self.note_signed(confirmed=True)

    def send_if_the_game_says_so(self):
        if not (self.game and self.game.in_outbox):
            return
        if self.world.rng.random() < 0.3:
            self.check_mail()
            return
        letter = letter_for(self.game)
        text = hand_over(self.game, Way.TEXT).to_copy
        email = f"From: {self.address}\nSubject: {letter.subject}\nContent-Type: text/plain; charset=utf-8\n\n{text}"
        self.has_sent(email.encode(), letter.file_name(), text.encode())

    def meddle(self):
        rng = self.world.rng
        chance = rng.random()
        if not self.game:
            return
        if chance < 0.15:
            self.snapshots.append(shutil.copytree(self.home, f"{self.side} {len(self.snapshots)}"))
        elif chance < 0.22 and self.snapshots:
            shutil.rmtree(self.home)
            shutil.copytree(rng.choice(self.snapshots), self.home)
        elif chance < 0.45:
            if not os.path.exists(self.spare_home) or chance < 0.3:
                shutil.rmtree(self.spare_home, ignore_errors=True)
                shutil.copytree(self.home, self.spare_home)
            self.home, self.spare_home = self.spare_home, self.home
        self.start()


@pytest.mark.parametrize("seed", SEEDS)
def test_with_copied_and_rolled_back_profiles_the_game_ends_with_no_manual_step(new_world, seed):
    world = new_world(seed, CarelessPlayer)
    rng = world.rng
    for _ in range(STEPS):
        player = rng.choice(world.players)
        player.meddle()
        for _ in range(rng.randrange(3)):
            world.deliver(troubled=False)
        for act in (player.look_in_downloads, player.check_mail, player.move, player.send_if_the_game_says_so):
            if rng.random() < (0.4 if act == player.check_mail else 0.8):
                world.perhaps_failing(act, player)

    for _ in range(300):
        world.calm_down()
        to_move = [player for player in world.players if player.game and player.game.due]
        # The last look in Downloads may find an old second version, and then the game asks to be sent again.
        to_send = [player for player in world.players if player.game and player.game.must_send_again]
        if not to_move and not to_send:
            break
        for player in to_move or to_send:
            player.move()
            player.send_if_the_game_says_so()
    good, evil = (player.game.game for player in world.players)
    is_one_game = good.hashes[:-1] == evil.hashes[:-1]  # Nobody answers a closing turn, so two versions of it may stay.
    if not is_one_game:  # If both have answered twice, two versions may end on the same turn, and neither goes further.
        assert len(good.turns) == len(evil.turns) and all(player.answered_twice for player in world.players)
        assert any(notice.kind == NoticeKind.FORK for player in world.players for notice in player.notices())
    assert good.audit and evil.audit and good.ending == evil.ending
    assert not any(player.game.must_send_again for player in world.players)
    twice = [player.side for player in world.players if player.answered_twice]
    print(f"seed {seed}: {len(good.turns)} turns; one game: {is_one_game}; twice: {twice}")
