"""Run a user's file as a module, beside the other modules of its author."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

ROOT = Path(__file__).resolve().parents[2]


def load_file(path: Path) -> ModuleType:
    """The module gets a name of our making, so that the file may be called anything."""
    source, path = path.read_bytes(), path.resolve()
    spec = spec_from_file_location("_game_" + re.sub(r"\W", "_", path.stem), path)
    assert spec
    module = sys.modules[spec.name] = module_from_spec(spec)
    sys.path.append(str(path.parent))  # last, so that its neighbours hide no other module
    folders = [path.parent, *map(Path, filter(None, os.getenv("PYTHONPATH", "").split(os.pathsep)))]
    for name in "games", "cli":
        _share_name(name, [str(folder) for folder in folders if folder.resolve() != ROOT])
    with _no_bytecode():
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


def _share_name(name: str, folders: list[str]) -> None:
    """Give a name of ours to the author's module, which runs only once something is asked of it.

    Our own modules under that name, such as `games.graphs`, can still be imported.
    """
    if not (spec := PathFinder.find_spec(name, folders)):
        return
    module = sys.modules[name] = module_from_spec(spec)

    def run_first(attribute: str) -> object:
        del vars(module)["__getattr__"]
        if spec.loader:
            with _no_bytecode():
                spec.loader.exec_module(module)
        return getattr(module, attribute)

    places = [*(spec.submodule_search_locations or ()), str(ROOT / name)]
    vars(module).update(__path__=places, __getattr__=run_first)


@contextmanager
def _no_bytecode() -> Iterator[None]:
    """Python's own cache would miss an edit that keeps a helper's size, within one second."""
    was_off, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = was_off
