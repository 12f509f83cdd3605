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
from statespace.compiler.words import Array
from statespace.core import version
from statespace.core.blame import is_users_own
from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.rules import Rules
from statespace.layers.steps import Children, Steps


class RulesFailed(Exception):
    """Its arguments are the cause and the rows, so that the client can run the rules again."""


class Parcel(NamedTuple):
    """A game on its way. Pickled code runs only under the software that pickled it."""

    software: str
    game: bytes
    folds: bool


def software() -> str:
    return "Python {}.{}".format(*sys.version_info) + f" and statespace {version.__version__}"


def parcel_of(program: Program) -> Parcel:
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
        return Parcel(software(), bytes(cloudpickle.dumps(rules)), program.folds)


@lru_cache(maxsize=4)
def _steps(parcel: Parcel) -> Steps:
    if parcel.software != software():
        cause = f"a worker has {software()}, but this machine {parcel.software}"
        raise InputError(f"{cause}; a cluster needs the same on all.")
    return Steps(Program(cloudpickle.loads(parcel.game), Budget(), parcel.folds))


def expand(parcel: Parcel, rows: Array, parts: int) -> Children:
    steps, rows = _steps(parcel), _writable(rows)
    try:
        return steps.expand(rows, parts)
    except MemoryError:
        raise
    except Exception as problem:
        raise RulesFailed(str(problem), rows) from None


def piece(children: Children, part: int) -> Array:
    return children.piece(part).copy()


def merge(parcel: Parcel, pieces: Sequence[Array], known: Sequence[Array]) -> Array:
    steps = _steps(parcel)
    return steps.merge(steps.gather(pieces), map(_writable, known))


def _writable(rows: Array) -> Array:
    """An array from the network may be read-only or unaligned, which is another type to Numba."""
    return np.require(rows, requirements=["C", "A", "W"])
