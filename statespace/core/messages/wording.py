"""Verdicts on positions and moves. The command and the page both take their sentences from here."""

from collections.abc import Mapping
from math import ceil, inf, isclose

from statespace.core.messages.language import Translator
from statespace.core.position import Position
from statespace.core.protocols import Move
from statespace.core.values import TOLERANCE


class Wording(Translator):
    """`phrases` and `translations` are a game's `PHRASES` and `TRANSLATIONS`."""

    def __init__(
        self,
        players: tuple[str, str],
        language: str = "en",
        phrases: Mapping[str, str] | None = None,
        translations: Mapping[str, Mapping[str, str]] | None = None,
    ) -> None:
        super().__init__(language, translations)
        self.players = players
        self.phrase = (phrases or {}).get(language) or self.template("{player} plays {move}")

    def moves(self, count: float) -> str:
        return self("1 move") if count == 1 else self("{count} moves", count=self.number(count))

    def points(self, count: float) -> str:
        return self("1 point") if count == 1 else self("{count} points", count=self.number(count))

    def percent(self, chance: float, digits: int = 2) -> str:
        return f"{self.number(round(100 * float(chance), digits))}%"

    def verdict(self, end: Position, value: float, with_totals: bool = True) -> str:
        """Who wins, if a position has this value. A payoff of 1 is a win, not a point."""
        margin, (first, second), totals = end.margin(value), end.points, ""
        if with_totals and (first or second) and first - second == margin:
            totals = f": {self.players[0]} {first}, {self.players[1]} {second}"
        if not margin:
            return self("The game is a draw{totals}.", totals=totals)
        is_plain = abs(margin) == 1 and end.model.payoff
        return self(
            "{player} ({seat}) wins{margin}{totals}.",
            player=self.players[margin < 0],
            seat=self("the first player") if margin > 0 else self("the second player"),
            margin="" if is_plain else self(" by {points}", points=self.points(abs(margin))),
            totals=totals,
        )

    def expected_outcome(self, start: Position, value: float, win_chance: float | None) -> str:
        """The verdict on a game with chance."""
        margin, mover = start.margin(value), self.players[start.player]
        if win_chance is not None and not start.margin(0):
            fields = {"player": mover, "chance": self.number(round(100 * float(win_chance), 4))}
            return self("With best play, {player} has a {chance}% chance to win.", **fields)
        if abs(margin) <= TOLERANCE:
            return self("With best play, the game is even on average.")
        fields = {"player": self.players[margin < 0], "points": self.points(abs(margin))}
        return self("With best play, {player} wins by {points} on average.", **fields)

    def length_of_game(self, distance: int | None) -> list[str]:
        moves = self.moves(distance or 0)
        text = self("With best play, the game ends after {moves}.", moves=moves)
        return [text] if distance else []

    def bounds(self, lower: float | None, upper: float | None) -> str:
        """What is proved of a value: `at least -3 and at most 5`, or nothing."""
        sides = []
        if lower is not None:
            sides.append(self("at least {bound}", bound=self.number(lower)))
        if upper is not None:
            sides.append(self("at most {bound}", bound=self.number(upper)))
        return self(" and ").join(sides)

    def least(self, cost: float, has_costs: bool) -> str:
        if has_costs:
            return self("costs at least {cost}", cost=cost_text(cost))
        return self("takes at least {moves}", moves=self.moves(ceil(cost)))

    def route(
        self,
        cost: float,
        length: int | None,
        optimal: bool,
        has_costs: bool,
        from_here: bool = False,
    ) -> str:
        """How long a route is, and whether that is proved best. With chance, it has no length."""
        where = self(" from here") * from_here
        if length is None:
            return self._expected_route(cost, has_costs, where)
        fields = {"where": where, "moves": self.moves(length), "cost": cost_text(cost)}
        if has_costs and optimal:
            return self("The cheapest route{where} costs {cost}, in {moves}.", **fields)
        if has_costs:
            return self("A route{where}, not proved cheapest, costs {cost}, in {moves}.", **fields)
        if optimal:
            return self("The shortest route{where} takes {moves}.", **fields)
        return self("A route{where}, not proved shortest, takes {moves}.", **fields)

    def _expected_route(self, cost: float, has_costs: bool, where: str) -> str:
        fields = {"where": where, "cost": self.number(cost), "moves": self.moves(cost)}
        if has_costs:
            return self("With best play{where}, it costs {cost} on average.", **fields)
        return self("With best play{where}, it takes {moves} on average.", **fields)

    def cause(self, reason: object) -> str:
        """Why a search stopped, or why there is no route."""
        return self.translate(str(reason))

    def unreachable(self, reason: object) -> str:
        return self("Unreachable: {reason}.", reason=self.cause(reason))

    def step(self, position: Position, move: Move) -> str:
        """A move in a game, with its player and its points."""
        phrase = self.template("{player} gets {move} by chance") if position.odds else self.phrase
        text = phrase.format(player=self.players[position.player], move=move)
        return f"{text}  {points:+}" if (points := position.state.score(move)[0]) else text

    def mistake(
        self,
        number: int | str,
        position: Position,
        move: str,
        loss: float,
        better: str | None,
        harm: str = "",
    ) -> str:
        """What a move gave away. `better` is None in a puzzle that was solved already."""
        if position.model.two_players:
            move = self.phrase.format(player=self.players[position.player], move=move)
        harm = harm or self._harm(position, loss)
        fields = {"number": number, "move": move, "harm": harm, "better": better or self("to stop")}
        return self("Move {number}, {move}, {harm}; better was {better}.", **fields)

    def _harm(self, position: Position, loss: float) -> str:
        if position.model.two_players:
            return self("gives away {points}", points=self.points(loss))
        if loss == inf:
            return self("puts the goal out of reach")
        if position.model.cost or position.model.odds:
            return self("adds {cost} to the cost", cost=self.number(loss))
        return self("makes the route {moves} longer", moves=self.moves(int(loss)))


def excess(more: float, less: float) -> float:
    """Sums of floats may differ in their last digits, and each expectation by the tolerance."""
    is_noise = isinstance(more - less, float) and isclose(
        more, less, rel_tol=2 * TOLERANCE, abs_tol=2 * TOLERANCE
    )
    return 0 if is_noise else more - less


def cost_text(cost: float) -> str:
    """Without the last digits, which a sum of floats gets wrong."""
    return f"{float(cost):.12g}"
