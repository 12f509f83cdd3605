"""A way round each thing that does not compile."""

import re

WRITE_OUT = "write it out with ints, strings, tuples, lists, sets and dicts"

# The first pattern that a reason has decides.
WAYS_ROUND = {
    r"differs from Python": "check that the rules are pure; if they are, please report this",
    r"\d+ words|outgrowing|nested this": "use a smaller board, and let the rules read no history",
    r"in two places": "build each row by itself, as in [[0] * 3 for _ in range(3)]",
    r"something global": "build a new state, and keep results with functools.cache",
    r"order of a set|set whose order|loop over a set": "loop over sorted(...) instead",
    r"equal states may differ": "compare that field in __eq__, or work it out in __init__",
    r"differ in class|1 and True": "keep to one of these classes",
    r"`is` ": "compare with ==",
    r"array|NumPy": "use arrays of ints or floats, each of one shape and dtype",
    r"which here raises": "test for that case first, or write the call out",
    r"hash": "compare the values themselves",
    r"generator|iterator": "make a list of it first",
    r"changes during a loop|view of it": "loop over a copy",
    r"int too large|more than a word": "keep numbers below 2**254",
    r"whole numbers": "scale them to ints below 2**30",
    r"does not seem to end|too long to unroll": "give the loop a limit",
    r"recursi": "use a loop, or a function at the top of the module",
    r"with statement|print|open\(|[Rr]andom": "take it out of the rules",
    r"too (much|large|many)|memory|this long": "use a smaller board, or tables made in advance",
    r"format|text of": "use an f-string of numbers and strings",
}


def with_advice(reason: str) -> str:
    """A reason for not compiling, and what to do about it, unless it says so already.

    >>> with_advice("a call of det")
    'a call of det; write it out with ints, strings, tuples, lists, sets and dicts'
    """
    if "; " in reason or "statespace" in reason:
        return reason
    ways = (way for pattern, way in WAYS_ROUND.items() if re.search(pattern, reason))
    return f"{reason}; {next(ways, WRITE_OUT)}"
