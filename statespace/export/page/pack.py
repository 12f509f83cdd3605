"""Boards in the form that the page's script reads, which `web/types.d.ts` describes."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Generic

from statespace.core.model import Model
from statespace.core.odds import odds_of, odds_text
from statespace.core.protocols import S
from statespace.export.pictures.figures import figure_of
from statespace.export.shapes import Shape, printable
from statespace.export.svg import element_of, visible

Json = dict[str, object]


def given(**facts: object) -> Json:
    """The facts that are neither None nor False. JSON has no fractions."""
    return {
        name: float(fact) if isinstance(fact, Fraction) else fact
        for name, fact in facts.items()
        if fact is not None and fact is not False
    }


def exactly(value: float | Fraction, distance: int | None = None) -> Json:
    return given(lower=value, upper=value, distance=distance)


class Pack(Generic[S]):
    """Boards share most of their shapes and moves, so each of those is sent once."""

    def __init__(self, model: Model[S]) -> None:
        self._model = model
        self._marks: dict[Shape, int] = {}
        self._kinds: dict[tuple[tuple[str, object], ...], int] = {}
        self._boards: list[Json] = []

    def add(self, number: int, state: S, targets: Sequence[int] | None, **facts: object) -> None:
        """`targets` are the boards that the moves lead to, unless those are left for later."""
        model, marks = self._model.like(state), self._marks
        figure = figure_of(state)
        board = given(
            id=number,
            text=printable(str(state)),
            size=[round(figure.size.real, 1), round(figure.size.imag, 1)],
            marks=[marks.setdefault(shape, len(marks)) for shape in visible(figure.shapes)],
            goal=model.is_goal(state),
        )
        if board.get("goal"):
            board["worth"] = exactly(0, distance=0)
        if not [*state.moves()]:
            board["moves"] = []
            if model.two_players:
                board["payoff"] = payoff = int(model.final_value(state))
                board["worth"] = exactly(payoff, distance=0)
        elif targets is not None:
            board["moves"] = list(zip(self._kinds_of(state), targets, strict=True))
        self._boards.append(given(**facts) | board)

    def json(self) -> Json:
        marks = [(e.tag, e.attrib, e.text or "") for e in map(element_of, self._marks)]
        return {"marks": marks, "kinds": list(map(dict, self._kinds)), "boards": self._boards}

    def _kinds_of(self, state: S) -> list[int]:
        model, numbers = self._model, []
        odds = odds_of(model, state)
        for at, move in enumerate(state.moves()):
            kind = given(name=printable(str(move)))
            if model.score:
                points, again = model.outcome(state, move)
                kind |= given(points=int(points) or None, again=bool(again))
            elif model.cost:
                kind |= given(cost=float(model.price(state, move)))
            if odds is not None:
                kind |= given(odds=float(odds[at]), oddsText=odds_text(odds[at]))
            numbers.append(self._kinds.setdefault(tuple(kind.items()), len(self._kinds)))
        return numbers
