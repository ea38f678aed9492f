"""Games for the tests of the mail account. Evil has the account."""

import email
import email.policy

from citadel_pbem.mail.letter import Letter
from citadel_pbem.play.changes import set_address
from citadel_pbem.play.stored_game import load
from tests.defects import IN
from tests.plain_citadel import played
from tests.table import Table, seat_profile

GOOD, EVIL = "good@example.org", "evil@example.org"


def signed_turn_3(cli, post):
    table = played(IN, None)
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


def parsed(envelope):
    return email.message_from_bytes(envelope.content, policy=email.policy.default)


def arrive(post, table, sender=GOOD):
    return post.deliver(EVIL, Letter(table.game, EVIL, sender).email().as_bytes())


def codes(result):
    return [problem["code"] for problem in result.problems]


def status(cli, table):
    return next(game["status"] for game in cli("evil", "games").games if game["game"] == table.game.id)
