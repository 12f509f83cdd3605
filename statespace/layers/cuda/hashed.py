"""Layers in the host's memory, and steps on the card, which hashes each part instead of sorting."""

from collections.abc import Iterable

from statespace.compiler.words import Array
from statespace.layers.cuda import kernels
from statespace.layers.cuda.card import Card
from statespace.layers.layered import COPIES, Layer
from statespace.layers.sieved import in_order
from statespace.layers.steps import Steps
from statespace.layers.threads import InMemory


class CardSteps(Steps):
    def __init__(self, card: Card) -> None:
        super().__init__(card.program)
        self.card = card
        given = self.shape, *[card.empty(0)] * 2
        self._claim = card.compile(kernels.claim, *given)
        self._strike = card.compile(kernels.strike, *given, given[-1])
        self._collect = card.compile(kernels.collect, *given, *given[1:])

    def children(self, rows: Array) -> Array:
        return self.card.children(rows)

    def merge(self, children: Array, known: Iterable[Array]) -> Array:
        if not (count := len(children)):
            return children.copy()
        with (card := self.card).in_use():
            rows, table = card.upload(children), card.zeros(2 * count)
            card.run(self._claim, count, self.shape, rows, table)
            for old in filter(len, known):
                card.run(self._strike, len(old), self.shape, card.upload(old), rows, table)
            given = self.shape, table, rows
            return card.download(card.append(self._collect, 2 * count, count, *given))


class HashedOnCard(InMemory):
    parts_for_speed = 1  # a card likes its pieces large

    def __init__(self, card: Card) -> None:
        super().__init__(CardSteps(card))
        self._card = card
        fitting = self._card.room // (COPIES * self.start.nbytes)
        self.most_children = max(card.program.most_moves, min(self.most_children, fitting))

    def next_layer(self, parts: int) -> Layer:
        self._card.compare(max(self.kept[-1].parts, key=len))
        return super().next_layer(parts)

    def read(self, part: Array) -> Array:
        return in_order(part.copy())
