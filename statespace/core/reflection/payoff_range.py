"""Bounds on a game's values that can be read off its code, where nobody has promised any.

Without them, a search that has found a win must still prove that there is no greater win.
"""

from collections.abc import Iterator
from types import CodeType, FunctionType

from statespace.core.reflection.fingerprint import reached
from statespace.core.values import Bounds
from statespace.frontend.bytecode import unknown_version
from statespace.frontend.code_objects import codes
from statespace.frontend.control_flow import BasicBlock, control_flow

RULES = "score", "payoff"
UNKNOWN = object()  # stands for a result that is not a constant


def payoff_range(state: object) -> Bounds:
    """Bounds on the values of this state and all later ones.

    They are finite if, in all the code that the rules reach, no `score` gives points and each
    `payoff` returns only constants. A value is then a payoff, minus one, or 0 for endless play.

    >>> class Nim(tuple):
    ...     def moves(self): return range(1, min(3, self[0]) + 1)
    ...     def apply(self, taken): return Nim([self[0] - taken])
    ...     def score(self, taken): return 0, False
    ...     def payoff(self): return -1
    >>> payoff_range(Nim([10]))
    Bounds(lower=-1, upper=1)
    """
    if unknown_version() or not _largest_payoff([type(state)]) or not (found := reached(state)):
        return Bounds()
    largest = _largest_payoff([thing for thing in found.objects if isinstance(thing, type)])
    if largest is None or any(map(_may_define_rules, found.objects)):
        return Bounds()
    return Bounds(-largest, largest)


def _largest_payoff(classes: list[type]) -> int | None:
    """None unless these classes pay only constants, and give no points."""
    largest = 0
    for kind in classes:
        if any(hasattr(kind, name) for name in (*RULES, "apply")):
            scores, payoffs = (list(_results(getattr(kind, name, None))) for name in RULES)
            if not all(score in [(0, False), (0, True)] for score in scores):
                return None
            sizes = [abs(payoff) for payoff in payoffs if isinstance(payoff, int)]
            if len(sizes) < len(payoffs):
                return None
            largest = max([largest, *sizes])
    return largest


def _results(function: object) -> Iterator[object]:
    """All that a function can return."""
    if not isinstance(function, FunctionType):
        yield UNKNOWN
        return
    blocks = control_flow(function.__code__).blocks.values()

    def last_pushed(block: BasicBlock) -> Iterator[object]:
        if steps := [step for step in block.steps if step.op not in ("jump", "return")]:
            yield steps[-1].arg if steps[-1].op == "const" else UNKNOWN
        else:
            for earlier in blocks:
                yield from last_pushed(earlier) if block.offset in earlier.targets else ()

    for block in blocks:
        if any(step.op == "return" for step in block.steps):
            yield from last_pushed(block)


def _may_define_rules(thing: object) -> bool:
    """Whether this could give an object, or a class made later, its own `score` or `payoff`."""
    if isinstance(thing, FunctionType):
        return any(map(_names_a_rule, codes(thing.__code__)))
    own = () if isinstance(thing, type) else getattr(thing, "__dict__", ())
    return thing is setattr or any(name in own for name in RULES)


def _names_a_rule(code: CodeType) -> bool:
    texts = (each for c in code.co_consts for each in (c if isinstance(c, tuple) else [c]))
    return any(name in RULES for name in (*code.co_names, *texts))
