"""What the page asks of the server: a board's moves, its value, and the roll of the dice."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import count
from math import inf
from random import Random
from threading import Lock

from more_itertools import consume, repeatfunc

from cli.running.job import Job
from cli.verbs.play.guide import Guide
from cli.verbs.play.opponent import Opponent
from statespace import Route, Solution
from statespace.core.identity import identity
from statespace.core.messages.wording import Wording
from statespace.core.odds import roll
from statespace.core.position import Playable, Position
from statespace.core.protocols import Move
from statespace.export.page.boards import Boards
from statespace.export.page.judging import ProvedValue, backed_up, by_the_rules
from statespace.export.page.pack import Json, Pack
from statespace.export.page.reports import report_on

SHARE_FOR_VALUE = 0.2  # of the time to think, if only a value is wanted


class PageBackend:
    """The boards handed out so far, and what is proved of them.

    It keeps no game: the page's link holds that. Moves can be had while the solver thinks.
    """

    def __init__(self, job: Job, start: Position, words: Wording, seed: int | None) -> None:
        self.boards, self._words, self._seed = Boards(start), words, seed
        self._budget, self._seconds = job.budget, job.budget.seconds
        self._player = Opponent(job, start) if start.model.two_players else Guide(job, start)
        self._depths = {0: 0}  # on the map
        self._parents: dict[int, set[int]] = defaultdict(set)
        self._values: dict[Hashable, ProvedValue] = {}
        self._goal: int | None = None
        self._serials = count()
        self._numbering, self._thinking = Lock(), Lock()
        if goals := start.phase.goals:
            self._note_goal(next(iter(goals(start.state)), None))

    def pack(self, number: int) -> Pack:
        """A board with its moves, and the boards that they lead to."""
        with self._numbering:
            children = self._expand(number)
            pack = self._pack_with_reports(number, *children)
            for board in dict.fromkeys([number, *children]):
                model, state, *_ = self.boards.positions[board]
                pack.add(board, node=board, depth=self._depths[board], over=model.is_goal(state))
            pack.add_moves(number)
            return pack

    def moves(self, number: int) -> Json:
        return self.pack(number).json()

    def solve(self, number: int) -> Json:
        """What is proved of a board in the time to think, and the move to play."""
        return self._learn(number, wants_move=True)

    def value(self, number: int) -> Json:
        """What is proved of a board in a fraction of that time."""
        return self._learn(number, wants_move=False)

    def roll(self, number: int, earlier_rolls: int = 0) -> Json:
        """The move that chance makes, with the dice that play in the terminal has for this seed."""
        dice, (model, state, *_) = Random(self._seed), self.boards.positions[number]
        consume(repeatfunc(dice.random, earlier_rolls))  # each roll takes one number
        return {"move": _place_of(roll(model, state, dice), state)}

    def _learn(self, number: int, wants_move: bool) -> Json:
        position = self.boards.positions[number]
        with self._thinking:
            known = self._proved(number)
            if known.value is None or (
                wants_move and known.choice is None and not position.is_over
            ):
                self._budget.seconds = self._seconds and self._seconds * (
                    wants_move or SHARE_FOR_VALUE
                )
                found = self._think(position, wants_move)
                self._values[identity(position.state)] = _merged(known, found)
        with self._numbering:
            if wants_move:
                self._expand(number)
            return self._pack_with_reports(number, *self._parents[number]).json()

    def _think(self, position: Position, wants_move: bool) -> ProvedValue:
        player, state = self._player, position.state
        if isinstance(player, Guide):
            route = player.route(state) if wants_move else player.solver.solve(state)
            self._note_goal(route.states[-1] if route.states else None)
            return _of_route(state, route)
        if position.odds or not wants_move:
            return _of_solution(player.solver.solve(state, line=False))
        decision = player.decide(state)
        choice = _place_of(decision.move, state)
        return _of_solution(decision.solution)._replace(
            choice=choice, is_guess=not decision.is_proved
        )

    def _note_goal(self, state: Playable | None) -> None:
        if self._goal is None and state is not None:
            with self._numbering:
                self._goal = self.boards.add(self.boards.positions[0]._replace(state=state))

    def _expand(self, number: int) -> list[int]:
        children = self.boards.expand(number)
        for child in children:
            self._parents[child].add(number)
            self._depths.setdefault(child, self._depths.setdefault(number, 0) + 1)
        return children

    def _proved(self, number: int) -> ProvedValue:
        position = self.boards.positions[number]
        return self._values.get(identity(position.state)) or by_the_rules(position) or ProvedValue()

    def _pack_with_reports(self, *numbers: int) -> Pack:
        """Reports on those of these boards that anything is known of, and a puzzle's goal."""
        pack = Pack(self.boards, self._words, next(self._serials))
        for number in numbers:
            position = self.boards.positions[number]
            if identity(position.state) in self._values or by_the_rules(position):
                afters = [self._proved(t.target) for t in self.boards.transitions.get(number, ())]
                own = backed_up(position, self._proved(number), afters)
                pack.add_report(number, report_on(position, own, afters, self._words))
        if self._goal is not None:
            pack.goal = self._goal
            pack.add(self._goal)
        return pack


def _place_of(move: Move, state: Playable) -> int:
    return list(map(identity, state.moves())).index(identity(move))


def _merged(old: ProvedValue, new: ProvedValue) -> ProvedValue:
    """A later search may prove less than an earlier one, or name no move."""
    if new.choice is None and old.choice is not None:
        return old if new.value is None else new._replace(choice=old.choice, is_guess=old.is_guess)
    if new.value is None and old.value is not None:
        return old._replace(choice=new.choice, is_guess=new.is_guess)
    return new


def _of_solution(solution: Solution) -> ProvedValue:
    if solution.value is None:
        return ProvedValue(solution.lower, solution.upper)
    return ProvedValue(solution.value, solution.value, solution.distance, solution.win_chance)


def _of_route(state: Playable, route: Route[Playable]) -> ProvedValue:
    if route.solvable is False:
        return ProvedValue(inf, inf, reason=route.reason)
    found = ProvedValue(route.cost if route.optimal else route.lower, route.cost, route.length)
    first = route.moves[0] if route.moves else route.best_move
    if not route.moves and first is None:
        return found
    return found._replace(choice=_place_of(first, state), is_guess=not route.optimal)
