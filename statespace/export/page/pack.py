"""Boards in the form that the page's script reads, which `web/types.d.ts` describes."""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from statespace.core.messages.wording import Wording
from statespace.core.odds import odds_text
from statespace.core.position import Position
from statespace.export.numerals import numeral, signed
from statespace.export.page.boards import Boards
from statespace.export.page.reports import BoardReport, points_of, status_of
from statespace.export.pictures.figures import layout_of
from statespace.export.pictures.gestures import arrow_keys
from statespace.export.pictures.of_state import text_of
from statespace.export.shapes import ClickArea, Curve, Disc, Text, printable
from statespace.export.svg import element_of, path_of, visible

Json = dict[str, object]


class _Spot(NamedTuple):
    outline: str
    reach: str
    middle: tuple[float, float]
    badge: tuple[float, float]


class _MoveKind(NamedTuple):
    name: str
    aliases: tuple[str, ...]
    said: str
    effects: str
    cost: float | None
    odds: float | None
    spots: tuple[_Spot, ...]
    gesture: str | None
    key: str | None


class Pack:
    """Boards share most of their shapes, moves and sentences, so each of those is sent once.

    A server's packs may arrive in any order. The reports of the higher `serial` are the newer.
    """

    def __init__(self, boards: Boards, words: Wording, serial: int = 0) -> None:
        self._boards, self._words, self._serial = boards, words, serial
        self._shared: dict[tuple[type, Hashable], int] = {}
        self._facts: dict[int, Json] = {}
        self.goal: int | None = None

    def add(self, number: int, **facts: object) -> None:
        """A board's picture, and the facts that give away nothing of its value."""
        position = self._boards.positions[number]
        size, shapes = layout_of(self._boards.pictures[number]).figure()
        is_goal = position.model.is_goal(position.state)
        self._of(number).update(
            facts,
            text=printable(text_of(position.state)),
            size=_pair(size),
            marks=list(map(self.share, visible(shapes))),
            player=position.player,
            points=points_of(position) if any(position.points) else None,
            status=self.share(status_of(position, self._words)),
            goal=is_goal,
            chance=bool(position.odds) and not is_goal,
            over=position.is_over or facts.get("over"),
            moves=[] if position.is_over else None,
        )

    def add_moves(self, number: int) -> None:
        """Those of a board that has been expanded."""
        transitions = self._boards.transitions[number]
        self._of(number)["moves"] = [
            [self.share(kind), transition.target, *[1] * transition.is_stand_in]
            for kind, transition in zip(self._kinds(number), transitions, strict=True)
        ]

    def add_report(self, number: int, report: BoardReport) -> None:
        moves = tuple(map(self.share, report.moves))
        self._of(number).update(report=self.share(report._replace(moves=())), reports=moves)

    def share(self, thing: Hashable) -> int:
        """Its place in the list of shared things."""
        return self._shared.setdefault((type(thing), thing), len(self._shared))

    def json(self) -> Json:
        shared = [plain(thing) for _, thing in self._shared]
        boards = [given(**facts) for facts in self._facts.values()]
        return given(shared=shared, boards=boards, goal=self.goal, serial=self._serial)

    def _of(self, number: int) -> Json:
        return self._facts.setdefault(number, {"id": number})

    def _kinds(self, number: int) -> Iterator[_MoveKind]:
        position, picture = self._boards.positions[number], self._boards.pictures[number]
        model, moves, odds = position.model, list(position.state.moves()), position.odds
        gestures = [transition.gesture for transition in self._boards.transitions[number]]
        keys = [] if model.two_players else arrow_keys(picture, list(map(str, moves)), gestures)
        layout = layout_of(picture)
        for at, (move, gesture) in enumerate(zip(moves, gestures, strict=True)):
            said = self._words("Chance picks {move}", move=move) * bool(odds)
            yield _MoveKind(
                name=printable(str(move)),
                aliases=tuple(getattr(move, "aliases", ())),
                said=self._words.step(position, move) if model.two_players else said,
                effects=", ".join(self._effects(number, at)),
                cost=None if model.two_players else model.price(position.state, move),
                odds=odds[at] if odds else None,
                spots=tuple(_spot(layout.area(s)) for s in gesture.spots) if gesture else (),
                gesture=gesture and gesture.kind,
                key=keys[at] if keys else None,
            )

    def _effects(self, number: int, at: int) -> Iterator[str]:
        words, positions = self._words, self._boards.positions
        before, after = positions[number], positions[self._boards.transitions[number][at].target]
        if odds := before.odds:
            yield words("odds {odds}", odds=odds_text(odds[at]))
        if gain := sum(after.points) - sum(before.points):
            yield words("scores {points}", points=signed(gain))
        if not before.model.two_players:
            if before.model.cost:
                yield words("costs {cost}", cost=numeral(_price(before, at)))
        elif before.player == after.player and not (odds or after.odds or after.is_over):
            yield words("again")


def given(**facts: object) -> Json:
    """The facts that say anything: not None, False or an empty text."""
    return {
        name: plain(fact)
        for name, fact in facts.items()
        if fact is not None and fact is not False and fact != ""
    }


def plain(thing: object) -> object:
    """As JSON has it. A shape is an SVG element's tag, its attributes and its text."""
    if isinstance(thing, Curve | Disc | Text):
        element = element_of(thing)
        return element.tag, element.attrib, element.text or ""
    if hasattr(thing, "_asdict"):
        return given(**thing._asdict())
    if isinstance(thing, tuple):
        return list(map(plain, thing))
    return float(thing) if isinstance(thing, Fraction) else thing


def _price(position: Position, at: int) -> float:
    return position.model.price(position.state, list(position.state.moves())[at])


@lru_cache(maxsize=4096)
def _spot(area: ClickArea) -> _Spot:
    outline, reach = ("".join(f"{path_of(curve)}Z" for curve in curves) for curves in area[:2])
    return _Spot(outline, reach, _pair(area.middle), _pair(area.badge))


def _pair(place: complex) -> tuple[float, float]:
    return round(place.real, 1), round(place.imag, 1)
