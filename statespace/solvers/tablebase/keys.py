"""How a tablebase turns a state into the words that it is filed under. None needs a compiler."""

from collections.abc import Callable
from functools import partial
from typing import Any

from statespace.core.model import Model
from statespace.core.record import Words
from statespace.core.rules import plain_data
from statespace.solvers.tablebase.digests import digest
from statespace.solvers.tablebase.file import Facts

KeyOf = Callable[[Any], Words | None]  # None for a state that cannot be in the table


def key_function(facts: Facts, model: Model[Any]) -> KeyOf:
    """Raises `LookupError` with the cause, if such keys cannot be made for this game."""
    if facts["keys"] == "packed":
        return _packed(model, facts["symmetric"])

    def form_of(state: object) -> object:
        canonical = model.like(state).canonical if facts["symmetric"] else None
        return canonical(state) if canonical else state

    words_of: KeyOf
    if facts["keys"] == "layout":
        words_of = _laid_out(model, facts["symmetric"], facts["layout"])
    else:
        words_of = partial(digest, unnamed=facts.get("unnamed"))
    return lambda state: words_of(form_of(state))


def _laid_out(model: Model[Any], is_symmetric: bool, json: object) -> KeyOf:
    from statespace.compiler.lowering.layout import Layout, Misfit

    try:
        layout = Layout.restore(json, model.start)
    except Misfit:
        raise LookupError("their states were of other classes, or had other fields") from None
    words_of = layout.key if is_symmetric else layout.pack

    def key_of(form: object) -> Words | None:
        try:
            return words_of(form)
        except Misfit:
            return None

    return key_of


def _packed(model: Model[Any], is_symmetric: bool) -> KeyOf:
    if not model.packed:
        raise LookupError("they were packed, and these are not")
    rules = model.packed(model.start)
    pack, canonical, data = rules.pack, rules.canonical, plain_data(rules.data)
    assert pack
    if not is_symmetric:
        return pack
    if not canonical:
        raise LookupError("they had canonical, and these have none")

    def key_of(state: object) -> Words:
        key: Any = canonical(data, pack(state))
        return key if isinstance(key, tuple) else (key,)

    return key_of
