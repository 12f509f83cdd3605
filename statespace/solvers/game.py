"""Values, best moves and lines of play in two-player games."""

from collections.abc import Callable
from typing import Any, Generic

from statespace.core.budget import Budget
from statespace.core.errors import InputError
from statespace.core.packed_state import as_state
from statespace.core.protocols import G, ability, has_two_players, payoff_of, reachable_of
from statespace.core.results import Solution, Step
from statespace.engines.brute_force import BruteForce
from statespace.engines.deepening import Guess, deepen
from statespace.engines.minimax import Minimax
from statespace.engines.oracle import INFINITY, Bounds, Cycle, Oracle, target_after
from statespace.engines.retrograde import Retrograde
from statespace.solvers.choosing import PLAIN_VISITS, check_engine, native, or_in_python

PLAIN: dict[str, Callable[[Any, Budget], Oracle[Any]]] = {
    "brute-force": BruteForce,
    "minimax": Minimax,
    "retrograde": Retrograde,
}
ENGINES = ("auto", *PLAIN, "native")
HOPELESS_STATES = 1 << 24  # with this many, plain Python is not worth a try
SMALL_STEPS = 4  # probes that creep towards the value, before the stride starts to double
SHARE_FOR_BOUNDS = 0.1  # of a time limit, spent on bounds in case the value is not reached
SHARE_FOR_GUESSING = 0.5  # of a time limit, spent on looking ahead if the game can be evaluated


