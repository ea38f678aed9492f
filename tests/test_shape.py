"""The shape that docs/development.md describes: which way imports point, and what stays in which package."""

import ast
import re
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter

from citadel_pbem.profile.records import File
from tests.helpers.paths import ROOT, TESTS

PACKAGE = ROOT / "citadel_pbem"
MANUAL = (ROOT / "docs" / "development.md").read_text(encoding="utf-8")


DIAGRAM = MANUAL.partition("## The shape")[2].split("```")[1].strip().splitlines()
LAYERS = {name.rstrip("/"): row for row, line in enumerate(DIAGRAM) for name in line.split()}


@cache
def nodes_in(folder):
    """Every syntax node in the folder's files, each with its module's path as a tuple of names."""
    found = []
    for path in folder.rglob("*.py"):
        module = path.relative_to(folder).with_suffix("").parts
        found += [(module, node) for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))]
    return found


@cache
def imports_in(folder):
    """Each module with each name that it imports, wherever in the file: one of ours, or an outside one."""
    found = []
    for module, node in nodes_in(folder):
        if module[0] == "window" and isinstance(node, ast.ImportFrom) and ast.unparse(node) == "from .app import App":
            continue  # It is for annotations alone, or the window could not be imported.
        if isinstance(node, ast.Import):
            found += [(module, tuple(alias.name.split("."))) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            package = module[: -node.level] if node.level else ()
            source = node.module.split(".") if node.module else ()
            found += [(module, (*package, *source, alias.name)) for alias in node.names]
    return found


def imports():
    return [(module, used) for module, used in imports_in(PACKAGE) if module[0] in LAYERS]


def used_by(layer):
    return {used[0] for module, used in imports() if module[0] == layer}


def test_imports_point_one_way():
    assert {path.stem for path in PACKAGE.iterdir() if not path.name.startswith("__")} - {"help"} == set(LAYERS)
    pairs = {(module[0], used[0]) for module, used in imports() if used[0] in LAYERS and used[0] != module[0]}
    assert ("chain", "rules") in pairs
    assert {(user, used) for user, used in pairs if LAYERS[used] <= LAYERS[user]} == set()


def test_no_files_import_each_other_in_a_ring():
    graph = defaultdict(set)
    for module, used in imports():
        graph[module].update([used[:2], used[:3]])
    assert ("window", "screen") in graph["window", "game"]
    TopologicalSorter(graph).prepare()  # It raises if there is a ring, and names it.


def test_only_the_window_imports_tkinter_and_the_rules_are_pure():
    assert {module[0] for module, used in imports() if used[0].startswith("tkinter")} == {"window"}
    pure = {"collections", "enum", "functools", "itertools", "msgspec", "string", "textwrap", "typing", "unicodedata"}
    assert used_by("rules") <= {"errors", "rules", *pure}


def test_no_private_name_of_a_library_is_imported():
    outside = [used for _, used in imports() if used[0] not in LAYERS]
    assert [used for used in outside if any(part[0] == "_" and part[1] != "_" for part in used)] == []


def nodes_outside(*layers):
    return [(module, node) for module, node in nodes_in(PACKAGE) if module[0] not in layers]


def test_only_the_profile_names_its_files():
    names = {*File, "game.json", "signed.json", "state.json", "draft.json", "notes.json"}
    texts = [(file, node.value) for file, node in nodes_outside("profile") if isinstance(node, ast.Constant)]
    assert [(file, text) for file, text in texts if text in names] == []


def test_no_front_end_locks_or_writes_a_game():
    writers = {"locked", "change_state", "keep", "keep_signed", "keep_evidence", "adopt"}
    assert writers <= {node.name for _, node in nodes_in(PACKAGE / "profile") if isinstance(node, ast.FunctionDef)}
    used = [
        (file, node.attr) for file, node in nodes_outside("profile", "games", "mail") if isinstance(node, ast.Attribute)
    ]
    assert [(file, name) for file, name in used if name in writers] == []


def test_tests_share_code_only_through_the_helpers():
    shared = {used[1] for module, used in imports_in(TESTS) if used[0] == "tests" and module[0] != "measure"}
    assert shared == {"helpers"}


def test_each_folder_of_tests_is_named_after_a_package():
    assert {path.parent.name for path in TESTS.glob("*/test_*.py")} <= set(LAYERS)


def test_every_source_file_that_the_docs_name_exists():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    named = {name for page in pages for name in re.findall(r"\w+/[\w/]+\.py\b", page.read_text(encoding="utf-8"))}
    assert "tests/run.py" in named
    assert [name for name in named if not (ROOT / name).exists() and not (PACKAGE / name).exists()] == []
