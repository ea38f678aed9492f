"""Scripts rely on odd forms of a command line too."""

from pathlib import Path

import pytest

from citadel_pbem.cli import commands, parse
from citadel_pbem.cli.verifying import verify_files
from citadel_pbem.errors import Refusal

RUN = {
    "": commands.open_window,
    "board": commands.show_board,
    "check-setup": commands.check_setup_file,
    "games": commands.list_games,
    "play": commands.play_turn,
    "show": commands.show,
    "verify": verify_files,
}


@pytest.mark.parametrize(
    ("line", "name", "values"),
    [
        ("--json --home me games", "games", {"json": True, "home": "me"}),
        ("--home=me games", "games", {"home": "me"}),
        ("--home games", "", {"home": "games", "file": None}),
        ("--home play board play", "board", {"home": "play", "game": "play"}),
        ("--auto --out=t.json play", "play", {"auto": True, "out": "t.json"}),
        ("verify show games", "verify", {"files": ["show", "games"]}),
        ("verify -- --json", "verify", {"files": ["--json"], "json": False}),
        ("- show", "show", {"file": "-"}),
        ("check-setup s.json --terms a=1 b=2 --terms c=3", "check-setup", {"terms": ["a=1", "b=2", "c=3"]}),
        ("games", "games", {}),  # The command wins over a file of that name.
        ("./games", "", {"file": "./games"}),
        ("turn", "", {"file": "turn"}),
        ("missing.json", "", {"file": "missing.json"}),
        ("-", "", {"file": "-"}),
    ],
)
def test_odd_forms_parse(line, name, values):
    Path("games").touch()
    Path("turn").touch()
    args = parse(line.split())
    assert args.run is RUN[name]
    assert vars(args).items() >= values.items()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("verfy t.json", "There is no command or file verfy."),
        ("games --dis", "Unrecognized arguments: --dis. For help: citadel-pbem games --help"),
        ("games --version", "Unrecognized arguments: --version."),
        ("new", "The following arguments are required: --out, --side."),
    ],
)
def test_wrong_forms_are_refused(line, message):
    with pytest.raises(Refusal) as refused:
        parse(line.split())
    assert refused.value.code == "wrong-use"
    assert refused.value.message.startswith(message)


def test_the_help_lists_every_command_and_each_has_its_own(capsys):
    def help_text(*words):
        with pytest.raises(SystemExit):
            parse([*words, "--help"])
        return capsys.readouterr().out

    purposes = dict(line.split(maxsplit=1) for line in help_text().partition("commands:\n")[2].splitlines())
    assert len(purposes) == 15
    for name, purpose in purposes.items():
        assert help_text(name).startswith(f"usage: citadel-pbem {name} ") and purpose in help_text(name)
