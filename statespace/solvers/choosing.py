"""When plain Python hands a search over to compiled code."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from statespace.core.budget import Budget
from statespace.core.errors import InputError, NotCompiled
from statespace.core.notes import note
from statespace.core.protocols import ability
from statespace.core.rules import Rules

# About as many states as plain Python visits in the time that importing Numba takes.
PLAIN_VISITS = 20_000


def check_engine(engine: str, known: Collection[str], state: object) -> None:
    """Refuse an engine that does not exist, or that cannot run this state."""
    if engine not in known:
        raise InputError(f"no engine {engine!r} for this search; choose from {', '.join(known)}.")
    if engine.startswith("native") and not ability(state, "packed"):
        raise InputError("the native engines need packed rules, and this game has none.")


def native(name: str, budget: Budget) -> Any:
    """A module of `statespace.native`. Importing Numba does not count against the time limit."""
    with budget.excused():
        return import_module(f"statespace.{'compiler' if name == 'trial_run' else 'native'}.{name}")


@contextmanager
def or_in_python() -> Iterator[None]:
    """Leave the block, with a note, if the rules do not compile."""
    try:
        yield
    except NotCompiled as problem:
        note(f"The packed rules do not compile, in {problem}. Carrying on in Python.")


def can_sieve(rules: Rules[Any, Any], budget: Budget) -> bool:
    """Whether states have an index, and a bit for each takes at most a third of the memory."""
    return rules.index is not None and 3 * rules.index_count <= 8 * budget.room()


def check_depth(max_depth: int | None) -> None:
    if max_depth is not None and max_depth < 0:
        raise InputError(f"max_depth must be from 0 up, not {max_depth}.")
