"""The steps of a game's search. Going down a move is one step, and coming back is another."""

from collections import defaultdict
from collections.abc import Iterator
from math import inf

from attrs import define, field

from statespace.core.messages.wording import Wording
from statespace.core.position import Playable
from statespace.core.trace import Visit
from statespace.export.numerals import signed
from statespace.export.page.graph_boards import GraphBoards
from statespace.export.page.reports import MoveReport
from statespace.export.page.steps import ArrowNote, CardNote, SearchStep, visits_text
from statespace.solvers.state_graph.records import Exploration

OPPOSITES = {"≤": "≥", "≥": "≤", "=": "="}


@define
class _OpenVisit:
    """A call that has not returned yet. `tried` has a report for each move that has."""

    node: int
    board: int
    visit: Visit[Playable]
    best: float = -inf
    tried: list[MoveReport] = field(factory=list)

    @property
    def alpha(self) -> float | None:
        return None if self.visit.alpha is None else max(self.visit.alpha, self.best)

    @property
    def relation(self) -> str:
        """How the true value compares with the one that is returned."""
        alpha, beta, value = self.visit.alpha, self.visit.beta, self.visit.value
        if alpha is None or beta is None or value is None or not [*self.visit.state.moves()]:
            return "="
        return "≤" if value <= alpha else "≥" if value >= beta else "="


class GameSteps:
    def __init__(self, graph: Exploration[Playable], boards: GraphBoards, words: Wording) -> None:
        self._trace, self._boards, self._words = graph.trace, boards, words
        self._stack: list[_OpenVisit] = []
        self._numbers: dict[int, list[int]] = defaultdict(list)

    def __iter__(self) -> Iterator[SearchStep]:
        for number, (node, visit) in enumerate(self._trace, 1):
            while len(self._stack) > max(visit.depth or 0, 1):
                yield self._up()
            if not visit.depth:
                self._stack.clear()
            self._numbers[node].append(number)
            yield self._down(node, visit)
        while len(self._stack) > 1:
            yield self._up()

    def glossary(self) -> Iterator[tuple[str, str]]:
        words = self._words
        yield words("value"), words("The mover's future points minus the other's, with best play.")
        if self._trace[0][1].alpha is not None:
            yield "α", words("What the mover can get already, here or by an earlier choice.")
            yield "β", words("What the other can hold the mover to, by an earlier choice.")
            yield "✂", words("A cut: a move reaches β, so the other will avoid this position.")
            yield "≤ ≥", words("Outside the window from α to β, only a bound is worked out.")
            yield "−", words("When the turn passes, α and β swap and change sign, as values do.")

    def _down(self, node: int, visit: Visit[Playable]) -> SearchStep:
        words, board, last = self._words, node, None
        arrows: tuple[ArrowNote, ...] = ()
        text = words("The search starts here.")
        if self._stack:
            parent = self._stack[-1]
            last = parent.board, len(parent.tried)
            board = self._boards.expand(parent.board)[len(parent.tried)]
            arrows = (ArrowNote(parent.node, node, "followed"),)
            text = words("Down by {move}.", move=self._next_move(parent))
        self._stack.append(frame := _OpenVisit(node, board, visit))
        count = len(self._boards.expand(board))
        if visit.depth is None:
            text = words("Working back from the end settles this value.")
        elif not count:
            text += " " + words("The game is over, so the rules give the value.")
        elif len(visit.cut) == count:
            text += " " + words("The table, or the game's bounds, answer without a search.")
        elif visit.alpha is not None:
            fields = {"player": self._mover(frame), **dict(self._window(frame))}
            text += " " + words("For {player}, only values between {α} and {β} matter.", **fields)
        is_done = visit.depth is None or len(visit.cut) == count
        return self._step(frame, text, is_done)._replace(arrows=arrows, last=last)

    def _up(self) -> SearchStep:
        child, words = self._stack.pop(), self._words
        frame, value = self._stack[-1], child.visit.value or 0
        move, alpha = self._next_move(frame), frame.alpha
        points, again = frame.visit.state.score(move)
        worth = points + (value if again else -value)
        relation = child.relation if again else OPPOSITES[child.relation]
        shown = _with_relation(relation, worth)
        frame.tried.append(MoveReport("open", shown, words("worth {value}", value=shown)))
        frame.best = max(frame.best, worth)
        fields = {"move": move, "player": self._mover(frame), "worth": shown}
        texts = [words("Back up: {move} is worth {worth} to {player}.", **fields)]
        if points:
            rest = f"{signed(points)} {'+' if again else '−'} ({signed(value)})"
            texts.append(words("That is its points and the value below: {sum}.", sum=rest))
        count = len(self._boards.expand(frame.board))
        is_done = len(frame.tried) + len(frame.visit.cut) == count
        if is_done and frame.visit.cut:
            return self._cut(frame, texts)
        if is_done:
            texts.append(words("That was the last move, so the best one gives the value."))
        elif alpha is not None and worth > alpha:
            texts.append(words("So α rises to {α}.", **dict(self._window(frame))))
        return self._step(frame, " ".join(texts), is_done)

    def _cut(self, frame: _OpenVisit, texts: list[str]) -> SearchStep:
        words, moves = self._words, ", ".join(map(str, frame.visit.cut))
        reason = f"{signed(frame.best)} ≥ β = {signed(frame.visit.beta or 0)}".replace("+", "")
        texts.append(words("{reason}, so this cuts off {moves}.", reason=reason, moves=moves))
        step = self._step(frame, " ".join(texts), is_done=True)
        skipped = self._boards.expand(frame.board)[len(frame.tried) :]
        targets = dict.fromkeys(map(self._boards.node_of, skipped))
        return step._replace(
            moves=(*frame.tried, *[MoveReport("cut", "✂", words("cut off"))] * len(skipped)),
            cards=(step.cards[0]._replace(kind="pruned", footer=f"✂ {reason}"),),
            arrows=tuple(ArrowNote(frame.node, to, "cut") for to in targets if to is not None),
        )

    def _step(self, frame: _OpenVisit, text: str, is_done: bool) -> SearchStep:
        """The value shows only once the search has it."""
        words, figures = self._words, self._window(frame)
        footer = "  ".join(f"{name} {figure}" for name, figure in figures)
        value = _with_relation(frame.relation, frame.visit.value or 0) * is_done
        if value:
            figures.append((words("value"), value))
        elif frame.tried:
            figures.append((words("best so far"), signed(frame.best)))
        card = CardNote(
            frame.node, "searched", visits_text(self._numbers[frame.node]), value, footer
        )
        trail = tuple(open_visit.board for open_visit in self._stack)
        return SearchStep(frame.board, trail, text, tuple(figures), tuple(frame.tried), (card,))

    def _window(self, frame: _OpenVisit) -> list[tuple[str, str]]:
        ends = ("α", frame.alpha), ("β", frame.visit.beta)
        return [(name, signed(end)) for name, end in ends if end is not None]

    def _next_move(self, frame: _OpenVisit) -> object:
        return list(frame.visit.state.moves())[len(frame.tried)]

    def _mover(self, frame: _OpenVisit) -> str:
        return self._words.players[self._boards.positions[frame.board].player]


def _with_relation(relation: str, value: float) -> str:
    return signed(value) if relation == "=" else f"{relation} {signed(value)}"
