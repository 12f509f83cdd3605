"""Python's library, for arguments that have too many cases for Python itself to be asked.

Importing a module here registers its handlers.
"""

from statespace.compiler.flat.library import (  # noqa: F401
    constructors,
    instances,
    loops,
    methods,
    numbers,
    searching,
    sorting,
    strings,
    writing,
)
from statespace.compiler.flat.library.generators import STAND_INS
from statespace.compiler.flat.library.registry import HANDLERS

__all__ = ["HANDLERS", "STAND_INS"]
