"""Where the labels are, in a form that is quick to copy."""

from collections.abc import Iterable
from typing import Self

from attrs import field, frozen

from games.sliding.frame import Labels, Playfield


def _as_text(labels: Iterable[int] | str) -> str:
    return labels if isinstance(labels, str) else "".join(map(chr, labels))


@frozen(repr=False)
class Labelling:
    """A character for each vertex: on a large board, a string is copied far faster than a tuple."""

    cells: str = field(alias="labels", converter=_as_text)
    frame: Playfield = field(hash=False)

    @property
    def labels(self) -> Labels:
        """The label on each vertex."""
        return tuple(map(ord, self.cells))

    def vertex_of(self, label: int) -> int:
        return self.cells.index(chr(label))

    def relabelled(self, labels: Iterable[int] | str) -> Self:
        """Another board in the same frame."""
        return type(self)(labels, self.frame)

    def __str__(self) -> str:
        return self.frame.text(self.labels)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"
