"""What runs on a Dask worker, and how a game gets there."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from functools import lru_cache
from typing import NamedTuple

import cloudpickle
import numpy as np

from statespace.compiler.program import Program
from statespace.compiler.records import native_data
from statespace.core import version
from statespace.core.arrays import RowArray
from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.reflection.blame import is_users_own
from statespace.core.rules import Rules
from statespace.layers.steps import PartitionedRows, Steps


class RulesFailed(Exception):
    """Its arguments are the cause and the rows, so that the client can run the rules again."""


class PickledGame(NamedTuple):
    """Pickled code runs only under the software that pickled it."""

    software: str
    rules: bytes
    up_to_symmetry: bool


def software() -> str:
    return "Python {}.{}".format(*sys.version_info) + f" and statespace {version.__version__}"


def pickled_game(program: Program) -> PickledGame:
    """What the steps need. A user's own modules go along, as workers do not have them."""
    rules = program.rules
    if not rules.origin.layout:  # a compiled class travels whole, and is compiled again
        rules = Rules(
            data=native_data(rules.data),
            start=rules.start,
            max_moves=rules.max_moves,
            moves=rules.moves,
            apply=rules.apply,
            canonical=rules.canonical,
            checked=rules.checked,
        )
    with ExitStack() as registered:
        for name, module in list(sys.modules.items()):
            path = vars(module).get("__file__") if hasattr(module, "__dict__") else None
            if path and is_users_own(path) and getattr(module, "__name__", None) == name:
                cloudpickle.register_pickle_by_value(module)
                registered.callback(cloudpickle.unregister_pickle_by_value, module)
        return PickledGame(software(), bytes(cloudpickle.dumps(rules)), program.has_symmetry)


@lru_cache(maxsize=4)
def _steps(game: PickledGame) -> Steps:
    if game.software != software():
        cause = f"a worker has {software()}, but this machine {game.software}"
        raise InputError(f"{cause}; a cluster needs the same on all.")
    return Steps(Program(cloudpickle.loads(game.rules), Budget(), game.up_to_symmetry))


def expand(game: PickledGame, rows: RowArray, parts: int) -> PartitionedRows:
    steps, rows = _steps(game), _writable(rows)
    try:
        return steps.expand(rows, parts)
    except MemoryError:
        raise
    except Exception as problem:
        raise RulesFailed(str(problem), rows) from None


def piece(children: PartitionedRows, part: int) -> RowArray:
    return children.piece(part).copy()


def merge(game: PickledGame, pieces: Sequence[RowArray], known: Sequence[RowArray]) -> RowArray:
    steps = _steps(game)
    return steps.merge(steps.gather(pieces), map(_writable, known))


def _writable(rows: RowArray) -> RowArray:
    """An array from the network may be read-only or unaligned, which is another type to Numba."""
    return np.require(rows, requirements=["C", "A", "W"])
