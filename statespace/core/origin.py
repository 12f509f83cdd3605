"""How rules that were compiled from a class differ from rules that were packed by hand."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from attrs import frozen

Words = tuple[int, ...]


def _always(state: object) -> bool:
    return True


@frozen(kw_only=True, eq=False)
class Origin:
    """What an engine may ask about where its rules come from. By default, they are packed."""

    hooks: Mapping[str, Callable[..., Any]] = {}
    """Rules beyond the fields of `Rules`, by the name of their stand-in in kernels."""
    makes_children_at_once: bool = False
    """Whether all children of a state cost about as much as one, so that `apply` is wasteful."""
    has_flat_children: bool = False
    """Whether even `moves` costs as much as all children, as it does in the flat form."""
    keeps_move_order: bool = True
    """Whether moves come in the order in which the state's own `moves` gives them."""
    move_name_bit: int = 0
    """The bits of a move from here up are the same in every state that has the move."""
    costly_canonical: bool = False
    """Whether `canonical` is so slow that repeats are best dropped before it is called."""
    layout: object = None
    """How the class's fields lie in the words, as JSON. Stored words mean nothing without it."""
    fits: Callable[[Any], bool] = _always
    """Whether `pack` takes a state as it is. If not, it raises `LayoutOverflow`."""
    listing: Callable[[], str] = str
    """The rules as the compiler's IR, for people to read."""
    compare: Callable[[Iterable[Words]], None] | None = None
    """Compares code and class at these states, and raises what explains a difference or failure."""


PACKED = Origin()
