"""How a tablebase turns a state into the words that it is filed under. None needs a compiler."""

from collections.abc import Callable
from typing import Any, NamedTuple

from statespace.core.model import Model
from statespace.core.record import Words
from statespace.core.rules import plain_data
from statespace.solvers.tablebase.digests import digest
from statespace.solvers.tablebase.file import Facts


class Keys(NamedTuple):
    of: Callable[[Any], Words | None]  # None for a state that cannot be in the table
    unpack: Callable[[Words], Any] | None = None  # of a state's words, not of a key


def keys_for(facts: Facts, model: Model[Any]) -> Keys:
    """Raises `LookupError` with the cause, if such keys cannot be made for this game."""
    if facts["symmetric"] and not model.canonical and facts["keys"] != "packed":
        raise LookupError("they had canonical(), and these have none")
    if facts["keys"] == "digest":
        form = model.canonical_form if facts["symmetric"] else lambda state: state
        return Keys(lambda state: digest(form(state)))
    if facts["keys"] == "layout":
        return _laid_out(model, facts["symmetric"], facts["layout"])
    return _packed(model, facts["symmetric"])


def _laid_out(model: Model[Any], is_symmetric: bool, json: object) -> Keys:
    from statespace.compiler.lowering.layout import Layout, Misfit

    try:
        layout = Layout.restore(json, model.start)
    except Misfit:
        raise LookupError("their states were of other classes, or had other fields") from None

    def key_of(state: object) -> Words | None:
        try:
            return layout.key(model.canonical_form(state)) if is_symmetric else layout.pack(state)
        except Misfit:
            return None

    return Keys(key_of, layout.unpack)


def _packed(model: Model[Any], is_symmetric: bool) -> Keys:
    if not model.packed:
        raise LookupError("they were packed, and these are not")
    rules = model.packed(model.start)
    pack, canonical, data = rules.pack, rules.canonical, plain_data(rules.data)
    assert pack
    if not is_symmetric:
        return Keys(pack, rules.unpack)
    if not canonical:
        raise LookupError("they had canonical, and these have none")

    def key_of(state: object) -> Words:
        key: Any = canonical(data, pack(state))
        return key if isinstance(key, tuple) else (key,)

    return Keys(key_of, rules.unpack)
