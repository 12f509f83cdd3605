"""Playing a game against the computer, or between two people."""

from cli.job import Job
from cli.output import say
from cli.play.turns import Play, uninterrupted
from cli.position import Playable, Position
from cli.solvers import game_solver
from cli.wording import Wording
from statespace import GameSolver, Move, Solution


class GamePlay(Play):
    """`people` holds the seats, 0 or 1, that the computer does not take."""

    solver: GameSolver[Playable]

    def __init__(self, job: Job, start: Position, people: set[int], words: Wording) -> None:
        super().__init__(start, words, job.budget)
        self._people, self.solver = people, game_solver(job, start)

    def over(self) -> bool:
        return self.position.is_over

    def move(self, move: Move) -> None:
        say(self.words.step(self.position, move))
        super().move(move)

    def let_computer_move(self) -> None:
        while self.position.player not in self._people and not self.over():
            solution = self._solve()
            move = self._choice(solution)
            doubt = "" if solution.line else "  " + self.words("(not proved best)")
            say(self.words.step(self.position, move) + doubt)
            self.advance(move)

    def status(self) -> str:
        players, (model, _, mover, points) = self.words.players, self.position
        scores = f"{players[0]} {points[0]}, {players[1]} {points[1]}. "
        is_scoreless = not any(points) and model.payoff
        return scores * (not is_scoreless) + self.words("{player} to move.", player=players[mover])

    def hint(self) -> str:
        solution, words = self._solve(), self.words
        if solution.line:
            text = words("Hint: {move}.", move=solution.best_move)
        elif solution.best_move is None:
            text = words("No hint: {cause}.", cause=words.translate(str(solution.stopped)))
        else:
            text = words("Hint, not proved best: {move}.", move=solution.best_move)
        return f"{text} {self._outlook(solution)}"

    def solution(self) -> str:
        solution, words = self._solve(), self.words
        if not solution.line:
            cause = words.translate(str(solution.stopped))
            return (
                words("No best line was found: {cause}.", cause=cause)
                + f" {self._outlook(solution)}"
            )
        end, steps = self.position, []
        for _, move, _ in solution.line:
            steps.append(words.step(end, move))
            end = end.after(move)
        ending = words("And so on for ever: a draw.") if solution.endless else self._verdict(end)
        return "\n  ".join([words("With best play from here:"), *steps, ending])

    def conclude(self) -> None:
        say(self._verdict(self.position))

    def _solve(self) -> Solution:
        """Only a whole line proves `best_move`: time can run out after the value is known."""
        return uninterrupted(self.solver.solve(self.position.state))

    def _choice(self, solution: Solution) -> Move:
        """The solver's move or, if it cannot tell the moves apart, the greediest."""
        state = self.position.state
        move: Move | None = solution.best_move
        if move is None and not solution.line:
            move = max(state.moves(), key=state.score)
        if solution.value and self.position.model.payoff:
            return self._most_natural(move, solution.value)
        return move

    def _most_natural(self, move: Move, value: int) -> Move:
        """Of equally good moves, a winner takes one that ends the game, and a loser delays that."""
        state = self.position.state

        def looks_right(candidate: Move) -> bool:
            after = self.position.after(candidate)
            if value > 0:
                return after.is_over
            return not (after.is_over or any(after.after(m).is_over for m in after.state.moves()))

        def keeps_value(candidate: Move) -> bool:
            points, again = state.score(candidate)
            rest = uninterrupted(self.solver.solve(state.apply(candidate), line=False)).value
            return rest is not None and points + (rest if again else -rest) == value

        if looks_right(move):
            return move
        return next((m for m in state.moves() if looks_right(m) and keeps_value(m)), move)

    def _outlook(self, solution: Solution) -> str:
        words, mover = self.words, self.words.players[self.position.player]
        value = solution.value if solution.exact else words.bounds(solution) or words("unknown")
        return words("For {player}, the value from here is {value}.", player=mover, value=value)

    def _verdict(self, end: Position) -> str:
        return self.words.verdict(end, end.model.final_value(end.state))
