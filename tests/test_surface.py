"""Every documented name exists, with the arguments that the manual and the releases give it."""

import doctest
import inspect
import json
import re
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest

ROOT = Path(__file__).parent.parent
MANUAL = (ROOT / "docs/api.md").read_text("utf-8")
RELEASES = sorted(ROOT.glob("tests/stored/surface-*.json"))  # each has what it adds to those before
RELEASED = [row for path in RELEASES for row in json.loads(path.read_text("utf-8")).items()]
MODULES = sorted({name.partition(":")[0] for name, _ in RELEASED})


def public_things():
    for module in map(import_module, MODULES):
        for name in module.__all__:
            yield name, (thing := getattr(module, name))
            if inspect.isclass(thing):
                yield from inspect.getmembers(thing, callable)


@pytest.mark.parametrize("module", MODULES)
def test_calls_written_for_a_release_still_bind(module):
    for name, forms in RELEASED:
        if name.startswith(f"{module}:"):
            thing = resolve_name(name)
            for positional, keywords in forms:
                inspect.signature(thing).bind(*positional, **dict.fromkeys(keywords))
                assert list(inspect.signature(thing).parameters)[: len(positional)] == positional


def test_calls_in_the_manual_take_the_arguments_that_it_shows():
    things = list(public_things())
    fields = set(inspect.signature(resolve_name("statespace:Rules")).parameters)
    rows = re.findall(r"^\| `(?:with )?(?:\w+\.)?(\w+)\(([^`]*)\)", MANUAL, re.MULTILINE)
    assert len(rows) > 25
    for name, shown in rows:
        if shown.startswith("data") or name == "pack":
            assert name in fields
        else:
            offers = [inspect.signature(thing).parameters for n, thing in things if n == name]
            assert any(set(re.findall(r"(\w+)(?:=[^,]*)?", shown)) <= set(o) for o in offers), name


@pytest.mark.parametrize(
    "name",
    [
        "solve",
        "enumerate_states",
        "state_graph",
        "build_tablebase",
        "check",
        "GameSolver",
        "PuzzleSolver",
        "Budget",
        "Rules",
        "Tablebase",
        "Source",
        "Diagram",
        "listening",
    ],
)
def test_the_main_calls_have_an_example_that_runs(name):
    module = inspect.getmodule(resolve_name(f"statespace:{name}"))
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed


@pytest.mark.parametrize("module", MODULES)
def test_every_public_name_is_in_the_manual(module):
    for name in import_module(module).__all__:
        assert re.search(rf"`[\w.]*\b{name}\b", MANUAL), name
