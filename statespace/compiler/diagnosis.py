"""Explain a failure in compiled rules in terms of the game's own source."""

import linecache
import re
from collections.abc import Iterable
from pathlib import Path
from types import FunctionType

PACKAGE = Path(__file__).parent.parent
PLACE = re.compile(r'File "(.+?)", line (\d+)|\bat (\S.*?\.py) \((\d+)\)')
PREAMBLE = ("Failed in ", "During: ", "File ", "<source", "^")


def why_not_compiled(problem: Exception, functions: Iterable[FunctionType]) -> str:
    """The function and line that Numba rejected, and its reason in one line."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(problem))
    lines = (line.strip() for line in text.splitlines())
    reason = next((line for line in lines if line and not line.startswith(PREAMBLE)), "")
    reason = (reason or type(problem).__name__).rstrip(".:")
    theirs = [f for f in functions if not Path(f.__code__.co_filename).is_relative_to(PACKAGE)]
    places = [(Path(a or c).resolve(), int(b or d)) for a, b, c, d in PLACE.findall(text)]
    for path, line in places:
        for function in theirs:
            code = function.__code__
            spanned = {number for *_, number in code.co_lines()}
            if Path(code.co_filename).resolve() == path and line in spanned:
                return f"{function.__name__} ({path.name}, line {line}): {reason}"
    for path, line in places:  # the rule compiled, but the engine cannot use what it returned
        near = "".join(linecache.getline(str(path), at) for at in range(line, line - 4, -1))
        if hook := re.search(r"(?:hooks\.|pair = state, )(\w+)", near):
            return f"{hook[1]}, which takes or returns the wrong types: {reason}"
    return reason
