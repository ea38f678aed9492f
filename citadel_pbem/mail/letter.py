"""A turn ready to travel: as a file, a whole email, a compose link or a chat message."""

import re
from collections.abc import Iterator
from email.headerregistry import Address, BaseHeader, HeaderRegistry, UnstructuredHeader
from email.message import EmailMessage
from email.policy import SMTP, Policy
from email.utils import formatdate
from typing import NamedTuple, cast
from urllib.parse import quote, urlencode

import msgspec

from ..chain.game import Game
from ..chain.paste import write_paste
from ..chain.writing import write_short_turn, write_turns
from ..rules.words import plain
from ..story.names import harmless
from ..story.scoreboard import scoreboard
from .address import usable_address
from .wording import Wording, invitation_wording, known_opponent_wording, turn_wording

MOST_IN_LINK = 1900  # Windows opens no link of over 2,081 characters, and Outlook on the web takes about 2,048.
MOST_IN_CHAT = 1999  # Discord takes the least.

_MESSAGE_ID = re.compile(r"<[\w.$%+=/-]{1,150}@[\w.-]{1,100}>", re.ASCII)
_COMPOSE = {
    "gmail": ("https://mail.google.com/mail/?view=cm&fs=1&", "su"),
    "outlook": ("https://outlook.live.com/mail/0/deeplink/compose?", "subject"),
}
_PASTE_IT = "Copy this whole message, letters and all, and paste it into the Citadel program."
_ASK = "If it does not open, ask me for the whole game."


class Compose(NamedTuple):
    link: str
    needs_attachment: bool  # The turn is not in the link, and no link can attach a file.


class Chat(NamedTuple):
    text: str
    fits: bool  # in one message. If not, it still holds the turn, but the file is the better way.


