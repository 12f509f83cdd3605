"""Imports point down, and the built-in games use only what the manual offers to any game."""

import ast
import dis
import re
import subprocess
import sys
from collections import Counter
from functools import cache
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PUBLIC = ["statespace", "statespace.bits", "statespace.native", "statespace.tables"]
GAMES = ["games.boxes", "games.edge_removal", "games.graphs", "games.sliding"]


@cache
def import_nodes(path):
    nodes = ast.walk(ast.parse(path.read_text("utf-8")))
    return [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]


def imports(folder):
    """Each file with a module that it imports, and the name that it takes from it, if any."""
    paths = sorted((ROOT / folder).rglob("*.py"))
    assert paths
    for path in paths:
        for node in import_nodes(path):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name, None) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                yield from ((path, node.module, alias.name) for alias in node.names)


LAYERS = {  # each may import only from those before it
    "statespace": "frontend core engines compiler native layers solvers checking export",
    "games": "formats graphs edge_removal sliding boxes",
}
FORBIDDEN = [
    ("statespace", r"games|cli"),
    ("statespace/core", r"numba|numpy|statespace(?!\.(core|frontend))"),
    ("statespace/engines", r"numba|numpy"),
    ("games", r"cli"),
    ("games/sliding", r"games\.edge_removal"),
    ("cli", r"games"),
] + [
    (f"{top}/{folder}", rf"{top}\.({'|'.join(order.split()[at:])})")
    for top, order in LAYERS.items()
    for at, folder in enumerate(order.split()[:-1], 1)
]


@pytest.mark.parametrize(("folder", "forbidden"), FORBIDDEN)
def test_imports_point_down(folder, forbidden):
    for path, module, _ in imports(folder):
        if path.name == "arrays.py" and module.startswith("numpy"):
            continue  # for type checkers only
        assert not re.match(rf"({forbidden})\b", module), f"{path} imports {module}"


@pytest.mark.parametrize("folder", ["games", "docs/examples"])
def test_games_use_only_public_names(folder):
    for path, module, name in imports(folder):
        if module.startswith("statespace"):
            assert module in PUBLIC, f"{path} imports {module}"
            assert name is None or name in import_module(module).__all__, f"{path} imports {name}"


def modules_imported(folder):
    """Each module, and one of ours that it imports: at the top, late, or for types alone."""
    for path, module, name in imports(folder):
        importer = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        stem = ROOT.joinpath(*module.split("."), name or "")
        is_module = name and (stem.is_dir() or stem.with_suffix(".py").exists())
        yield importer.removesuffix(".__init__"), f"{module}.{name}" if is_module else module


def test_there_is_no_import_cycle():
    order = TopologicalSorter()
    for folder in "statespace", "games", "cli":
        for importer, module in modules_imported(folder):
            order.add(importer, module)
    assert "statespace.bits" in list(order.static_order())


def test_importing_the_library_and_the_games_loads_nothing_heavy():
    script = f"import sys, cli.main, {', '.join(GAMES)}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "statespace" in loaded.split()
    assert not {"numba", "numpy", "networkx", "rich", "pygraphviz"} & set(loaded.split())


def test_no_two_classes_share_a_name():
    paths = [path for top in ("statespace", "games", "cli") for path in (ROOT / top).rglob("*.py")]
    trees = (ast.parse(path.read_text("utf-8")) for path in paths)
    names = Counter(n.name for tree in trees for n in tree.body if isinstance(n, ast.ClassDef))
    assert {name: count for name, count in names.items() if count > 1} == {"Board": 2}


def test_only_the_frontend_knows_opcodes():
    opcodes = re.compile(r"\b({})\b".format("|".join(name for name in dis.opmap if "_" in name)))
    for folder in "statespace", "games", "cli":
        for path in (ROOT / folder).rglob("*.py"):
            if path.parent != ROOT / "statespace" / "frontend":
                assert not opcodes.findall(path.read_text("utf-8")), path
        for path, module, _ in imports(folder):
            assert module not in ("dis", "opcode") or path.parent.name == "frontend", path
