"""Playing a game against the computer, or between two people."""

from random import Random

from cli.printing.boards import positions_along
from cli.printing.output import say
from cli.running.job import Job
from cli.verbs.play.opponent import Opponent
from cli.verbs.play.turns import Play, uninterrupted
from statespace import Move, Solution
from statespace.core.messages.wording import Wording
from statespace.core.position import Position


class GamePlay(Play):
    """`people` holds the seats, 0 or 1, that the computer does not take."""

    def __init__(
        self, job: Job, start: Position, people: set[int], words: Wording, dice: Random
    ) -> None:
        super().__init__(job, start, words, dice)
        self._people, self._opponent = people, Opponent(job, start)
        self.solver = self._opponent.solver

    def over(self) -> bool:
        return self.position.is_over

    def move(self, move: Move) -> None:
        say(self.words.step(self.position, move))
        super().move(move)

    def let_computer_move(self) -> None:
        self.roll_dice()
        while self.position.player not in self._people and not self.over():
            (move, *others), is_proved = self.position.state.moves(), True
            if others:
                _, move, is_proved, _ = self._opponent.decide(self.position.state)
            doubt = "" if is_proved else "  " + self.words("(not proved best)")
            say(self.words.step(self.position, move) + doubt)
            self.advance(move)
            self.roll_dice()

    def status(self) -> str:
        players, (model, _, mover, points) = self.words.players, self.position
        scores = f"{players[0]} {points[0]}, {players[1]} {points[1]}. "
        is_scoreless = not any(points) and model.payoff
        return scores * (not is_scoreless) + self.words("{player} to move.", player=players[mover])

    def hint(self) -> str:
        solution, move, is_proved, is_advised = self._opponent.decide(self.position.state)
        if is_proved:
            text = self.words("Hint: {move}.", move=move)
        elif is_advised:
            text = self.words("Hint, not proved best: {move}.", move=move)
        else:
            text = self.words("No hint: {cause}.", cause=self.words.cause(solution.stopped))
        return f"{text} {self._outlook(solution)}"

    def solution(self) -> str:
        if self.position.model.odds:  # no one line is the best
            return self.hint()
        solution = uninterrupted(self._opponent.solver.solve(self.position.state))
        words = self.words
        if not solution.stopped and not solution.line:  # Monte Carlo proves a move, not a line
            return self.hint()
        if not solution.line:
            text = words("No best line was found: {cause}.", cause=words.cause(solution.stopped))
            return f"{text} {self._outlook(solution)}"
        moves = [step.move for step in solution.line]
        positions = positions_along(self.position, moves)
        steps, end = map(words.step, positions, moves), positions[-1]
        ending = words("And so on for ever: a draw.") if solution.endless else self._verdict(end)
        return "\n  ".join([words("With best play from here:"), *steps, ending])

    def conclude(self) -> None:
        say(self._verdict(self.position))

    def _outlook(self, solution: Solution) -> str:
        words, mover = self.words, self.words.players[self.position.player]
        value = words.bounds(solution.lower, solution.upper) or words("unknown")
        value = value if solution.value is None else words.number(solution.value)
        text = words("For {player}, the value from here is {value}.", player=mover, value=value)
        return " ".join([text, *words.length_of_game(solution.distance)])

    def _verdict(self, end: Position) -> str:
        return self.words.verdict(end, end.model.final_value(end.state))
