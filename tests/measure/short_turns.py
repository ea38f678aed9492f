"""How often a short turn fits a chat message and a compose link: python -m tests.measure.short_turns [--help]"""

import argparse
from statistics import median

from msgspec.structs import replace

from citadel_pbem.chain.game import Game
from citadel_pbem.mail.letter import MOST_IN_LINK, Letter
from citadel_pbem.rules.terms import PRESETS
from tests.helpers.game_table import Table
from tests.helpers.other_terms import terms_with

TERMS = {name: preset.terms for name, preset in PRESETS.items()}
TERMS["30 steps, 1,000 points each"] = terms_with(hero_move=30, minion_move=30, good_points=1000, evil_points=1000)
ADDRESS = "a.long.enough.name@example.org"
MOST_TURNS = 80  # Later turns are no larger, and a few endless games would outweigh the rest.


def sizes(seed, terms):
    """For each turn from the third: the packed turn, the chat message, the longest link, and whether links hold it."""
    skills = ("easy", "strong")
    table, game = Table(seed, terms, ("evil", "good")[seed % 2], skills[seed // 2 % 2], skills[seed // 4 % 2]), Game()
    while not game.audit and len(game.turns) < MOST_TURNS:
        choice = table.choice()
        if choice.get("heroes"):
            choice["heroes"] = [
                replace(hero, name=f"Brunhild{chr(97 + n % 26)}") for n, hero in enumerate(choice["heroes"])
            ]
        game = table.play(**choice).game
        if len(game.turns) >= 3:
            letter = Letter(game, ADDRESS, score="I lead by 2 games to 1.")
            links = [letter.compose(service) for service in ("gmail", "outlook")]
            longest, held = max(len(link.link) for link in links), not any(link.needs_attachment for link in links)
            yield len(letter.paste(short=True)), len(letter.chat_text().text), longest, held


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=56, help="for each set of terms")
    parser.add_argument("--first-seed", type=int, default=1000)
    args = parser.parse_args()
    print("| terms | games | turns | packed turn, median | longest | chat under 2,000 | link holds it | longest link |")
    print("|---" * 8 + "|")
    for name, terms in TERMS.items():
        seeds = range(args.first_seed, args.first_seed + args.games)
        packed, chats, links, held = zip(*(turn for seed in seeds for turn in sizes(seed, terms)), strict=True)
        assert max(links) <= MOST_IN_LINK
        shares = [f"{count / len(chats):.2%}" for count in (sum(chat < 2000 for chat in chats), sum(held))]
        cells = [name, args.games, len(chats), f"{median(packed):.0f}", max(packed), *shares, max(links)]
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)


if __name__ == "__main__":
    main()
