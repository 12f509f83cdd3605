"""Remarks for whoever runs a search. They go to a listener, or else to `logging`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from statespace.core.arguments import check_argument

INFO, WARNING = 20, 30  # the levels of `logging`, which a small job need not import

_listeners: list[Callable[[str], object]] = []


def note(text: str) -> None:
    """Tell the user something that is not part of the answer."""
    _remark(INFO, text)


def warn(text: str) -> None:
    """A note on something that the user would want to mend. `logging` shows these by default."""
    _remark(WARNING, text)


def _remark(level: int, text: str) -> None:
    if _listeners:
        _listeners[-1](text)
    else:
        import logging

        logging.getLogger("statespace").log(level, "%s", text)


@contextmanager
def listening(listener: Callable[[str], object]) -> Iterator[None]:
    """Pass each note made inside this block to `listener`, and to no outer one or log.

    >>> with listening(print):
    ...     note("Carrying on in Python.")
    Carrying on in Python.
    """
    check_argument("listener", listener)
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
