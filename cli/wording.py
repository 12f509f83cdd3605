"""The sentences that report a game."""

from math import ceil
from typing import Annotated, Literal

from cli.catalogue import GameModule
from cli.position import Playable
from statespace import Move, Route, Solution
from statespace.core.notes import number_text

Language = Annotated[Literal["en", "nl"], "The language of the verdict and the line."]

SENTENCES = {
    "en": {
        "seats": "the first player|the second player",
        "points": "point|points",
        "win": "{player} ({seat}) wins by {margin}",
        "plain win": "{player} ({seat}) wins",
        "draw": "The game is a draw",
        "move": "{player} plays {move}",
    },
    "nl": {
        "seats": "de eerste speler|de tweede speler",
        "points": "punt|punten",
        "win": "Het spel is winnend voor {player} ({seat}), met een verschil van {margin}",
        "plain win": "Het spel is winnend voor {player} ({seat})",
        "draw": "Het spel eindigt in remise",
        "move": "{player} speelt {move}",
    },
}


def counted(number: int, singular: str, plural: str = "") -> str:
    """A number with its noun: `1 move`, `1,024 moves`."""
    return f"{number_text(number)} {singular if number == 1 else plural or singular + 's'}"


def bounds_text(solution: Solution) -> str:
    """What is proved of a value: `at least -3 and at most 5`, or nothing."""
    limits = {"at least": solution.lower, "at most": solution.upper}
    return " and ".join(f"{side} {bound}" for side, bound in limits.items() if bound is not None)


def price_text(cost: float, has_costs: bool, limit: str = "") -> str:
    """`takes 3 moves`, or `costs 7` in a puzzle whose moves have costs."""
    return (
        f"costs {limit}{cost:.12g}" if has_costs else f"takes {limit}{counted(ceil(cost), 'move')}"
    )


def route_text(route: Route[Playable], has_costs: bool, where: str = "") -> str:
    """How long a route is, and whether it is proved to be the best."""
    best, price = "cheapest" if has_costs else "shortest", price_text(route.cost or 0, has_costs)
    if has_costs:
        price += f", in {counted(route.length or 0, 'move')}"
    if route.optimal:
        return f"The {best} route{where} {price}"
    return f"A route{where}, not proved {best}, {price}"


class Wording:
    """Says things about one game in one language."""

    def __init__(self, game: GameModule, language: str = "en") -> None:
        self._players = game.players
        self._sentences = SENTENCES[language]
        self._move = game.phrases.get(language, self._sentences["move"])

    def verdict(self, margin: int, points: tuple[int, int] | None = None) -> str:
        """Who wins, given the first player's margin and, if they are known, both totals."""
        sentences, winner = self._sentences, int(margin < 0)
        scoreless = points == (0, 0) and abs(margin) <= 1
        kind = "draw" if margin == 0 else "plain win" if scoreless else "win"
        text = sentences[kind].format(
            player=self._players[winner],
            seat=sentences["seats"].split("|")[winner],
            margin=counted(abs(margin), *sentences["points"].split("|")),
        )
        if points and any(points) and points[0] - points[1] == margin:
            text += f": {self._players[0]} {points[0]}, {self._players[1]} {points[1]}"
        return text + "."

    def step(self, player: int, move: Move, points: int) -> str:
        text = self._move.format(player=self._players[player], move=move)
        return f"{text}  {points:+}" if points else text
