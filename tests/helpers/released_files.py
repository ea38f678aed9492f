"""What each released version stored, read from its archive in tests/fixtures."""

import json
import tarfile
from functools import cache
from pathlib import Path

import msgspec

import citadel_pbem
from citadel_pbem.chain.verdict import check
from citadel_pbem.profile.profile import Profile
from tests.helpers.paths import FIXTURES


@cache
def frozen(version):
    """Whole games, conformance files and profiles by name, as that release wrote and read them."""
    with tarfile.open(FIXTURES / f"version-{version}" / "frozen.tar.xz") as archive:
        return {entry.name: archive.extractfile(entry).read() for entry in archive if entry.isfile()}


def unpack_profile(version, name, monkeypatch):
    """The profiles were stored on a computer that was known by its host name."""
    monkeypatch.setattr("platform.node", lambda: "old-laptop")
    for file, data in frozen(version).items():
        if file.startswith(f"profiles/{name}/"):
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            Path(file).write_bytes(data)
    return Profile.open(f"profiles/{name}")


def unpack_release(commit, monkeypatch):
    """Puts all that was frozen with that build in the current folder, on the computer that stored it."""
    monkeypatch.setattr("platform.node", lambda: "old-laptop")
    with tarfile.open(FIXTURES / f"release-{commit}" / "frozen.tar.xz") as archive:
        archive.extractall(filter="data")
    return json.loads(Path("expected.json").read_bytes())


def forfeit_of(stored):
    if stored.illegal_turn:
        return "offered" if stored.offered_turn else "stands"
    return "waived" if stored.illegal_turns else ""


def assert_replays_unchanged(version, number, cli):
    data = frozen(version)[f"games/{number:02}.json"]
    expected = json.loads(frozen(version)[f"games/{number:02}.expected"])
    assert citadel_pbem.verify(data).items() >= expected["verify"].items()
    game = check(data).game
    assert game.ending.how == expected["ending"]
    for chapter, told in zip(game.chapters, expected["events"], strict=True):
        for event, (kind, *facts) in zip([*chapter.events, *chapter.outcome], told, strict=True):
            now = json.loads(msgspec.json.encode(msgspec.structs.astuple(event)))
            assert (type(event).__name__, now[: len(facts)]) == (kind, facts)
    Path("game.json").write_bytes(data)
    for turn, position in enumerate(expected["positions"], 1):
        assert vars(cli(None, "show", "game.json", "--turn", turn)).items() >= position.items()


def forked_turns(stored):
    return {evidence.number for evidence in stored.folder.evidence("fork")}
