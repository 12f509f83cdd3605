"""A sieve on the card. Layers stay there too as far as they fit, and else in the host's memory."""

from collections.abc import Iterator

import numpy as np

from statespace.bits import wrap
from statespace.compiler.words import Array
from statespace.layers.cuda import kernels
from statespace.layers.cuda.card import COMPARED, Card, DeviceArray
from statespace.layers.layered import Layer, Place
from statespace.layers.numbering import is_named_by, is_trusted
from statespace.layers.sieved import in_order

MOST_AT_ONCE = 1 << 27  # children, so that the budget is looked at often
SHARE_FOR_BITMAP = 0.8  # of the card, at most

Piece = Array | DeviceArray  # flat, wherever it is


def fits(card: Card) -> bool:
    rules = card.program.rules
    is_small = rules.index_count <= 8 * SHARE_FOR_BITMAP * card.room
    return rules.index is not None and is_small and not card.program.folds


class SievedOnCard(Place):
    """A layer has one part: a list of pieces."""

    def __init__(self, card: Card) -> None:
        super().__init__(card.program)
        self._card, rules, nothing = card, self.rules, card.empty(0)
        vet = is_named_by if rules.state_at else is_trusted
        given = card.data, rules.start, nothing, 0, *[nothing] * 3
        self._advance = card.compile(kernels.advancing(self.program.most_moves, vet), *given)
        self._seen = card.zeros(rules.index_count // 64 + 1)
        assert rules.index
        number = rules.index(self.program.plain_data, rules.start)
        self._seen[number >> 6] = wrap(1 << (number & 63))
        spare = card.room - 8 * len(self._seen)
        self._for_layers = spare // 2  # the rest is for a piece and its children
        fitting = min(MOST_AT_ONCE, spare // (4 * self.start.nbytes))
        self.most_children = max(self.program.most_moves, fitting)
        self.sizes, self.kept = [1], [Layer(0, [1], [[self.start.ravel()]])]

    def next_layer(self, parts: int) -> Layer:
        card, last, width = self._card, self.kept[-1], len(self.rules.start)
        self.kept, [pieces], fresh = [last], last.parts, list[Piece]()
        card.compare(self._rows(pieces[0][: COMPARED * width]))
        room = self._for_layers - sum(8 * len(piece) for piece in pieces if _is_on_card(piece))
        for rows in self._slices(pieces):
            count = len(rows) // width
            given = card.data, self.rules.start, rows, self.rules.index_count, self._seen
            found = card.append(self._advance, count, count * self.program.most_moves, *given)
            if len(found) and (room := room - 8 * len(found)) >= 0:
                fresh.append(card.empty(len(found)))
                fresh[-1].copy_to_device(found)
            elif len(found):
                self.budget.reserve(8 * len(found))
                fresh.append(found.copy_to_host())
            self.budget.tick(count)
        return Layer(last.depth + 1, [sum(map(len, fresh)) // width], [fresh])

    def read(self, part: list[Piece]) -> Array:
        self.budget.reserve(16 * sum(map(len, part)))
        return in_order(np.concatenate(list(map(self._rows, part))))

    def _slices(self, pieces: list[Piece]) -> Iterator[DeviceArray]:
        """On the card. Small pieces are joined, or there would be ever more, ever smaller ones."""
        size = self.slice_size * len(self.rules.start)
        joined, filled = self._card.empty(min(size, sum(map(len, pieces)))), 0
        for piece in pieces:
            while len(piece):
                step = min(len(piece), len(joined) - filled)
                joined[filled : filled + step].copy_to_device(piece[:step])
                piece, filled = piece[step:] if step < len(piece) else (), filled + step
                if filled == len(joined):
                    yield joined
                    filled = 0
        if filled:
            yield joined[:filled]

    def _rows(self, piece: Piece) -> Array:
        words = piece.copy_to_host() if _is_on_card(piece) else piece
        return words.reshape(-1, len(self.rules.start))


def _is_on_card(piece: Piece) -> bool:
    return not isinstance(piece, np.ndarray)
