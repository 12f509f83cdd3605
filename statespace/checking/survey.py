"""Walk through a game, and check what every engine takes for granted about its states."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path
from random import Random

from statespace.core.blame import blame, describe
from statespace.core.budget import Budget
from statespace.core.errors import InputError, Stopped
from statespace.core.model import Model, is_state
from statespace.core.protocols import AnyState, Move
from statespace.core.results import Fault

COMPARED_IN_PAIRS = 600  # states; nothing else finds equal ones whose hashes differ
WALK = 200  # moves

Looks = dict[str, object]


class Broken(Exception):
    """A fault after which the survey cannot go on."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Survey:
    """Some states of a game, by number: those nearest to the start, then some far into it."""

    def __init__(self, start: AnyState, budget: Budget) -> None:
        self.start, self.budget = start, budget
        self.states: list[AnyState] = []
        self.links: dict[int, list[tuple[Move, int]]] = {}  # the moves of each expanded state
        self._origins: list[tuple[int, Move]] = []  # the state and move that each was found by
        self._numbers: dict[AnyState, int] = {}
        self._looks: list[Looks] = []

    @property
    def complete(self) -> bool:
        return 0 < len(self.links) == len(self.states)

    def explore(self, max_states: int) -> None:
        try:
            self.model = Model.of(self.start)
        except InputError as problem:
            raise Broken(Fault("protocol", str(problem).rstrip("."), ())) from None
        with self.guard(-1):
            self._admit(self.start, -1, None)
        number = 0
        while number < len(self.states) < max_states * 3 // 4:
            self._expand(number)
            number += 1
        self._walk_at_random(max_states)
        while number < len(self.states) < max_states:
            self._expand(number)
            number += 1
        for number in range(len(self.states)):
            self._check_unchanged(number)
        self._compare_in_pairs()

    def moves_to(self, number: int) -> tuple[Move, ...]:
        moves = []
        while number > 0:
            number, move = self._origins[number]
            moves.append(move)
        return tuple(reversed(moves))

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
        except (Broken, Stopped, MemoryError):
            raise
        except Exception as problem:
            message = f"{type(problem).__name__}: {problem}"
            for frame in blame(problem).frames[-1:]:
                message += f", in {frame.name} ({Path(frame.filename).name}, line {frame.lineno})"
            raise Broken(self.fault("exception", message, number, *more_moves)) from problem

    def _walk_at_random(self, max_states: int) -> None:
        random = Random(0)
        for _ in range(max_states // 10):
            number = 0
            for _ in range(WALK):
                if self.complete or len(self.states) >= max_states:
                    return
                if not (links := self._expand(number)):
                    break
                _, number = random.choice(links)

    def _expand(self, number: int) -> list[tuple[Move, int]]:
        if number in self.links:
            return self.links[number]
        self.budget.tick()
        state, links = self.states[number], []
        with self.guard(number):
            moves = list(state.moves())
            if not all(map(_is_hashable, moves)):
                raise Broken(self.fault("hash", "a move cannot be hashed", number))
        for move in moves:
            with self.guard(number, move):
                self._check_score(number, move)
                child = state.apply(move)
                self._check_unchanged(number, move)
                links.append((move, self._admit(child, number, move)))
                self._check_same(child, state.apply(move), number, move)
        self.links[number] = links
        return links

    def _admit(self, state: AnyState, parent: int, move: Move) -> int:
        def broken(kind: str, message: str) -> Broken:
            return Broken(self.fault(kind, message, parent, *([] if parent < 0 else [move])))

        if not is_state(state):
            raise broken("protocol", f"apply returns {describe(state)}, which is no state")
        if not _is_hashable(state):
            advice = "make it immutable, with tuples for lists and frozensets for sets"
            raise broken("hash", f"the state cannot be hashed; {advice}")
        first, *others = (list(map(str, state.moves())) for _ in range(4))
        for other in others:
            if other != first:
                once, later = (" ".join(moves) or "nothing" for moves in (first, other))
                raise broken("moves", f"moves() gives {once}, and then {later}")

        number, looks = self._numbers.setdefault(state, len(self.states)), _looks(self.model, state)
        if number == len(self.states):
            self.states.append(state)
            self._origins.append((parent, move))
            self._looks.append(looks)
        elif _behaviour(looks) != _behaviour(self._looks[number]):
            self._check_unchanged(number)
            raise broken("equality", f"the state equals {self.way_to(number)}, but acts otherwise")
        return number

    def _check_score(self, number: int, move: Move) -> None:
        if score := self.model.like(self.states[number]).score:
            answer = score(self.states[number], move)
            is_pair = isinstance(answer, tuple) and len(answer) == 2
            if not (is_pair and hasattr(answer[0], "__index__")):
                message = f"score returns {answer!r}, not (whole points, whether to go again)"
                raise Broken(self.fault("protocol", message, number, move))

    def _check_unchanged(self, number: int, *more_moves: Move) -> None:
        with self.guard(number, *more_moves):
            before, after = self._looks[number], _looks(self.model, self.states[number])
        if after != before:
            change = f": it was {before['repr']}, and is {after['repr']}"
            message = "a state changes after it is made" + change * (
                before["repr"] != after["repr"]
            )
            raise Broken(self.fault("mutation", message, number, *more_moves))

    def _check_same(self, child: AnyState, twin: AnyState, number: int, move: Move) -> None:
        if child != twin:
            message = "making this move twice gives states that are not ==; is __eq__ missing?"
            raise Broken(self.fault("equality", message, number, move))
        if hash(child) != hash(twin):
            message = "making this move twice gives states that are ==, with different hashes"
            raise Broken(self.fault("equality", message, number, move))

    def _compare_in_pairs(self) -> None:
        states = self.states[:COMPARED_IN_PAIRS]
        for one, other in combinations(range(len(states)), 2):
            if states[one] == states[other]:
                message = f"the state is == to {self.way_to(one)}, but their hashes differ"
                raise Broken(self.fault("equality", message, other))


def _is_hashable(thing: object) -> bool:
    try:
        hash(thing)
    except TypeError:
        return False
    return True


def _looks(model: Model[AnyState], state: AnyState) -> Looks:
    """All that can be seen of a state from outside."""
    looks: Looks = {"hash": hash(state), "repr": repr(state), "str": str(state)}
    looks["moves"] = moves = tuple(map(str, state.moves()))
    looks["count"] = len(moves)
    model = model.like(state)
    if solved := model.solved:
        looks["end"] = bool(solved(state))
    if not moves and (payoff := model.payoff):
        looks["end"] = payoff(state)
    return looks


def _behaviour(looks: Looks) -> tuple[object, object]:
    return looks["count"], looks.get("end")
