"""One state as a picture. Every game imports this, so it loads the rest only to draw."""

from statespace.core.rules import PackedState, Rules


def to_svg(state: object) -> str:
    """A state's picture, or its text if it has none, as SVG.

    With `_repr_svg_ = statespace.to_svg` in its class, a state draws itself in a notebook.
    """
    from statespace.export.svg import svg_of_state

    return svg_of_state(state.state() if isinstance(state, Rules) else state)


PackedState._repr_svg_ = to_svg  # type: ignore[attr-defined]