class GameSolver(Generic[G]):
    """Answers questions about `start` and the states after it, keeping its table between them.

    `value`, `best` and `move_value` raise `Stopped` at a limit; `solve` reports what it proved.
    """

    def __init__(self, start: G, *, engine: str = "auto", budget: Budget | None = None) -> None:
        start = as_state(start)
        if not has_two_players(start):
            raise InputError("this is a puzzle, so it needs a PuzzleSolver.")
        check_engine(engine, ENGINES, start)
        self._start = start
        self._budget = budget or Budget()
        self._proved: dict[G, Bounds] = {}  # for the states asked about; a table may forget
        may_switch = engine == "auto" and ability(start, "packed")
        self._plain_visits_left = PLAIN_VISITS if may_switch else None
        self._oracle: Oracle[G] = PLAIN.get(engine, Minimax)(start, self._budget)
        self._guess: Guess | None = None
        if engine == "native" or (may_switch and (reachable_of(start) or 0) >= HOPELESS_STATES):
            self._go_native()

    def value(self, state: G) -> int:
        """The mover's future points minus the opponent's, under best play."""
        with self._budget.question():
            return self._value(as_state(state))

    def move_value(self, state: G, move: Any) -> int:
        """What a move is worth to the player who makes it."""
        state = as_state(state)
        rest = self.value(state.apply(move))
        return int(Bounds(rest, rest).before(*state.score(move)).lower)

    def best(self, state: G) -> Any:
        """The first best move in the state's own order, or None when the game is over."""
        state = as_state(state)
        with self._budget.question():
            value = self._value(state)
            if (move := self._oracle.choice(state)) is not None:
                return move
            move = next((m for m in state.moves() if self._reaches(state, m, value)), None)
            return self._oracle.choice(state) if isinstance(self._oracle, Retrograde) else move

    def solve(self, state: G, *, line: bool = True, each_move: bool = False) -> Solution:
        """Find the value and, if asked, a full best line and the value of every move."""
        state, budget, self._guess = as_state(state), self._budget, None
        steps: list[Step] = []
        endless = None
        move_values: dict[Any, int | None] = {}
        with budget.question(), budget.attempt():
            if each_move:
                move_values = dict.fromkeys(state.moves())
            if budget.seconds is not None:
                self._hedge(state, budget.seconds)
            self._value(state)
            if line:
                endless = self._play_out(state, steps)
            for move in move_values:
                move_values[move] = self.move_value(state, move)

        best_move, guess = steps[0].move if steps else None, None
        if budget.stopped and not steps:
            best_move, guess = self._best_so_far(state)
        lower, upper = self._bounds(state)
        return Solution(
            lower=None if lower == -INFINITY else lower,
            upper=None if upper == INFINITY else upper,
            best_move=best_move,
            line=None if endless is None else tuple(steps),
            endless=bool(endless),
            estimate=guess and guess.estimate,
            depth=guess and guess.depth,
            move_values=move_values if each_move else None,
            engine=self._oracle.name,
            visited=budget.visited,
            seconds=budget.elapsed,
            stopped=budget.stopped,
        )

    def _value(self, state: G) -> int:
        """Narrow the bounds by yes-or-no questions (MTD(f)), starting from an even game."""
        lower, upper = self._bounds(state)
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
        return lower

    def _hedge(self, state: G, seconds: float) -> None:
        """Make sure of something to report, in case the time does not reach to the value."""
        with self._budget.trial(seconds=SHARE_FOR_BOUNDS * seconds):
            self._close_in(state)
            self.best(state)
            return
        if ability(state, "evaluate") and (moves := list(state.moves())):
            with self._budget.trial(seconds=SHARE_FOR_GUESSING * seconds):
                for guess in deepen(state, moves, self._budget):
                    self._guess = guess

    def _close_in(self, state: G) -> None:
        """Narrow finite bounds from the outside, where each question is the cheapest."""
        lower, upper = self._bounds(state)
        while -INFINITY < lower < upper < INFINITY:
            step = (upper - lower) // 16
            lower, upper = self._probe(state, lower + 1 + step if -lower > upper else upper - step)

    def _reaches(self, state: G, move: Any, target: int) -> bool:
        score = state.score(move)
        rest = self._probe(state.apply(move), target_after(target, *score))
        return rest.before(*score).lower >= target

    def _play_out(self, start: G, steps: list[Step]) -> bool:
        """Fill `steps` with best moves, played through the rules. Say whether play is endless."""
        state, player, passed, oracle = start, 0, set(), self._oracle
        while state not in passed and (move := self.best(state)) is not None:
            passed.add(state)
            points, again = state.score(move)
            steps.append(Step(player, move, points))
            rest = self._value(state) - points
            state, player = state.apply(move), player if again else 1 - player
            self._proved[state] = Bounds(rest, rest) if again else Bounds(-rest, -rest)

        endless = state in passed
        if endless and not isinstance(self._oracle, Retrograde):
            self._go_retrograde()
        if self._oracle is not oracle and isinstance(self._oracle, Retrograde):
            steps.clear()  # a move can keep the value and yet never get nearer to the end
            return self._play_out(start, steps)
        payoff = 0 if endless else payoff_of(state)(state)
        has_moves = any(True for _ in state.moves())
        if has_moves != endless or payoff != self._value(state):
            raise InputError("the best line does not reach the game's value; run `ss check`.")
        return endless

    def _best_so_far(self, state: G) -> tuple[Any, Guess | None]:
        """The move that looks best, or else has the best proved guarantee; None if all tie."""
        worth = {m: self._bounds(state.apply(m)).before(*state.score(m)) for m in state.moves()}
        if not worth:
            return None, None
        best = max(worth, key=worth.__getitem__)
        most = max(bounds.upper for bounds in worth.values())
        secures = -INFINITY < self._proved.get(state, Bounds()).lower <= worth[best].lower
        self._proved[state] = self._bounds(state).meet((worth[best].lower, most))
        guess, sure = self._guess, worth[best].lower
        if guess and worth[guess.move].upper > sure and (sure < 0 or guess.estimate >= sure):
            return guess.move, guess  # no proof speaks against it
        return best if secures or len(worth) == 1 or len(set(worth.values())) > 1 else None, None

    def _bounds(self, state: G) -> Bounds:
        return self._oracle.known(state).meet(self._proved.get(state, Bounds()))

    def _probe(self, state: G, target: int) -> Bounds:
        bounds = self._proved.get(state, Bounds())
        if bounds.lower < target <= bounds.upper:
            bounds = self._proved[state] = bounds.meet(self._ask(state, target))
        return bounds

    def _ask(self, state: G, target: int) -> Bounds:
        """Probe, and change to another engine if this one takes long, fails or meets a cycle."""
        budget = self._budget
        try:
            if self._plain_visits_left is not None:
                before = budget.visited
                with budget.trial(visits=self._plain_visits_left):
                    try:
                        return self._oracle.probe(state, target)
                    finally:
                        self._plain_visits_left -= budget.visited - before
                self._go_native()
            with or_in_python():
                return self._oracle.probe(state, target)
            self._oracle = Minimax(self._start, budget)
        except Cycle:
            self._go_retrograde()
        return self._ask(state, target)

    def _go_native(self) -> None:
        start: Any = self._start
        minimax = native("minimax", self._budget).NativeMinimax
        own = ability(start, "oracle")
        self._oracle = own(start, self._budget) if own else minimax(start.packed(), self._budget)
        self._plain_visits_left = None

    def _go_retrograde(self) -> None:
        self._oracle, self._plain_visits_left = Retrograde(self._start, self._budget), None
