"""Tell which legal move a person means."""

import re
from collections.abc import Iterable
from itertools import compress, repeat
from unicodedata import normalize

from statespace import Move
from statespace.core.messages.wording import Wording
from statespace.core.position import Position

SHOWN = 12  # legal moves in a message
LETTERS = {  # where moves are written as letters, the words that they stand for
    **{word: word[0] for word in ["up", "down", "left", "right", "north", "east", "south", "west"]},
    **{"omhoog": "u", "omlaag": "d", "links": "l", "rechts": "r"},
    **{"↑": "u", "↓": "d", "←": "l", "→": "r"},
}
DIRECTIONS = re.compile(r"(?:[UDLR]|up|down|left|right)(?:[UDLR\d ,]*)", re.IGNORECASE)


def find_move(position: Position, text: str) -> list[Move]:
    """The move that `text` means, if any. Brackets, commas and case may be left out."""
    if same := _named(position, text):
        return same[:1]
    moves, wanted = _possible(position), words_in(text)
    if len(wanted) == 1 and wanted[0] in LETTERS and has_letters(position):
        wanted = [LETTERS[wanted[0]]]
    alike = [m for m in moves if wanted and wanted in map(words_in, _spellings(position, m))]
    return alike if len(alike) == 1 else []


def are_several(position: Position, text: str) -> bool:
    """Whether `text` is moves by their exact names, as `1 2` may be although `1-2` is a move."""
    if _named(position, text) or len(words := text.split()) < 2:
        return False
    for word in words:
        if not (found := _named(position, word)):
            return False
        position = position.after(found[0])
    return True


def illegal(position: Position, text: str, words: Wording, notations: list[str]) -> str:
    """A sentence that refuses a move and names the legal ones. `notations` are the game's."""
    if not (moves := [str(move) for move in _possible(position)]):
        return words("{move} cannot be played, since there are no moves left.", move=text)
    some = ", ".join(moves[:SHOWN]) + ", .." * (len(moves) > SHOWN)
    refusal = words("{move} is not a legal move; try {moves}.", move=text, moves=some)
    if DIRECTIONS.fullmatch(text) and notations and not spelled(position, [])[0]:
        choices = "|".join(notations)
        return f"{refusal} " + words("U, D, L and R need --notation {choices}.", choices=choices)
    return refusal


def spelled(position: Position, moves: Iterable[Move]) -> tuple[str | None, list[str]]:
    """A route in the game's notation, with a sentence on that if it is not the moves' names."""
    spell, route = position.phase.spell, list(moves)
    return (spell and spell(position.state, route)) or (None, list(map(str, route)))


def has_letters(position: Position) -> bool:
    """Whether each legal move is written as one letter, so that moves can be run together."""
    names = [" ".join(spelled(position, [move])[1]) for move in _possible(position)]
    return bool(names) and all(len(name) == 1 and name.isalpha() for name in names)


def separator(moves: list[str]) -> str:
    return "\n" if any(" " in move for move in moves) else " "


def words_in(text: str) -> list[str]:
    plain = normalize("NFC", text).casefold()
    return [word for word in re.split(r"[\s,;()]+|(?<=\w)-(?=\w)", plain) if word]


def _possible(position: Position) -> list[Move]:
    return list(compress(position.state.moves(), position.odds or repeat(1)))


def _named(position: Position, text: str) -> list[Move]:
    return [move for move in _possible(position) if str(move).strip() == text.strip() != ""]


def _spellings(position: Position, move: Move) -> list[str]:
    return [str(move), *getattr(move, "aliases", ()), " ".join(spelled(position, [move])[1])]
