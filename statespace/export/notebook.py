"""States and results draw themselves. Every game imports this, so it loads the rest late."""

from inspect import ismodule, isroutine

from statespace.core.arguments import why_no_state
from statespace.core.errors import InputError
from statespace.core.results import Result
from statespace.core.rules import PackedState, Rules


def to_svg(state: object) -> str:
    """A state's picture, or its text if it has none, as SVG.

    With `_repr_svg_ = statespace.to_svg` in its class, a state draws itself in a notebook.
    """
    from statespace.export.svg import svg_of_state

    if isinstance(state, type) or isroutine(state) or ismodule(state):
        raise InputError(why_no_state(state))
    return svg_of_state(state.state() if isinstance(state, Rules) else state)


def _to_html(result: Result) -> str:
    from statespace.export.result_html import html_of

    return html_of(result)


Result._repr_html_ = _to_html  # type: ignore[attr-defined]
PackedState._repr_svg_ = to_svg  # type: ignore[attr-defined]
