"""Solving a puzzle by hand."""

from math import ceil
from random import Random

from cli.notation.moves import separator, spelled
from cli.printing.output import say
from cli.running.job import Job
from cli.verbs.play.arrows import arrow_moves
from cli.verbs.play.guide import Guide
from cli.verbs.play.turns import Play, wrapped
from statespace import Move, Route
from statespace.core.messages.wording import Wording
from statespace.core.position import Playable, Position


class PuzzlePlay(Play):
    def __init__(self, job: Job, start: Position, words: Wording, dice: Random) -> None:
        super().__init__(job, start, words, dice)
        self._guide = Guide(job, start)
        self.solver = self._guide.solver
        self._has_costs = bool(start.model.cost)

    def over(self) -> bool:
        return bool(self.position.state.solved())

    def arrows(self) -> dict[str, Move]:
        return arrow_moves(self.position)

    def status(self) -> str:
        return self.words("Moves: {count}.", count=len(self.line.moves))

    def hint(self) -> str:
        route = self._guide.route(self.position.state)
        if not route.moves and route.cost is None:
            return self._no_route(route)
        move = " ".join(spelled(self.position, (route.moves or [route.best_move])[:1])[1])
        return self.words("Hint: {move}.", move=move) + f" {self._length(route)}"

    def solution(self) -> str:
        route = self._guide.route(self.position.state)
        if not route.moves:
            return self._no_route(route) if route.cost is None else self.hint()
        text = [f"{self._length(route)[:-1]}:", *(moves := spelled(self.position, route.moves)[1])]
        return wrapped(text) if separator(moves) == " " else "\n".join(text)

    def conclude(self) -> None:
        say(self.words("Solved in {moves}.", moves=self.words.moves(len(self.line.moves))))
        if self.history:
            say(self._comparison(self._guide.route(self.line.positions[0].state)))

    def _length(self, route: Route[Playable], from_here: bool = True) -> str:
        cost = route.cost or 0
        return self.words.route(cost, route.length, route.optimal, self._has_costs, from_here)

    def _no_route(self, route: Route[Playable]) -> str:
        words = self.words
        if route.solvable is False:
            return words("Unreachable from here: {reason}.", reason=words.cause(route.reason))
        least = words.least(route.lower or int(not self._has_costs), self._has_costs)
        cause = words.cause(route.stopped)
        return words("No route was found: {cause}. It {least}.", cause=cause, least=least)

    def _comparison(self, route: Route[Playable]) -> str:
        if self._has_costs or self.position.model.odds:
            is_found = route.cost is not None
            return self._length(route, from_here=False) if is_found else self._no_route(route)
        played = len(self.history)  # the player's route is one too, so it bounds the optimum
        most = min(played, route.length or played)
        least = most if route.optimal else ceil(route.lower or 1)
        if least == played:
            return self.words("That is the shortest route.")
        if least == most:
            return self.words(
                "The shortest route{where} takes {moves}.", where="", moves=self.words.moves(most)
            )
        template = "The shortest route was not proved; it takes from {least} to {most} moves."
        return self.words(template, least=least, most=most)
