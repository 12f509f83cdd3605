"""Remarks for whoever runs a search. The library never prints; a caller may listen."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

_listeners: list[Callable[[str], object]] = []


def note(text: str) -> None:
    """Tell the user something that is not part of the answer."""
    if _listeners:
        _listeners[-1](text)


@contextmanager
def listening(listener: Callable[[str], object]) -> Iterator[None]:
    """Pass each note made inside this block to `listener`, and to no outer one.

    >>> with listening(print):
    ...     note("Carrying on in Python.")
    Carrying on in Python.
    """
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.pop()


def number_text(number: int) -> str:
    """A count in full, or rounded if it has more digits than anyone would read."""
    if number < 10**24:
        return f"{number:,}"
    from decimal import Decimal

    return f"about {Decimal(number):.2e}".replace("e+", " x 10^")


def one_line(thing: object) -> str:
    """The text of a state, as it goes into a message."""
    return " / ".join(str(thing).splitlines())
