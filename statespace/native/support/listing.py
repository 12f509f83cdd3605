"""A layer as its states, for whoever wants more than their number."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from attrs import frozen

from statespace.core.arrays import RowArray
from statespace.core.rules import AnyRules
from statespace.native.support.shape import words_in


@frozen(eq=False)
class States(Collection[Any]):
    """They are read and unpacked a little at a time, and only if someone looks."""

    rules: AnyRules
    size: int
    read: Callable[[], Iterable[RowArray]] = tuple  # rows that end in a state; by default, none

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[Any]:
        assert self.rules.unpack
        for rows in self.read():
            yield from map(self.rules.unpack, words_in(rows[:, -len(self.rules.start) :]))

    def __contains__(self, state: object) -> bool:
        return state in iter(self)
