"""Say things about a game, in English or in Dutch."""

import re
from functools import cache
from math import ceil
from string import Formatter

from cli.loading.catalogue import GameModule
from cli.notation.position import Playable, Position
from cli.printing.dutch import DUTCH
from statespace import Move, Route, Solution
from statespace.core.notes import number_text
from statespace.core.values import TOLERANCE

TABLES: dict[str, dict[str, str]] = {"en": {}, "nl": DUTCH}


def counted(number: int, noun: str) -> str:
    """A number with its noun: `1 move`, `1,024 moves`."""
    return f"{number_text(number)} {noun}{'s' * (number != 1)}"


@cache
def pattern_of(template: str) -> re.Pattern[str]:
    """Matches whatever a template can give, with a group for each field."""
    pattern = ""
    for text, field, *_ in Formatter().parse(template):
        pattern += re.escape(text)
        if field is not None:
            is_new = field.isidentifier() and f"<{field}>" not in pattern
            pattern += f"(?P<{field}>.*?)" if is_new else ".*?"
    return re.compile(pattern, re.IGNORECASE)


class Wording:
    """Call it with an English template and its fields, to get that in the chosen language."""

    def __init__(self, game: GameModule, language: str = "en") -> None:
        self.players, self.language = game.players, language
        self.notations = list(map(str, game.choices("notation")[1:]))  # besides the moves' names
        self.table = TABLES[language] | game.translations.get(language, {})
        self.phrase = game.phrases.get(language) or self.template("{player} plays {move}")

    def __call__(self, template: str, **fields: object) -> str:
        return self.template(template).format(**fields)

    def template(self, english: str) -> str:
        return self.table.get(english, english)

    def translate(self, text: str) -> str:
        """A finished text of the library or the game. If no template fits, it stays English."""
        for english, foreign in self.table.items():
            is_distinct = english.startswith("{name}: ") or (english[0] != "{" and " " in english)
            if is_distinct and (found := pattern_of(english).fullmatch(text)):
                fields = {name: self.translate(part) for name, part in found.groupdict().items()}
                return foreign.format(**fields)
        return text

    def moves(self, count: float) -> str:
        return self("1 move") if count == 1 else self("{count} moves", count=self.number(count))

    def points(self, count: float) -> str:
        return self("1 point") if count == 1 else self("{count} points", count=self.number(count))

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

    def step(self, position: Position, move: Move) -> str:
        """A move in a game, with its player and its points."""
        phrase = self.template("{player} gets {move} by chance") if position.odds else self.phrase
        text = phrase.format(player=self.players[position.player], move=move)
        return f"{text}  {points:+}" if (points := position.state.score(move)[0]) else text

    def prospect(self, start: Position, solution: Solution) -> str:
        """The verdict on a game with chance."""
        margin, mover = start.margin(solution.value or 0), self.players[start.player]
        if solution.win_chance is not None and not start.margin(0):
            percent = round(100 * float(solution.win_chance), 4)
            fields = {"player": mover, "chance": self.number(percent)}
            return self("With best play, {player} has a {chance}% chance to win.", **fields)
        if abs(margin) <= TOLERANCE:
            return self("With best play, the game is even on average.")
        fields = {"player": self.players[margin < 0], "points": self.points(abs(margin))}
        return self("With best play, {player} wins by {points} on average.", **fields)

    def length_of_game(self, solution: Solution) -> list[str]:
        moves = self.moves(solution.distance or 0)
        text = self("With best play, the game ends after {moves}.", moves=moves)
        return [text] if solution.distance else []

    def bounds(self, solution: Solution) -> str:
        """What is proved of a value: `at least -3 and at most 5`, or nothing."""
        sides = []
        if solution.lower is not None:
            sides.append(self("at least {bound}", bound=self.number(solution.lower)))
        if solution.upper is not None:
            sides.append(self("at most {bound}", bound=self.number(solution.upper)))
        return self(" and ").join(sides)

    def least(self, cost: float, has_costs: bool) -> str:
        if has_costs:
            return self("costs at least {cost}", cost=cost_text(cost))
        return self("takes at least {moves}", moves=self.moves(ceil(cost)))

    def route(self, route: Route[Playable], has_costs: bool, from_here: bool = False) -> str:
        """How long a route is, and whether it is proved to be the best."""
        where, cost = self(" from here") * from_here, route.cost or 0
        if route.moves is None:
            return self._expected_route(cost, has_costs, where)
        fields = {"where": where, "moves": self.moves(len(route.moves)), "cost": cost_text(cost)}
        if has_costs and route.optimal:
            return self("The cheapest route{where} costs {cost}, in {moves}.", **fields)
        if has_costs:
            return self("A route{where}, not proved cheapest, costs {cost}, in {moves}.", **fields)
        if route.optimal:
            return self("The shortest route{where} takes {moves}.", **fields)
        return self("A route{where}, not proved shortest, takes {moves}.", **fields)

    def _expected_route(self, cost: float, has_costs: bool, where: str) -> str:
        fields = {"where": where, "cost": self.number(cost), "moves": self.moves(cost)}
        if has_costs:
            return self("With best play{where}, it costs {cost} on average.", **fields)
        return self("With best play{where}, it takes {moves} on average.", **fields)

    def line(self, number: int | None) -> str:
        return self("Line {number}.", number=number).removesuffix(".")

    def cause(self, reason: object) -> str:
        """Why a search stopped, or why there is no route."""
        return self.translate(str(reason))

    def unreachable(self, reason: object) -> str:
        return self("Unreachable: {reason}.", reason=self.cause(reason))

    def number(self, number: float) -> str:
        text = number_text(number) if isinstance(number, int) else f"{float(number):.6g}"
        return text.translate(str.maketrans(",.", ".,")) if self.language == "nl" else text


def cost_text(cost: float) -> str:
    """Without the last digits, which a sum of floats gets wrong."""
    return f"{float(cost):.12g}"
