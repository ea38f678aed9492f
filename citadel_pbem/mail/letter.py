"""Making a turn ready to travel: as a file, a whole email, a compose link or a chat message."""

import re
from email.headerregistry import Address, BaseHeader, HeaderRegistry, UnstructuredHeader
from email.message import EmailMessage
from email.policy import SMTP, Policy
from email.utils import formatdate
from typing import NamedTuple, cast
from urllib.parse import quote, urlencode

import msgspec

from ..chain.form import write_paste, write_short_turn, write_turns
from ..chain.game import Game
from ..chain.turns import SignedTurn
from ..rules.words import plain
from ..story.names import harmless
from ..story.scoreboard import scoreboard
from .address import usable_address
from .wording import Wording, known_opponent_wording, newcomer_wording, turn_wording

MOST_IN_LINK = 1900  # Windows opens no link of over 2,081 characters, and Outlook on the web takes about 2,048.
MOST_IN_CHAT = 1999  # Discord takes the least.


class Compose(NamedTuple):
    link: str
    needs_attachment: bool  # The turn is not in the link, and no link can attach a file.


class Chat(NamedTuple):
    text: str
    fits: bool  # in one message. If not, it still holds the turn.


class Letter(NamedTuple):
    game: Game
    to: str = ""
    sender: str = ""
    sender_name: str = ""
    reply_to: str = ""  # the Message-ID of the opponent's email, which their webmail may have chosen
    reminder: int = 0  # which reminder this is, or 0 for the turn's first email
    since: int = 0  # the first turn that its short form carries, if the opponent lacks more than the newest
    new_address: str = ""  # the sender's, if it has changed since they signed it
    app_link: str = ""  # where a newcomer can get the program
    rematch: bool = False
    has_played: bool = False  # the opponent, who therefore has the program
    score: str = ""  # a sentence about the games so far, for a closing email or a rematch

    @property
    def _is_invitation(self) -> bool:
        return len(self.game.turns) <= 1

    @property
    def _short_turns(self) -> list[SignedTurn]:
        return [] if self._is_invitation else self.game.turns[(self.since or len(self.game.turns)) - 1 :]

    @property
    def subject(self) -> str:
        """From turn 2 it names both players, since Gmail starts a new thread whenever a subject changes.

        The opponent's program finds the email, and its game, by the words up to the comma.
        """
        # In a link, one letter of a name can take 12.
        names = [harmless(player.name)[:20] for player in self.game.players.values()]
        who = f"from {names[0]}" if self._is_invitation else " and ".join(names)
        return _fit_for_header(f"Citadel game {self.game.id[:8]}, {who}")

    def file_name(self) -> str:
        return f"citadel-{self.game.id[:8]}-turn-{len(self.game.turns):03}.json"

    def turn_file(self, short: bool = False) -> bytes:
        """The whole game, or with `short` only its newest turn, if that is all that must go."""
        if short and len(self._short_turns) == 1:
            return write_short_turn(self.game.id, self.game.turns[-1])
        return write_turns(self.game.turns)

    def paste(self, short: bool = False) -> str:
        """The whole game, or with `short` a block for each turn that must go. Five would pack worse than the whole."""
        if not short or not 1 <= len(self._short_turns) <= 4:
            return write_paste(self.turn_file(), len(self.game.turns))
        blocks = []
        for signed in self._short_turns:
            data = msgspec.json.format(write_short_turn(self.game.id, signed), indent=-1)  # Nobody reads its layout.
            blocks.append(write_paste(data, signed.turn.number))
        return "".join(blocks)

    def wording(self, how_to_open: str = "") -> Wording:
        view = self.game.public_view()
        if not how_to_open:
            how_to_open = f"Save the attached file {self.file_name()}, and open it in the Citadel program."
        if self.new_address and (new_address := usable_address(self.new_address)):
            how_to_open = f"My address is now {new_address}, so change it in the game's Details. {how_to_open}"
        if not self._is_invitation:
            return turn_wording(view, how_to_open, harmless(self.score), is_reminder=bool(self.reminder))
        if self.rematch or self.has_played:
            return known_opponent_wording(view, how_to_open, harmless(self.score), self.rematch)
        return newcomer_wording(view, how_to_open, plain(self.app_link))

    def _texts_with_turn(self, may_be_short: bool) -> list[str]:
        """First in full, and then with ever less story. A reminder goes whole, since more may have been missed."""
        short = may_be_short and not self._is_invitation and not self.reminder
        how_to_open = "Copy this whole message, letters and all, and paste it into the Citadel program."
        if short:
            how_to_open += " If it fails, ask me for the whole game."
        block = self.paste(short)
        return [f"{wording.text()}\n\n{block}" for wording in self.wording(how_to_open).shorter_versions()]

    def chat_text(self, short: bool = True) -> Chat:
        texts = self._texts_with_turn(short)
        for text in texts:
            # A Windows clipboard has two characters for a line break, and a chat may count two for an emoji.
            if len(text.replace("\n", "\r\n").encode("utf-16-le")) // 2 <= MOST_IN_CHAT:
                return Chat(text, fits=True)
        return Chat(texts[0], fits=False)

    def compose(self, service: str, short: bool = True) -> Compose:
        """To keep the link short enough, the story is cut first, and only then is the turn left out."""
        for text in self._texts_with_turn(short):
            if len(link := self.link(service, text)) <= MOST_IN_LINK:
                return Compose(link, needs_attachment=False)
        for wording in self.wording().shorter_versions():
            if len(link := self.link(service, wording.text())) <= MOST_IN_LINK:
                return Compose(link, needs_attachment=True)
        # Only an address, a link or names of absurd length come to this, and the player can type the address.
        bare = self._replace(to="", app_link="")
        *_, shortest = bare.wording().shorter_versions()
        if not self._is_invitation:
            shortest = shortest._replace(headline="")
        return Compose(bare.link(service, shortest.text()), needs_attachment=True)

    def link(self, service: str, body: str) -> str:
        to = usable_address(self.to)
        if service == "gmail":
            start = "https://mail.google.com/mail/?view=cm&fs=1&"
            fields = {"to": to, "su": self.subject, "body": body}
        else:
            start = "https://outlook.live.com/mail/0/deeplink/compose?"
            # Outlook decodes the address twice, and the second time would read a + as a space.
            fields = {"to": to.replace("+", "%2B"), "subject": self.subject, "body": body}
        return start + urlencode(fields, safe="/:,", quote_via=quote)

    def email(self, unsent: bool = False) -> EmailMessage:
        """With `unsent`, mail programs that know the header open it as a draft."""
        from ..picture.poster import email_png

        registry = HeaderRegistry()
        for name in ("in-reply-to", "references"):
            registry.map_to_type(name, cast(type[BaseHeader], _MessageIdsHeader))
        message = EmailMessage(SMTP.clone(cte_type="7bit", max_line_length=78, header_factory=registry))
        if sender := usable_address(self.sender):
            message["From"] = Address(_fit_for_header(self.sender_name), addr_spec=sender)
        if to := usable_address(self.to):
            message["To"] = to
        message["Subject"] = self.subject
        message["Date"] = formatdate(usegmt=True)
        message["Message-ID"] = _message_id(self.game.hashes[-1], self.reminder)
        if earlier_ids := self._earlier_message_ids():
            message["In-Reply-To"] = earlier_ids[-1]
            message["References"] = " ".join(dict.fromkeys(earlier_ids))
        if unsent:
            message["X-Unsent"] = "1"

        view = self.game.public_view()
        wording = self.wording()
        picture_id = f"board.{self.game.hashes[-1][:16]}@citadel-pbem.invalid"
        message.set_content(wording.text() + "\n")
        message.add_alternative(wording.html([] if self._is_invitation else scoreboard(view), picture_id), "html")
        if html := message.get_body(("html",)):
            picture = email_png(view, len(self.game.turns) - 1)
            html.add_related(picture, "image", "png", cid=f"<{picture_id}>", disposition="inline")
        message.add_attachment(self.turn_file(), "application", "json", filename=self.file_name())
        return message

    def _earlier_message_ids(self) -> list[str]:
        hashes = self.game.hashes
        message_ids = [] if self._is_invitation else [_message_id(hashes[0]), _message_id(hashes[-2])]
        if re.fullmatch(r"<[\w.$%+=/-]{1,150}@[\w.-]{1,100}>", self.reply_to, re.ASCII):
            message_ids.append(self.reply_to)
        if self.reminder:
            message_ids.append(_message_id(hashes[-1]))
        return message_ids


class _MessageIdsHeader(UnstructuredHeader):
    """One id to a line. Python would encode an id as long as Outlook's, and that would lose the thread."""

    name: str

    def fold(self, *, policy: Policy) -> str:
        folded_ids = f"{policy.linesep} ".join(str(self).split())
        return f"{self.name}: {folded_ids}{policy.linesep}"


def _fit_for_header(text: str) -> str:
    """An encoded word in a player's text would be decoded again, line breaks and all."""
    return plain(text).replace("=?", "= ?")


def _message_id(turn_hash: str, reminder: int = 0) -> str:
    """Both players can work it out, so a thread holds. A reminder has its own, since Gmail drops a repeated id."""
    suffix = f".{reminder}" if reminder else ""
    return f"<{turn_hash[:32]}{suffix}@citadel-pbem.invalid>"
