"""Split a pack of levels: positions of several lines, set apart by blank lines or titles.

A line that could be part of a position always goes to the game. So in most packs a title must be
marked as one. Sokoban's format is known, so in its packs any other words are titles and notes too.
"""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from more_itertools import first, last

from statespace import Source

COMMENT = re.compile(r"\s*(?:;+\s.*|;[^;]*|::\s.*|::)")
NUMBERED = r"(?:level|puzzle|maze|problem)\s*[#:]?\s*\d{1,4}\W*(?:[-:.('\"–]\s*[^\W\d].*)?"
NUMBERED_TITLE = re.compile(rf"[\s#*=-]*{NUMBERED}", re.IGNORECASE)
KEYS = "title|author|comment|comment-end|collection|copyright|date|description|e-?mail|homepage|url"
KEYED = re.compile(rf"\s*({KEYS})\s*:(.*)", re.IGNORECASE)
HASH_COMMENT = re.compile(r"#+\s[^#]*[^\W\d_]{3}[^#]*")

# Sokoban has walls #, a player @ or +, boxes $ or *, goals . or * or +, and floor: space, - or _.
SOKOBAN_ROW = re.compile(r"[\s_-]*#[\s#@$.*+_|\d-]*")
WORD = re.compile(r"[^\W\d_]{2}")
SETTING = re.compile(r"\s*[a-z_]+[\s:=]+-?\d+\s*")  # such as `fuel 12`, in a variant of the game


class Level(NamedTuple):
    """`title` is empty if the pack gives it none."""

    title: str
    source: Source


def levels_in(pack: Source) -> list[Level]:
    lines = [text.lstrip("\ufeff") for _, text in pack.lines()]  # packs get joined, marks and all
    is_data = _data_lines(lines)
    sources, between = list[Source](), [list[str]()]  # what stands before, between and after them
    for holds_data, run in groupby(range(len(lines)), is_data.__getitem__):
        numbers = list(run)
        texts = [lines[at] for at in numbers]
        if holds_data:
            sources.append(Source("\n".join([*texts, ""]), pack.name, pack.first_line + numbers[0]))
            between.append([])
        else:
            between[-1] = texts
    return list(map(Level, _titles(between), sources))


def _data_lines(lines: list[str]) -> list[bool]:
    could_be_data = _is_sokoban_data if _is_sokoban(lines) else _is_other_data
    is_data, comment_lines = list[bool](), set(_long_comments(lines))
    for at, line in enumerate(lines):
        follows_data = bool(is_data) and is_data[-1]
        is_marked = any(form.fullmatch(line) for form in (COMMENT, NUMBERED_TITLE, KEYED))
        is_marked |= at in comment_lines or bool(HASH_COMMENT.fullmatch(line) and not follows_data)
        is_data.append(not is_marked and could_be_data(lines, at))
    return is_data


def _long_comments(lines: list[str]) -> Iterator[int]:
    """The lines from a bare `Comment:` to its `Comment-End:`."""
    opened = None
    for at, line in enumerate(lines):
        if (key := line.strip().lower()) == "comment:":
            opened = at
        elif opened is not None and key.rstrip(":") in ("comment-end", "comment_end"):
            yield from range(opened, at + 1)
            opened = None


def _is_sokoban(lines: list[str]) -> bool:
    marks = set("".join(filter(SOKOBAN_ROW.fullmatch, lines)))
    return all(marks & set(either) for either in ("@+", "$*", ".*+"))


def _is_sokoban_data(lines: list[str], at: int) -> bool:
    is_setting = SETTING.fullmatch(lines[at]) and any(map(_is_row, lines[max(0, at - 1) : at + 2]))
    return _is_row(lines[at]) or bool(is_setting)


def _is_row(line: str) -> bool:
    """A damaged row counts too, and so does one of a maze that only looks like Sokoban."""
    if re.fullmatch(r"\s*#?\s*\d+\.?\s*", line):  # a level's number
        return False
    cells = line.strip(" \t_-")
    has_only_marks = not WORD.search(cells) and any(mark in cells for mark in "#@$*.")
    return has_only_marks or cells.startswith(("#", ".")) or cells.endswith("#")


def _is_other_data(lines: list[str], at: int) -> bool:
    """Spaces are a row of empty cells if they are as wide as the rows above and below."""
    if lines[at].strip():
        return True
    around = lines[at - 1 : at + 2 : 2] if at else []
    return [len(row) for row in around if row.strip()] == [len(lines[at])] * 2


def _titles(between: list[list[str]]) -> list[str]:
    """For each level, its `Title:`, or else its number, or else the last remark above it."""
    remarks = [last(_remarks(lines), "") for lines in between[:-1]]
    found = zip(_beside(between, _keyed_titles), _beside(between, _numbers), remarks, strict=True)
    return [title or number or remark for title, number, remark in found]


def _beside(between: list[list[str]], find: Callable[[list[str]], list[str]]) -> list[str]:
    """A pack has these below its levels if there is one below the last, and otherwise above."""
    if find(between[-1]):
        return [first(find(lines), "") for lines in between[1:]]
    return [last(find(lines), "") for lines in between[:-1]]


def _keyed_titles(lines: list[str]) -> list[str]:
    keyed = filter(None, map(KEYED.fullmatch, lines))
    return [found[2].strip() for found in keyed if found[1].lower() == "title"]


def _numbers(lines: list[str]) -> list[str]:
    return [text for text in _remarks(lines) if text.isdecimal() or NUMBERED_TITLE.fullmatch(text)]


def _remarks(lines: list[str]) -> list[str]:
    texts = (line.strip(" \t;:#*=-") for line in lines if not KEYED.fullmatch(line))
    return [text for text in texts if any(map(str.isalnum, text))]
