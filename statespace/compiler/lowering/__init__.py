"""Compile an ordinary state class, unchanged, to machine code. See `docs/compiler.md`."""

from typing import Any

from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.rules import AnyRules

__all__ = ["lower"]


def lower(model: Model[Any], budget: Budget, *, layout: object = None) -> AnyRules:
    """Rules that run the model's class as machine code, or else raise `NotCompiled`.

    With the `layout` of earlier rules, states get the same words as they had under those.
    """
    from statespace.compiler.lowering.lowered import Lowered

    with budget.off_the_clock():
        return Lowered.of(model, budget, layout).rules()
