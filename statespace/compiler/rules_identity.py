"""All that the compiled code of a class depends on, but for the processor. Needs no compiler."""

import hashlib
from types import FunctionType
from typing import Any

from statespace.compiler.code_cache import installation
from statespace.core.abilities import COMPILED
from statespace.core.model import Model
from statespace.core.protocols import is_state
from statespace.core.reflection.fingerprint import Reached, reached
from statespace.core.reflection.introspection import attributes_of
from statespace.frontend.code_objects import codes


def rules_identity(model: Model[Any], *context: object) -> Reached | None:
    """None if it cannot be told. It also depends on all of `context`."""
    # A layout holds the start's constant fields, so even those count that no rule reads.
    own = _fields_of(model.start)
    abilities = [getattr(model, name) for name in ("score", "cost", *COMPILED)]
    if not (found := reached(model.start, model.start, own, abilities, model.dropped, *context)):
        return None
    # Messages name files and lines, which a fingerprint leaves out.
    functions = dict.fromkeys(thing for thing in found.objects if type(thing) is FunctionType)
    places = [
        (code.co_filename, code.co_qualname, code.co_firstlineno, code.co_linetable)
        for function in functions
        for code in codes(function.__code__)
    ]
    text = repr((found.digest, list(dict.fromkeys(places)), installation()))
    return found._replace(digest=hashlib.sha256(text.encode()).hexdigest())


def _fields_of(state: object) -> dict[str, object]:
    """With those of the game's own state, if this one only wraps that."""
    fields = {name: v for name, v in attributes_of(state).items() if "hash" not in name}
    inner = fields.get("state")
    return fields | {"": _fields_of(inner)} if is_state(inner) and inner is not state else fields
