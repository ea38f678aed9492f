import ast
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import citadel_pbem
from citadel_pbem.profile.files import File

PACKAGE = Path(citadel_pbem.__file__).parent
LAYERS = [
    "errors",
    "rules",
    "maps",
    "chain",
    "input_files",
    "arrival",
    "story",
    "bots",
    "picture",
    "profile",
    "mail",
    "desktop",
    "play",
    "crash",
    "window",
    "cli",
    "freeze",
]


def _imports():
    """Each of our modules with what it imports, wherever in the file: one of ours, or an outside one."""
    for path in PACKAGE.rglob("*.py"):
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))) if parts[0] in LAYERS else ():
            if isinstance(node, ast.Import):
                yield from ((parts, tuple(alias.name.split("."))) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = (*parts[: -node.level or 0], *(node.module.split(".") if node.module else ()))
                yield from ((parts, (*module, alias.name)) for alias in node.names)


@cache
def imports():
    return list(_imports())


def used_by(layer):
    return {used[0] for module, used in imports() if module[0] == layer}


def test_imports_point_one_way():
    assert {path.stem for path in PACKAGE.iterdir() if not path.name.startswith("__")} - {"help"} == set(LAYERS)
    assert "rules" in used_by("chain")
    assert [
        (layer, used) for at, layer in enumerate(LAYERS) for used in used_by(layer) if used in LAYERS[at + 1 :]
    ] == []


def test_no_files_import_each_other_in_a_ring():
    graph = defaultdict(set)
    for module, used in imports():
        graph[module].update(used[:length] for length in (2, 3))
    assert ("window", "screen") in graph["window", "screens", "game"]
    TopologicalSorter(graph).prepare()  # It raises if there is a ring, and names it.


def test_a_screen_knows_neither_the_app_nor_another_screen():
    names = {used[-1] for module, used in imports() if module[0] == "window" and module[1] not in ("app", "start")}
    assert {name for name in names if name == "App" or name.endswith("Screen")} == {"Screen"}


def test_only_the_window_imports_tkinter_and_the_rules_are_pure():
    assert {module[0] for module, used in imports() if used[0].startswith("tkinter")} == {"window"}
    pure = {"collections", "enum", "functools", "itertools", "msgspec", "string", "textwrap", "typing", "unicodedata"}
    assert used_by("rules") <= {"errors", "rules", *pure}


def test_no_private_name_of_a_library_is_imported():
    outside = [used for _, used in imports() if used[0] not in LAYERS]
    assert [used for used in outside if any(part[0] == "_" and part[1] != "_" for part in used)] == []


def nodes_outside(*layers):
    for path in PACKAGE.rglob("*.py"):
        if path.relative_to(PACKAGE).parts[0] not in layers:
            yield from ((path.name, node) for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))))


def test_only_the_profile_names_its_files():
    names = {*File, "game.json", "signed.json", "state.json", "draft.json", "notes.json"}
    texts = [(file, node.value) for file, node in nodes_outside("profile") if isinstance(node, ast.Constant)]
    assert [(file, text) for file, text in texts if text in names] == []


def test_no_front_end_locks_or_writes_a_game():
    writers = {"locked", "change_state", "keep", "keep_signed", "keep_evidence", "adopt"}
    used = [(file, node.attr) for file, node in nodes_outside("profile", "play") if isinstance(node, ast.Attribute)]
    assert [(file, name) for file, name in used if name in writers] == []
