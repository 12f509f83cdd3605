"""Text above the data is passed over as a title, but only if it cannot be data itself."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from games.formats.cells import TableRow, TextLine
from statespace import Source, note

DATE_OR_TIME = re.compile(r"\d+([-/.])\d+\1\d+|\d+:\d\d(:\d\d)?\b")
VERTICES = re.compile(r"(?i)\s*(vertices|nodes|knopen)\s*[:=]")

Title = TableRow | TextLine


def note_titles(source: Source, titles: Sequence[Title]) -> None:
    if titles:
        first, last = titles[0][0], titles[-1][0]
        which = f"line {first} was" if first == last else f"lines {first} to {last} were"
        note(f"{source.name}: {which} read as a title.")


def pass_over(source: Source, titles: Sequence[Title], vertices: Collection[str]) -> None:
    """Note the titles of a list of edges or neighbours. Refuse one that holds an edge."""
    for title in titles:
        if _may_hold_edge(text_of(title), vertices):
            cause = "this is no row like those below, but may hold an edge"
            raise source.error(f"{cause}; correct it, or start it with #", title[0])
    note_titles(source, titles)


def text_of(title: Title) -> str:
    """Without its dates and times, whose numbers are no data."""
    return DATE_OR_TIME.sub("date", title[1] if isinstance(title[1], str) else " ".join(title[1]))


def _may_hold_edge(text: str, vertices: Collection[str]) -> bool:
    """Whether a vertex stands beside another, or beside what looks like one."""
    words = re.findall(r"\w+", text)
    if VERTICES.match(text) and all(word in vertices for word in words[1:]):
        return False
    return any(
        (u in vertices and v in vertices) or ((u in vertices or v in vertices) and _are_alike(u, v))
        for u, v in pairwise(words)
    )


def _are_alike(one: str, other: str) -> bool:
    """Two numbers, or two letters of the same case."""
    pair = one + other
    is_letters = len(pair) == 2 and pair.isalpha() and (pair.islower() or pair.isupper())
    return is_letters or pair.isdecimal()
