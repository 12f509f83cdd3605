"""Values, best moves and lines of play in two-player games."""

from collections.abc import Callable
from functools import partial
from itertools import takewhile
from time import monotonic
from typing import Any, Generic, TypeVar

from statespace.core.budget import Budget
from statespace.core.errors import Cycle, InputError
from statespace.core.model import Model, state_in
from statespace.core.notes import note
from statespace.core.oracle import Oracle
from statespace.core.protocols import G, Move
from statespace.core.results import Solution, Step
from statespace.core.trace import UNWATCHED, Recording
from statespace.core.values import INFINITY, Bounds, target_after, worth
from statespace.engines.deepening import Guess, deepen
from statespace.engines.fates import Fate, FateOracle
from statespace.engines.hurry import Hurry
from statespace.solvers.plan.games import DISTANCES, VALUES
from statespace.solvers.plan.rows import Task
from statespace.solvers.plan.runner import Runner
from statespace.solvers.rival import Rival
from statespace.solvers.specialists import specialist
from statespace.solvers.tablebase import Stored, opened

T = TypeVar("T")

SECONDS_AFTER_A_STOP = 0.5  # for looking up the first moves, of which there may be thousands
SMALL_STEPS = 4  # probes that creep towards the value, before the stride starts to double
SHARE_FOR_BOUNDS = 0.1  # of a time limit, spent on bounds in case the value is not reached
SHARE_FOR_GUESSING = 0.5  # of a time limit, spent on looking ahead if the game can be evaluated


