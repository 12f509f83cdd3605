"""Read moves as people type them."""

import re
from collections.abc import Iterator

from cli.position import Playable
from statespace import InputError, Move

SHOWN = 12  # legal moves in a message


def find_move(state: Playable, text: str) -> Move | None:
    """The legal move that `text` means, or None. Brackets, commas and case may be left out."""
    moves = list(state.moves())
    for form in str.strip, _words:
        wanted = form(text)
        matches = [move for move in moves if wanted and wanted in map(form, _spellings(move))]
        if len(matches) == 1 or (matches and form is str.strip):
            return matches[0]
    return None


def read_moves(state: Playable, text: str) -> Iterator[Move]:
    """The moves in `text`, played from `state`. A move may itself hold spaces."""
    words = text.split()
    while words:
        longest = max((len(_words(str(move))) for move in state.moves()), default=0)
        for count in range(min(len(words), longest + 2), 0, -1):
            if (move := find_move(state, " ".join(words[:count]))) is not None:
                break
        else:
            raise InputError(f"--after: {illegal(state, words[0])}")
        yield move
        state, words = state.apply(move), words[count:]


def illegal(state: Playable, text: str) -> str:
    """A sentence that refuses a move and names the legal ones."""
    moves = [str(move) for move in state.moves()]
    if not moves:
        return f"{text} cannot be played, since there are no moves left."
    more = ", ..." if len(moves) > SHOWN else "."
    return f"{text} is not a legal move; try {', '.join(moves[:SHOWN])}{more}"


def _spellings(move: Move) -> list[str]:
    """A move's text, and any `aliases` that it has."""
    return [str(move), *getattr(move, "aliases", ())]


def _words(text: str) -> list[str]:
    return [word for word in re.split(r"[\s,()]+|(?<=\w)-(?=\w)", text.casefold()) if word]
