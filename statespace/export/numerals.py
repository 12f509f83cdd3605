"""Values, odds and a search's figures, as they are written in drawings."""

from fractions import Fraction

from statespace.core.protocols import S
from statespace.core.trace import Visit
from statespace.core.values import INFINITY
from statespace.solvers.state_graph.records import Value

SIMPLE = 100  # a fraction with a greater denominator reads better as a decimal


def numeral(number: Value) -> str:
    """A whole number in full, a simple fraction as one, and any other to four digits.

    >>> numeral(Fraction(-2, 6)), numeral(2 / 3), numeral(12345.0)
    ('−1/3', '0.6667', '12345')
    """
    if not -INFINITY < number < INFINITY:
        return "∞" if number > 0 else "−∞"
    if number == int(number):
        number = int(number)
    elif not isinstance(number, Fraction) or number.denominator > SIMPLE:
        return f"{float(number):.{max(4, len(str(int(number))) + 1)}g}".replace("-", "−")
    return str(number).replace("-", "−")


def signed(number: Value) -> str:
    return "+" * (number > 0) + numeral(number)


def figures_of(visit: Visit[S]) -> dict[str, str]:
    """What a student would write down on reaching a state."""
    if visit.g is not None:
        g, h = visit.g, visit.h or 0
        return {"g": numeral(g), "h": numeral(h), "f": numeral(g + h)}
    window = {"α": visit.alpha, "β": visit.beta}
    return {name: signed(bound) for name, bound in window.items() if bound is not None}