class GameSolver(Generic[G]):
    """Answers questions about `start` and the states after it, keeping its table between them.

    `value`, `best` and `move_value` raise `Stopped` at a limit; `solve` reports what it proved.
    With `fastest`, the winner hurries and the loser delays, as they always do in a `tablebase`.

    >>> from games import edge_removal
    >>> path = edge_removal.start(graph="path:3")
    >>> solver = GameSolver(path)
    >>> solver.value(path), str(solver.best(path))
    (3, '(0,1)')
    """

    def __init__(
        self,
        start: G,
        *,
        engine: str = "auto",
        budget: Budget | None = None,
        trace: bool = False,
        fastest: bool = False,
        tablebase: Stored = None,
        seed: int = 0,
        simulations: int | None = None,
    ) -> None:
        self._model, self._budget = Model.of(start), budget or Budget()
        if not self._model.two_players:
            raise InputError("this is a puzzle, so it needs a PuzzleSolver.")
        table, engine = opened(tablebase, self._model, engine)
        self._table = table.oracle(self._model) if table and table.suits(self._model) else None
        self._recording = Recording() if trace else None
        self._task = Task(self._model, self._budget, trace=self._recording or UNWATCHED)
        self._specialist = specialist(self._task, engine, seed, simulations, table)
        if self._specialist:
            if fastest:
                note("`fastest` does not apply with chance or to Monte Carlo search.")
            return
        VALUES.check(self._task, engine)
        self._question, self._stages = VALUES, list(VALUES.stages(self._task, engine))
        self._runner = Runner[Oracle[G]](self._stages[0].row.name)
        self._proved: dict[G, Bounds] = {}  # for the states asked about; a table may forget
        self._advised: dict[G, Move] = {}  # in states that are won
        self._guess: Guess | None = None
        self._hurry = Hurry(self._model, self._budget, self._secures) if fastest else None
        self._rival = Rival(self._task, engine)
        if engine.endswith("retrograde"):
            self._mind_distances()

    def value(self, state: G) -> float:
        """The mover's future points minus the opponent's, under best play."""
        if self._specialist:
            return self._specialist.value(state)
        with self._budget.question():
            return self._value(state_in(state))

    def move_value(self, state: G, move: Move) -> float:
        """What a move is worth to the player who makes it."""
        state = state_in(state)
        return worth(*self._model.outcome(state, move), self.value(state.apply(move)))

    def distance(self, state: G) -> int | None:
        """The moves left if the winner hurries and the loser delays.

        None in a draw, and if neither `fastest` was asked for nor the engine keeps count.
        """
        if self._specialist:
            return None
        with self._budget.question():
            state = state_in(state)
            return self._moves_left(state) if self._value(state) else None

    def best(self, state: G) -> Any:
        """The first best move in the state's own order, or None when no player chooses."""
        if self._specialist:
            return self._specialist.best(state)
        with self._budget.question():
            return next(iter(self._choices(state_in(state))), None)

    def solve(self, state: G, *, line: bool = True, each_move: bool = False) -> Solution:
        """Find the value and, if asked, a full best line and the value of every move."""
        if self._specialist:
            return self._specialist.solve(state, each_move=each_move)
        state, budget, self._guess = state_in(state), self._budget, None
        steps: list[Step] = []
        endless = None
        distance, move_distances = None, dict[Move, int | None]()
        move_values: dict[Move, float | None] = {}
        with budget.question(), budget.attempt():
            if each_move:
                move_values = dict.fromkeys(state.moves())
            if budget.seconds is not None and not self._recording:
                self._hedge(state, budget.seconds)
            with self._task.trace.kept():
                self._value(state)
            distance = self.distance(state)
            if line:
                endless = self._play_out(state, steps)
            for move in move_values:
                move_values[move] = self.move_value(state, move)
            distance = distance or self.distance(state)  # a cycle may have changed the engine
            for move in move_values if self._hurry or self._fate(state) else ():
                left = self._moves_left(state.apply(move)) if move_values[move] else None
                move_distances[move] = None if left is None else left + 1

        best_move, guess = steps[0].move if steps else None, None
        if budget.stopped and not steps:
            best_move, guess = self._best_so_far(state)
            self._proved[state] = self._bounds(state).meet(self._model.limits(state))
        (lower, upper), oracle = self._bounds(state), self._oracle(state)
        return Solution(
            lower=None if lower == -INFINITY else lower,
            upper=None if upper == INFINITY else upper,
            best_move=best_move,
            line=None if endless is None else tuple(steps),
            endless=bool(endless),
            distance=distance,
            estimate=guess and guess.estimate,
            depth=guess and guess.depth,
            move_values=move_values if each_move else None,
            move_distances=dict.fromkeys(move_values) | move_distances if move_distances else None,
            trace=tuple(self._recording.visits) if self._recording else None,
            **budget.effort(oracle.name if oracle else self._runner.name),
        )

    def _value(self, state: G) -> int:
        """Narrow the bounds by yes-or-no questions (MTD(f)), starting from an even game."""
        lower, upper = self._first_bounds(state)
        target, probes = 0, 0
        while lower < upper:
            target = max(lower + 1, min(target, upper))
            lower, upper = self._probe(state, target)
            probes += 1
            stride = 1 << max(0, probes - SMALL_STEPS)
            if stride > 1 and upper - lower <= 2 * stride:
                target = (lower + upper + 1) // 2
            else:
                target = lower + stride if lower >= target else upper + 1 - stride
        if lower > upper:
            raise InputError(
                "the rules contradict themselves, in bounds or by chance; run `check`."
            )
        return lower

    def _hedge(self, state: G, seconds: float) -> None:
        """Make sure of something to report, in case the time does not reach to the value."""
        with self._budget.trial(seconds=SHARE_FOR_BOUNDS * seconds):
            self._close_in(state)
            self._choices(state)
            return
        if self._model.evaluate and (moves := list(state.moves())):
            with self._budget.trial(seconds=SHARE_FOR_GUESSING * seconds):
                for guess in deepen(self._model, state, moves, self._budget):
                    self._guess = guess

    def _close_in(self, state: G) -> None:
        """Narrow finite bounds from the outside, where each question is the cheapest."""
        lower, upper = self._first_bounds(state)
        while -INFINITY < lower < upper < INFINITY:
            step = (upper - lower) // 16
            lower, upper = self._probe(state, lower + 1 + step if -lower > upper else upper - step)

    def _choices(self, state: G) -> list[Move]:
        """A best move, or none at the end of the game. None itself may be a move."""
        value = self._value(state)
        hurry = self._hurry if value or (self._hurry and self._hurry.has_met(state, 0)) else None
        if hurry and (chosen := self._hurrying(state, partial(hurry.choices, state, value))):
            return chosen
        question = self._question
        if chosen := self._ask(state, lambda oracle: oracle.choices(state)):
            return chosen
        for move in state.moves():
            if self._secures(state, move, value):
                if value > 0 and self._question is VALUES and self._may_return(state, move):
                    self._mind_distances()
                return [move] if self._question is question else self._choices(state)
        return []

    def _secures(self, state: G, move: Move, value: int) -> bool:
        score = self._model.outcome(state, move)
        rest = self._probe(state.apply(move), target_after(value, *score))
        return rest.before(*score).lower >= value

    def _moves_left(self, state: G) -> int | None:
        if hurry := self._hurry:
            left = self._hurrying(state, partial(hurry.distance, state, self._value(state)))
            if left is not None:
                return left
        if self._question is DISTANCES:
            self._ask(state, lambda oracle: oracle.probe(state, 0))
        oracle, fate = self._oracle(state), self._fate(state)
        return fate.distance if fate else oracle.distance(state) if oracle else None

    def _hurrying(self, state: G, search: Callable[[], T]) -> T | None:
        """What a search by `Hurry` gives, or None if retrograde analysis is to answer instead."""
        while self._question is VALUES and not self._fate(state):
            try:
                with self._budget.trial(seconds=self._rival.patience):
                    return search()
                if not self._rival.finishes(state):
                    continue
            except Cycle:
                pass
            self._mind_distances()
        return None

    def _may_return(self, start: G, move: Move) -> bool:
        """Whether, with the moves advised so far and this one, the loser can come back here.

        A move can keep a win and yet never get nearer to it. No move on a cycle may score.
        """
        self._advised[start] = move
        waiting, passed = [(start, True)], set()
        for state, is_winner in waiting:
            if is_winner and state not in self._advised:
                continue
            for onward in [self._advised[state]] if is_winner else state.moves():
                points, again = state.score(onward)
                if not points and (child := state.apply(onward)) not in passed:
                    passed.add(child)
                    waiting.append((child, is_winner == bool(again)))
        return start in passed

    def _play_out(self, start: G, steps: list[Step]) -> bool:
        """Fill `steps` with best moves, played through the rules. Say whether play is endless."""
        state, player, passed, question = start, 0, set(), self._question
        while state not in passed and (chosen := self._choices(state)):
            passed.add(state)
            points, again = self._model.outcome(state, *chosen)
            steps.append(Step(player, chosen[0], points))
            rest = worth(0, again, self._value(state) - points)
            state, player = state.apply(*chosen), player if again else 1 - player
            self._proved[state] = Bounds(rest, rest)

        if endless := state in passed:
            self._mind_distances()
        if self._question is not question:
            steps.clear()  # a move can keep the value and yet never get nearer to the end
            return self._play_out(start, steps)
        payoff = 0 if endless else self._model.final_value(state)
        has_moves = any(True for _ in state.moves())
        if has_moves != endless or payoff != self._value(state):
            raise InputError("the best line does not reach the game's value; run `check`.")
        return endless

    def _best_so_far(self, state: G) -> tuple[Move | None, Guess | None]:
        """The move that looks best, or else has the best proved guarantee; None if all tie."""
        known, end = dict.fromkeys(state.moves(), Bounds()), monotonic() + SECONDS_AFTER_A_STOP
        for move in takewhile(lambda _: monotonic() < end, known):
            known[move] = self._bounds(state.apply(move)).before(*state.score(move))
        if not known:
            return None, None
        best = max(known, key=known.__getitem__)
        most = max(bounds.upper for bounds in known.values())
        secures = -INFINITY < self._proved.get(state, Bounds()).lower <= known[best].lower
        self._proved[state] = self._bounds(state).meet((known[best].lower, most))
        guess, sure = self._guess, known[best].lower
        if guess and known[guess.move].upper > sure and (sure < 0 or guess.estimate >= sure):
            return guess.move, guess  # no proof speaks against it
        return best if secures or len(known) == 1 or len(set(known.values())) > 1 else None, None

    def _first_bounds(self, state: G) -> Bounds:
        if not self._oracle(state):
            self._ask(state, lambda oracle: None)
        return self._bounds(state)

    def _bounds(self, state: G) -> Bounds:
        oracle = self._oracle(state)
        known = oracle.known(state) if oracle else self._model.limits(state)
        return known.meet(self._proved.get(state, Bounds()))

    def _probe(self, state: G, target: int) -> Bounds:
        bounds = self._proved.get(state, Bounds())
        if bounds.lower < target <= bounds.upper:
            found = self._ask(state, lambda oracle: oracle.probe(state, target))
            bounds = self._proved[state] = bounds.meet(found)
        return bounds

    def _fate(self, state: G) -> Fate | None:
        oracle = self._oracle(state)
        return oracle.look_up(state) if isinstance(oracle, FateOracle) else None

    def _oracle(self, state: G) -> Oracle[G] | None:
        """A tablebase comes first, wherever it has an answer."""
        return self._table if self._table and self._table.look_up(state) else self._runner.engine

    def _ask(self, state: G, ask: Callable[[Oracle[G]], T]) -> T:
        if self._table and self._table.look_up(state):
            return ask(self._table)
        try:
            return self._runner.run(self._task, self._stages, ask)
        except Cycle:
            self._mind_distances()
        return self._runner.run(self._task, self._stages, ask)

    def _mind_distances(self) -> None:
        if self._question is not DISTANCES:
            self._question, self._stages = DISTANCES, self._rival.stages()
            self._runner = self._rival.runner
