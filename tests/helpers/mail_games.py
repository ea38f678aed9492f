"""Games for the tests of the mail account. Evil has the account."""

import email
import email.policy

from citadel_pbem.games.game import load, set_address
from citadel_pbem.mail.letter import Letter
from tests.helpers.arrival_forms import mail
from tests.helpers.defective_files import IN, WAIT
from tests.helpers.game_table import Table, seat_profile
from tests.helpers.plain_citadel import played

GOOD, EVIL = "good@example.org", "evil@example.org"


def at_turn(number):
    """The same quiet game each time, as far as turn 8."""
    return played(*[IN, None, WAIT, None, WAIT, None, WAIT][: number - 1])


def signed_turn_3(cli, post):
    table = at_turn(3)
    seat_profile("evil", table, "evil")
    cli("evil", "account", *post.account_flags("evil"))
    cli("evil", "game", "--to", GOOD)
    return table


def invitations(addresses):
    """One more game for each address, with turn 1 signed and not sent."""
    tables = [Table(seed) for seed in range(1, len(addresses) + 1)]
    secret = played().secrets["evil"]
    for table, address in zip(tables, addresses, strict=True):
        table.secrets["evil"] = secret
        set_address(load(seat_profile("evil", table.auto(1), "evil"), table.game.id), address)
    return tables


def parsed(data):
    return email.message_from_bytes(data, policy=email.policy.default)


def arrive(post, table, sender=GOOD):
    return post.deliver(EVIL, Letter(table.game, EVIL, sender).email().as_bytes())


def codes(result):
    return [problem["code"] for problem in result.problems]


def status(cli, table):
    return next(game["status"] for game in cli("evil", "games").games if game["game"] == table.game.id)


def turns(result):
    return [receipt["turns"] for receipt in result.received]


def kinds(result):
    return [notice["kind"] for notice in result.notices]


def pasted(table, subject=None, sender=GOOD):
    """The email that a compose page sends, with the newest turn in its body."""
    letter = Letter(table.game)
    head = f"From: {sender}\nSubject: {subject or letter.subject}\nContent-Type: text/plain; charset=utf-8\n\n"
    return (head + letter.chat_text().text).encode()


def attached(table, data):
    """An email about the table's newest turn, with these bytes in place of its file."""
    letter = Letter(table.game)
    return mail("Here", data, filename=letter.file_name()).replace(b"Re: a game", letter.subject.encode())
