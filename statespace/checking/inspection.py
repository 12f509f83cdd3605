"""Walk through a game, and check what every engine takes for granted about its states."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import repeat
from math import inf
from pathlib import Path
from time import process_time
from typing import Any

from statespace.core.arguments import why_unhashable
from statespace.core.budget import Budget
from statespace.core.errors import InputError, Stopped
from statespace.core.identity import ignored_field, is_same
from statespace.core.model import Model
from statespace.core.odds import odds_of
from statespace.core.protocols import AnyState, Move, is_state
from statespace.core.random_walk import random_walks, to_child
from statespace.core.reflection.blame import blame, describe, raised_by_us
from statespace.core.results import Fault
from statespace.engines.support.expected_values import ends_play
from statespace.engines.support.explorer import ROOT, GraphExplorer

COMPARED_IN_PAIRS = 600  # states; nothing else finds equal ones whose hashes differ
ASKED_AGAIN = 100  # states whose moves are listed several times, to see that they stay the same
WALK = 200  # moves

Looks = dict[str, object]


class FatalFault(Exception):
    """A fault after which the inspection cannot go on."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Inspection:
    """Some states of a game, by number: those nearest to the start, and some far into it.

    `unchecked` collects a phrase for each check that could not be made in full.
    """

    def __init__(self, start: Any, budget: Budget) -> None:
        try:
            self.model: Model[AnyState] = Model.of(start)
        except InputError as problem:
            raise FatalFault(Fault("protocol", str(problem).rstrip("."), ())) from None
        self.start, self.budget = self.model.start, budget
        self.explorer = GraphExplorer(self.model, budget, is_leaf=self._is_leaf)
        self.states = self.explorer.states
        self.links: dict[int, list[tuple[Move, int]]] = {}  # of the states whose moves were tried
        self.unchecked: list[str] = []
        self._looks: dict[int, Looks] = {}
        self._first_equal: dict[AnyState, int] = {}  # by `==` alone

    @property
    def complete(self) -> bool:
        return 0 < len(self.links) == len(self.states)

    def explore(self, max_states: int, seconds: float = inf) -> None:
        """Stop at this many states, or after this much work by the processor."""
        began = process_time()

        def progress() -> float:
            done = max(len(self.states) / max(2, max_states), (process_time() - began) / seconds)
            self.budget.task, self.budget.fraction = "checking the rules", min(done, 1)
            return done

        with self.guard(ROOT):
            self._admit(self.start, ROOT, None)
        self._search_breadth_first(lambda: progress() < 3 / 4)
        for _ in random_walks(repeat(0, max_states // 10), WALK, self._children, to_child):
            if self.complete or progress() >= 1:
                break
        self._search_breadth_first(lambda: progress() < 1)
        if not self.complete and len(self.states) < max_states:
            self.unchecked.append("further states, as the rules are slow; max-states asks for more")
        self.budget.report("checking what was found")
        while self.explorer.expanded < len(self.states):  # so that the graph is whole
            with self.guard(self.explorer.expanded):
                self.explorer.expand_next()
        for number in range(len(self.states)):
            self._check_unchanged(number)
        self._compare_in_pairs(seconds / 4)

    def moves_to(self, number: int) -> tuple[Move, ...]:
        return () if number == ROOT else self.explorer.moves_to(number)

    def fault(self, kind: str, message: str, number: int, *more_moves: Move) -> Fault:
        return Fault(kind, message, (*self.moves_to(number), *more_moves))

    def way_to(self, number: int) -> str:
        """How to say where a second state is."""
        moves = " ".join(map(str, self.moves_to(number)))
        return f'the state after "{moves}"' if moves else "the start"

    @contextmanager
    def guard(self, number: int, *more_moves: Move) -> Iterator[None]:
        """Turn an exception in the rules into a fault at this state."""
        self.budget.tick(0)
        try:
            yield
        except (FatalFault, Stopped, MemoryError):
            raise
        except Exception as problem:
            message = exception_text(problem)
            raise FatalFault(self.fault("exception", message, number, *more_moves)) from problem

    def _search_breadth_first(self, goes_on: Callable[[], bool]) -> None:
        while (number := self.explorer.expanded) < len(self.states) and (not number or goes_on()):
            self._try_moves(number)
            with self.guard(number):
                self.explorer.expand_next()

    def _is_leaf(self, number: int) -> bool:
        """With chance, values are those of play that stops at a goal."""
        is_end = self.model.odds and ends_play(self.model, self.states[number])
        return bool(is_end) or number not in self.links

    def _children(self, number: int) -> list[int]:
        self._try_moves(number)
        return [child for _, child in self.links[number]]

    def _try_moves(self, number: int) -> None:
        """Make each move of a state under watch, before the explorer relies on them."""
        if number in self.links:
            return
        state, links = self.states[number], []
        with self.guard(number):
            moves = list(state.moves())
            if any(map(why_unhashable, moves)):
                raise FatalFault(self.fault("hash", "a move cannot be hashed", number))
            try:
                odds_of(self.model, state)
            except InputError as problem:
                raise FatalFault(self.fault("odds", str(problem).rstrip("."), number)) from None
        for move in moves:
            with self.guard(number, move):
                self._check_score(number, move)
                child = state.apply(move)
                if len(self.links) < ASKED_AGAIN // len(moves) or self._seems_changed(number):
                    self._check_unchanged(number, move)
                links.append((move, self._admit(child, number, move)))
                self._check_same(child, state.apply(move), number, move)
        self.links[number] = links

    def _seems_changed(self, number: int) -> bool:
        """A quick test, after each move. The full one comes at the end, for every state."""
        state, before = self.states[number], self._looks[number]
        return (hash(state), repr(state)) != (before["hash"], before["repr"])

    def _admit(self, state: AnyState, parent: int, move: Move) -> int:
        def broken(kind: str, message: str) -> FatalFault:
            return FatalFault(
                self.fault(kind, message, parent, *([] if parent == ROOT else [move]))
            )

        if not is_state(state):
            raise broken("protocol", f"apply returns {describe(state)}, which is no state")
        if why := why_unhashable(state):
            raise broken("hash", f"the state {why}")
        if (offered := state.moves()) is None:
            raise broken("protocol", "moves() returns None; where there is no move, return []")
        first = tuple(map(str, offered))
        for _ in range(3 if len(self.states) < ASKED_AGAIN else 1):
            if (other := _names_of_moves(state)) != first:
                once, later = (" ".join(moves) or "nothing" for moves in (first, other))
                raise broken("moves", f"moves() gives {once}, and then {later}")

        number, looks = self.explorer.add(state, parent, move), _looks(self.model, state, first)
        if _behaviour(looks) != _behaviour(self._looks.setdefault(number, looks)):
            self._check_unchanged(number)
            raise broken("equality", f"the state equals {self.way_to(number)}, but acts otherwise")
        first_equal = self._first_equal.setdefault(state, number)
        if first_equal != number and (field := ignored_field(self.states[first_equal], state)):
            cause = f"the state equals {self.way_to(first_equal)}, but differs in {field}"
            raise broken("equality", f"{cause}, on which the rules depend")
        return number

    def _check_score(self, number: int, move: Move) -> None:
        if score := self.model.like(self.states[number]).score:
            answer = score(self.states[number], move)
            is_pair = isinstance(answer, tuple) and len(answer) == 2
            if not (is_pair and hasattr(answer[0], "__index__")):
                message = f"score returns {answer!r}, not (whole points, whether to go again)"
                raise FatalFault(self.fault("protocol", message, number, move))

    def _check_unchanged(self, number: int, *more_moves: Move) -> None:
        with self.guard(number, *more_moves):
            after = _looks(self.model, state := self.states[number], _names_of_moves(state))
        before = self._looks.setdefault(number, after)
        if after != before:
            change = f": it was {before['repr']}, and is {after['repr']}"
            message = "a state changes after it is made" + change * (
                before["repr"] != after["repr"]
            )
            raise FatalFault(self.fault("mutation", message, number, *more_moves))

    def _check_same(self, child: AnyState, twin: AnyState, number: int, move: Move) -> None:
        if not is_same(child, twin):
            message = "making this move twice gives states that are not ==; is __eq__ missing?"
            raise FatalFault(self.fault("equality", message, number, move))
        if hash(child) != hash(twin):
            message = "making this move twice gives states that are ==, with different hashes"
            raise FatalFault(self.fault("equality", message, number, move))

    def _compare_in_pairs(self, seconds: float) -> None:
        states, end = self.states[:COMPARED_IN_PAIRS], process_time() + seconds
        for other, state in enumerate(states):
            for one in range(other):
                if states[one] == state and hash(states[one]) != hash(state):
                    message = f"the state is == to {self.way_to(one)}, but their hashes differ"
                    raise FatalFault(self.fault("equality", message, other))
            if process_time() > end:
                del states[other + 1 :]
        kinds = set(map(type, self.states))
        if len(states) < len(self.states) and any(map(_has_own_equality, kinds)):
            self.unchecked.append(f"hash against ==, beyond the first {len(states)} states")


def exception_text(problem: Exception) -> str:
    message = f"{type(problem).__name__}: {problem}"
    for frame in blame(problem).frames[-1:]:
        message += f", in {frame.name} ({Path(frame.filename).name}, line {frame.lineno})"
    if ours := raised_by_us(problem):
        if isinstance(problem, InputError):  # it has its own explanation
            return str(problem).rstrip(".")
        place = f"{ours.name} ({Path(ours.filename).name}, line {ours.lineno})"
        message += f"; raised by statespace itself, in {place}"
    return message


def _has_own_equality(kind: type) -> bool:
    """What a tuple, a dataclass or attrs provides has no source file, and agrees with itself."""
    codes = (getattr(getattr(kind, name), "__code__", None) for name in ("__eq__", "__hash__"))
    return any(code and not code.co_filename.startswith("<") for code in codes)


def _names_of_moves(state: AnyState) -> tuple[str, ...]:
    return tuple(map(str, state.moves()))


def _looks(model: Model[AnyState], state: AnyState, moves: tuple[str, ...]) -> Looks:
    """All that can be seen of a state from outside."""
    looks: Looks = {"hash": hash(state), "repr": repr(state), "str": str(state)}
    looks |= {"moves": moves, "count": len(moves)}
    model = model.like(state)
    if solved := model.solved:
        looks["end"] = bool(solved(state))
    if not moves and (payoff := model.payoff):
        looks["end"] = payoff(state)
    return looks


def _behaviour(looks: Looks) -> tuple[object, object]:
    return looks["count"], looks.get("end")
