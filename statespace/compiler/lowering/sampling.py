"""Run a game in Python for a moment, to see what its states and its local variables hold."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice
from random import Random
from time import process_time
from types import FrameType
from typing import Any

from attrs import Factory, define

from statespace.compiler.lowering import classes

MOST_STEPS, MOST_MOVES, SECONDS = 2500, 40_000, 0.5
LENGTHS = (8, 400, 30, 100)  # of walks, in turn
MOST_REACHED = 20_000
MOST_RETURNS = 1500


@define
class Samples:
    states: list[Any] = Factory(list)  # equal ones may be among them
    most_moves: int = 0


def moves_of(state: Any) -> list[Any]:
    """A state's moves, in the same order in every process if that is easy."""
    moves = list(islice(state.moves(), 1 << 16))
    try:
        return sorted(moves)
    except TypeError:
        return sorted(moves, key=repr)


def walks(starts: Sequence[Any], *, short: bool = False) -> Samples:
    """The children of some states, and seeded random walks from them."""
    random, samples = Random(0), Samples(list(starts))
    states, moves_seen, end = samples.states, 0, process_time() + SECONDS
    # Rules may raise where no search goes; and if one does go there, it will show the error.
    for start in starts:
        with suppress(Exception):
            hash(start)  # a class may keep its hash once it is asked
            states += [start.apply(move) for move in moves_of(start)[:200]]
    for number, length in enumerate(islice(cycle(LENGTHS[:1] if short else LENGTHS), MOST_STEPS)):
        state = random.choice(starts if short or number % 3 < 2 else states)
        with suppress(Exception):
            for _ in range(length):
                moves = moves_of(state)
                samples.most_moves = max(samples.most_moves, len(moves))
                moves_seen += len(moves)
                if not moves or (before := process_time()) > end:
                    break
                state = state.apply(random.choice(moves))
                if process_time() > before + SECONDS / 20:  # states may double at every move
                    break
                states.append(state)
        if len(states) > MOST_STEPS or moves_seen > MOST_MOVES or process_time() > end:
            break
    return samples


def spread(states: Sequence[Any], count: int) -> list[Any]:
    """The first state, and others drawn from all over."""
    return [*states[:1], *Random(0).sample(states[1:], min(count, len(states)) - 1)]


def reachable(roots: Iterable[object]) -> Iterator[object]:
    """Some objects, and those inside them, nearest first."""
    queue, seen = deque(roots), set[int]()
    while queue and len(seen) < MOST_REACHED:
        thing = queue.popleft()
        if type(thing) is int or id(thing) in seen:
            continue
        seen.add(id(thing))
        yield thing
        if isinstance(thing, dict):
            queue += islice(thing.values(), 500)
            queue += islice(thing, 500)
        elif isinstance(thing, tuple):
            queue += islice(tuple.__iter__(thing), 500)
        elif type(thing) in (list, set, frozenset, deque):
            queue += islice(thing, 500)  # type: ignore[call-overload]
        elif classes.is_record(type(thing)):
            queue += classes.attributes_of(thing).values()


def objects_used(action: Callable[[], object]) -> list[object]:
    """What the functions that an action calls return, keep in variables and read from globals."""
    found: list[object] = []
    codes, returns = set(), 0

    def watch(frame: FrameType, event: str, result: object) -> None:
        nonlocal returns
        if event != "return" or str(frame.f_globals.get("__name__")).startswith("statespace."):
            return
        if frame.f_code not in codes:
            codes.add(frame.f_code)
            found.extend(map(frame.f_globals.get, frame.f_code.co_names))
        if (returns := returns + 1) < MOST_RETURNS or not frame.f_code.co_name.startswith("<"):
            found.extend((result, *frame.f_locals.values()))
        if returns > 4 * MOST_RETURNS:
            sys.setprofile(None)

    if sys.getprofile() is None:  # what is found only makes the code faster
        sys.setprofile(watch)
        try:
            action()
        finally:
            sys.setprofile(None)
    return list(reachable(found))
