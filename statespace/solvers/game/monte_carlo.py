"""Good moves in games too big to solve, by Monte Carlo tree search."""

from collections.abc import Mapping
from math import inf, isinf, sqrt
from random import Random

from statespace.core.errors import InputError, Stopped
from statespace.core.move_mapping import MoveMapping, by_move
from statespace.core.protocols import G, Move
from statespace.core.results import Solution
from statespace.core.trace import UNWATCHED
from statespace.core.values import LARGEST, Bounds, middle, rounded_outwards
from statespace.engines.monte_carlo import MoveStatistics, RootStatistics, Sampler, combined
from statespace.engines.support.expected_values import branches
from statespace.solvers.game.confirmation import ValueConfirmation
from statespace.solvers.game.search import GameSearch
from statespace.solvers.plan.chance import SAMPLERS, SAMPLES
from statespace.solvers.plan.rows import Task, promised_by_model
from statespace.solvers.plan.runner import Runner
from statespace.solvers.promises import Promises

SIMULATIONS = 100_000  # if nothing else limits them
ROUNDING = 1e-12  # more than a tree's means can be off by, relative to the samples


class SamplingSearch(GameSearch[G]):
    """Grows a fresh tree for each question."""

    def __init__(self, task: Task, engine: str, seed: int, simulations: int | None) -> None:
        if simulations is not None and not (isinstance(simulations, int) and simulations > 0):
            raise InputError(
                f"`simulations` must be a whole number from 1 up, not {simulations!r}."
            )
        if task.trace is not UNWATCHED:
            raise InputError("Monte Carlo search cannot be traced.")
        SAMPLES.check(task, engine)
        self._engine, self._budget = engine, task.budget
        self._random, self._simulations = Random(seed), simulations
        self._promises = Promises(task, self._begin)
        self._confirmation = ValueConfirmation[G](self._promises)
        self._begin()

    def _begin(self) -> None:
        task = self._task = self._promises.task
        self._stages = list(SAMPLES.stages(task, SAMPLERS[self._engine]))
        self._model, self._runner = task.model, Runner[Sampler[G]](self._engine)

    def value(self, state: G) -> float:
        if (solution := self.solve(state)).value is None:
            raise solution.stopped or AssertionError("a search ends in a proof or at a limit")
        return solution.value

    def best(self, state: G) -> Move | None:
        """The favourite move, proved best or not."""
        solution = self.solve(state)
        if solution.stopped and solution.stopped.reason == "interrupt":
            raise solution.stopped
        favourite: Move | None = solution.best_move
        return favourite

    def solve(self, state: G, line: bool = False, each_move: bool = False) -> Solution:
        return self._promises.keeping(lambda _: self._sample(state, each_move))

    def _sample(self, state: G, each_move: bool) -> Solution:
        budget, model = self._budget, self._model
        ways = branches(model, state)
        statistics = self._search(state) if ways else RootStatistics({})
        tallies = MoveMapping(
            (way.move, statistics.tallies.get(way.move, MoveStatistics())) for way in ways
        )
        if ways:
            lower, upper = combined(list(tallies.values()), [way.odds for way in ways])
        else:
            lower = upper = model.final_value(state)
        upper = min(upper, limit) if (limit := model.limits(state).upper) < LARGEST else upper

        best_move = estimate = None
        if ways and ways[0].odds:
            estimate = sum(way.odds * _mean(tallies[way.move]) for way in ways)
        elif ways:
            best_move = _favourite(tallies, statistics.scale, upper)
            estimate = _mean(tallies[best_move])
        proved = self._proved(lower, upper, statistics)
        is_exact = middle(*proved) is not None
        spent = Stopped("size", f"the limit of {statistics.simulations:,} simulations was reached")
        effort = budget.effort(self._runner.name)
        effort["stopped"] = None if is_exact else budget.stopped or spent
        moves = list(state.moves())
        each = (tallies.get(move, MoveStatistics()) for move in moves)
        values = (middle(*self._proved(tally.lower, tally.upper, statistics)) for tally in each)
        self.assumes = self._unconfirmed(state, rounded_outwards(lower, upper), tallies)
        return Solution(
            lower=proved[0],
            upper=proved[1],
            best_move=best_move,
            estimate=None if is_exact or not statistics.simulations else estimate,
            simulations=statistics.simulations,
            move_values=by_move(moves, values) if each_move else None,
            assumes=self.assumes,
            **effort,
        )

    def _unconfirmed(
        self, state: G, bounds: Bounds, tallies: Mapping[Move, MoveStatistics]
    ) -> set[str]:
        """The promises on which the tree's proved bounds rest, unless those can be confirmed."""
        assumes = {*promised_by_model("bounds")(self._task)}
        if self._runner.engine:
            assumes |= SAMPLES.assumes(self._task, self._runner.name)
        if not assumes or self._model.odds:
            return assumes
        claims = [(state, bounds)]
        for move, tally in tallies.items():
            points, again = self._model.outcome(state, move)
            rest = rounded_outwards(tally.lower - points, tally.upper - points).before(0, again)
            claims.append((state.apply(move), rest))
        with self._budget.attempt():
            if self._confirmation.confirms(claims, assumes):
                return set()
        return assumes

    def _search(self, state: G) -> RootStatistics:
        budget, seed = self._budget, self._random.getrandbits(62)
        most = self._simulations or (SIMULATIONS if budget.seconds is None else inf)
        asked: list[Sampler[G]] = []

        def search(engine: Sampler[G]) -> None:
            asked[:] = [engine]
            engine.search(state, most, seed)

        with budget.attempt():
            self._runner.run(self._task, self._stages, search)
        return asked[0].statistics() if asked else RootStatistics({})

    def _proved(
        self, lower: float, upper: float, statistics: RootStatistics
    ) -> tuple[float | None, float | None]:
        """The bounds of a result: whole numbers or, with chance, floats that allow for rounding."""

        def bound(end: float, outward: int) -> float | None:
            if isinf(end):
                return None
            return end + outward * ROUNDING * statistics.scale if self._model.odds else int(end)

        return bound(lower, -1), bound(upper, 1)


def _mean(tally: MoveStatistics) -> float:
    mean = tally.total / tally.visits if tally.visits else 0.0
    return float(min(max(mean, tally.lower), tally.upper))


def _favourite(tallies: Mapping[Move, MoveStatistics], scale: float, most: float) -> Move:
    """The move whose samples can best be trusted, unless another is proved to get as much."""
    sure = max(tally.lower for tally in tallies.values())

    def trust(move: Move) -> tuple[bool, float]:
        tally = tallies[move]
        doubt = scale / sqrt(tally.visits) if tally.visits else inf
        return tally.upper > -scale, _mean(tally) - doubt

    if hopeful := [move for move, tally in tallies.items() if min(tally.upper, most) > sure]:
        move = max(hopeful, key=trust)
        if _mean(tallies[move]) > sure or (sure < 0 and _mean(tallies[move]) == sure):
            return move
    # The proof that took the fewest visits is likely the shortest: win fast, and lose slowly.
    proved = [move for move, tally in tallies.items() if tally.lower == sure]
    return min(proved, key=lambda move: tallies[move].visits * (1 if sure > 0 else -1))
