"""All that the compiled code of a class depends on, but for the processor. Needs no compiler."""

import hashlib
from types import FunctionType
from typing import Any

from statespace.compiler.code_cache import installation
from statespace.core.abilities import COMPILED
from statespace.core.bytecode import codes
from statespace.core.fingerprint import Reached, reached
from statespace.core.introspection import attributes_of
from statespace.core.model import Model


def rules_identity(model: Model[Any], *context: object) -> Reached | None:
    """None if it cannot be told. It also depends on all of `context`."""
    # A layout holds the start's constant fields, so even those count that no rule reads.
    own = {name: v for name, v in attributes_of(model.start).items() if "hash" not in name}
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