class Letter(NamedTuple):
    game: Game
    to: str = ""
    sender: str = ""
    sender_name: str = ""
    reply_to: str = ""  # the Message-ID of the opponent's email, which their webmail may have chosen
    reminder: int = 0
    app_link: str = ""
    rematch: bool = False
    has_played: bool = False  # the opponent, who therefore has the program
    score: str = ""  # a sentence about the games so far, for a closing email or a rematch

    @property
    def subject(self) -> str:
        return f"Citadel game {self.game.id[:8]}"

    def file_name(self) -> str:
        return f"citadel-{self.game.id[:8]}-turn-{len(self.game.turns):03}.json"

    def turn_file(self, short: bool = False) -> bytes:
        """Turn 1 is always whole."""
        turns = self.game.turns
        return write_short_turn(self.game.id, turns[-1]) if short and len(turns) > 1 else write_turns(turns)

    def paste(self, short: bool = False) -> str:
        data = self.turn_file(short)
        if short and len(self.game.turns) > 1:  # Its layout would cost room in a link, and nobody reads it.
            data = msgspec.json.format(data, indent=-1)
        return write_paste(data, len(self.game.turns))

    def wording(self) -> Wording:
        return next(self._wordings())

    def chat_text(self, short: bool = True) -> Chat:
        """The news, and the turn to paste. The story is cut to fit one message."""
        short = short and self._may_be_short()
        block = self.paste(short)
        wordings = list(self._wordings(f"{_PASTE_IT} {_ASK}" if short else _PASTE_IT))
        for wording in wordings:
            text = f"{wording.text()}\n\n{block}"
            # A Windows clipboard has two characters for a line break, and a chat may count two for an emoji.
            if len(text.replace("\n", "\r\n").encode("utf-16-le")) // 2 <= MOST_IN_CHAT:
                return Chat(text, True)
        return Chat(f"{wordings[0].text()}\n\n{block}", False)

    def compose(self, service: str, short: bool = True) -> Compose:
        """A filled-in page at Gmail or Outlook, or else a mailto: link. The story is cut before the turn is."""
        short = short and self._may_be_short()
        block = self.paste(short)
        for wording in self._wordings(f"{_PASTE_IT} {_ASK}" if short else _PASTE_IT):
            if len(link := self._link(service, f"{wording.text()}\n\n{block}")) <= MOST_IN_LINK:
                return Compose(link, False)
        for wording in self._wordings():
            if len(link := self._link(service, wording.text())) <= MOST_IN_LINK:
                return Compose(link, True)
        # Only an address, a link or names of absurd length come to this, and the player can type the address.
        bare = self._replace(to="", app_link="")
        *_, shortest = bare._wordings()
        if len(self.game.turns) > 1:
            shortest = shortest._replace(headline="")
        return Compose(bare._link(service, shortest.text()), True)

    def empty_page(self, service: str) -> str:
        """A link with only the address and the subject, for a turn that the player will paste in."""
        return self._link(service, "")

    def email(self, unsent: bool = False) -> EmailMessage:
        """The whole game is always attached. With `unsent`, mail programs that know the header open it as a draft."""
        from ..picture.postcard import email_png
        from .page import page

        message = self._headers()
        if unsent:
            message["X-Unsent"] = "1"
        view, wording, since = self.game.public_view(), self.wording(), len(self.game.turns) - 1
        picture_id = f"board.{self.game.hashes[-1][:16]}@citadel-pbem.invalid"
        message.set_content(wording.text() + "\n")
        message.add_alternative(page(wording, scoreboard(view) if since else [], picture_id), subtype="html")
        if html := message.get_body(("html",)):
            html.add_related(email_png(view, since), "image", "png", cid=f"<{picture_id}>", disposition="inline")
        message.add_attachment(self.turn_file(), "application", "json", filename=self.file_name())
        return message

    def _may_be_short(self) -> bool:
        """A reminder goes whole, since the opponent may have missed more than this turn."""
        return len(self.game.turns) > 1 and not self.reminder

    def _wordings(self, how: str = "") -> Iterator[Wording]:
        """Longest first. `how` says how to open the turn, if it is not attached."""
        view = self.game.public_view()
        how = how or f"Save the attached file {self.file_name()}, and open it in the Citadel program."
        if len(view.chapters) > 1:
            yield from turn_wording(view, how, harmless(self.score), bool(self.reminder)).shortened()
        elif self.rematch or self.has_played:
            yield from known_opponent_wording(view, how, harmless(self.score), self.rematch).shortened()
        else:
            yield from invitation_wording(view, how, plain(self.app_link)).shortened()

    def _link(self, service: str, body: str) -> str:
        to = usable_address(self.to)
        start, subject = _COMPOSE.get(service, (f"mailto:{quote(to, safe='@')}?", "subject"))
        fields = {"to": to} if service in _COMPOSE else {}
        # Only mailto: needs two characters for a line break (RFC 6068).
        body = body if service in _COMPOSE else body.replace("\n", "\r\n")
        return start + urlencode(fields | {subject: self.subject, "body": body}, safe="/:,", quote_via=quote)

    def _headers(self) -> EmailMessage:
        headers = HeaderRegistry()
        for name in ("in-reply-to", "references"):
            headers.map_to_type(name, cast(type[BaseHeader], _MessageIds))
        message = EmailMessage(SMTP.clone(cte_type="7bit", max_line_length=78, header_factory=headers))
        if sender := usable_address(self.sender):
            # An encoded word inside a name would be decoded again, line breaks and all.
            message["From"] = Address(plain(self.sender_name).replace("=?", "= ?"), addr_spec=sender)
        if to := usable_address(self.to):
            message["To"] = to
        message["Subject"] = self.subject
        message["Date"] = formatdate(usegmt=True)
        ids = [_message_id(turn) for turn in self.game.hashes]
        earlier = [ids[0], ids[-2]] if len(ids) > 1 else []
        if _MESSAGE_ID.fullmatch(self.reply_to):
            earlier.append(self.reply_to)
        if self.reminder:  # Gmail drops a second email with the same id.
            earlier.append(ids[-1])
        message["Message-ID"] = _message_id(self.game.hashes[-1], self.reminder)
        if earlier:
            message["In-Reply-To"] = earlier[-1]
            message["References"] = " ".join(dict.fromkeys(earlier))
        return message


class _MessageIds(UnstructuredHeader):
    """One id to a line. Python would encode an id as long as Outlook's, and that would lose the thread."""

    name: str

    def fold(self, *, policy: Policy) -> str:
        return f"{self.name}: " + f"{policy.linesep} ".join(str(self).split()) + policy.linesep


def _message_id(turn_hash: str, reminder: int = 0) -> str:
    """Both players can work it out, so the thread holds whichever way the turns travel."""
    return f"<{turn_hash[:32]}{f'.{reminder}' if reminder else ''}@citadel-pbem.invalid>"
