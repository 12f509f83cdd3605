"""The steps of a plain search, as a student would tabulate them."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from inspect import isgeneratorfunction
from itertools import islice
from math import inf
from typing import Any, Generic, TypeVar, cast

from attrs import evolve, frozen

from statespace.core.errors import Stopped
from statespace.core.protocols import Move, S
from statespace.core.values import LARGEST

MOST_STEPS = 20_000
MOST_WAITING = 8

Search = TypeVar("Search", bound=Callable[..., Any])


@frozen
class Visit(Generic[S]):
    """One state that a search went into. What its engine does not know is None.

    In a puzzle, `g` is the cost so far and `h` the estimate. `frontier` states wait for their turn,
    and `waiting` holds the next few. `reached` holds those that this step adds, each with its g and
    h. `bound` is IDA*'s limit on g + h, and `backward` marks a step of a search from the goals.

    In a game, `alpha` and `beta` are the window on the way in, `value` is what came back, for the
    mover, and `cut` holds the moves that were not searched.
    """

    state: S
    g: float | None = None
    h: float | None = None
    frontier: int | None = None
    waiting: tuple[S, ...] = ()
    depth: int | None = None
    alpha: float | None = None
    beta: float | None = None
    value: float | None = None
    cut: tuple[Move, ...] = ()
    reached: tuple[tuple[S, float, float], ...] = ()
    bound: float | None = None
    backward: bool = False


class Trace:
    """Keeps nothing. Engines report to one of these whether or not anyone is watching."""

    def expanded(
        self,
        state: S,
        g: float,
        h: float,
        frontier: int,
        waiting: Callable[[], Iterable[S]],
        bound: float | None = None,
        backward: bool = False,
    ) -> None:
        """A puzzle's state has its turn. `waiting` gives the frontier, in the order to come."""

    def reached(self, state: S, g: float, h: float) -> None:
        """The state that was last expanded puts this one on the frontier."""

    def decided(self, state: S, value: float) -> None:
        """A game's state has its value, from an engine that is no recursion."""

    def watch(self, search: Search) -> Search:
        """A game's recursion, `search(state)` or `search(state, alpha, beta)`, with its steps kept.

        It returns a value or something that has one, and may be written for `trampoline`.
        """
        return search

    @contextmanager
    def kept(self) -> Iterator[None]:
        """Keep the steps of this block, in place of any earlier ones."""
        yield

    def steps(self) -> tuple[Visit[Any], ...] | None:
        """Those that were last kept, or None if nobody is watching."""
        return None


UNWATCHED = Trace()


class Recording(Trace):
    def __init__(self) -> None:
        self._visits: list[Visit[Any]] = []
        self._is_on = False
        self._searched: list[int] = []  # at each depth, how many moves have been searched

    def expanded(
        self,
        state: S,
        g: float,
        h: float,
        frontier: int,
        waiting: Callable[[], Iterable[S]],
        bound: float | None = None,
        backward: bool = False,
    ) -> None:
        next_few = tuple(islice(waiting(), MOST_WAITING))
        self._add(Visit(state, g, h, frontier, next_few, bound=bound, backward=backward))

    def reached(self, state: S, g: float, h: float) -> None:
        if self._is_on:
            last = self._visits[-1]
            self._visits[-1] = evolve(last, reached=(*last.reached, (state, g, h)))

    def decided(self, state: S, value: float) -> None:
        self._add(Visit(state, value=value))

    def watch(self, search: Search) -> Search:
        def called(state: S, *window: float) -> object:
            with self._inside(state, window) as leave:
                return leave(search(state, *window))

        def unwound(state: S, *window: float) -> Generator[object, object, object]:
            with self._inside(state, window) as leave:
                return leave((yield from search(state, *window)))

        return cast(Search, unwound if isgeneratorfunction(search) else called)

    @contextmanager
    def _inside(self, state: S, window: tuple[float, ...]) -> Iterator[Callable[[Any], object]]:
        at, searched = len(self._visits), self._searched
        alpha, beta = map(_unbounded, window) if window else (None, None)
        self._add(Visit(state, depth=len(searched), alpha=alpha, beta=beta))

        def leave(result: Any) -> object:
            if self._is_on:
                value = getattr(result, "value", result)
                cut = tuple(islice(state.moves(), searched[-1], None))
                self._visits[at] = evolve(self._visits[at], value=value, cut=cut)
            return result

        if searched:
            searched[-1] += 1
        searched.append(0)
        try:
            yield leave
        finally:
            searched.pop()

    @contextmanager
    def kept(self) -> Iterator[None]:
        self._visits, self._is_on = [], True
        try:
            yield
        finally:
            self._is_on = False

    def steps(self) -> tuple[Visit[Any], ...]:
        return tuple(self._visits)

    def _add(self, visit: Visit[Any]) -> None:
        if self._is_on:
            if len(self._visits) == MOST_STEPS:
                raise Stopped("size", f"the trace passed its limit of {MOST_STEPS:,} steps")
            self._visits.append(visit)


def _unbounded(end: float) -> float:
    return end if abs(end) <= LARGEST else inf if end > 0 else -inf
