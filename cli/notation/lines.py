"""Read a line of play, as people type it or in any form that we print, in either language."""

import csv
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from cli.loading.catalogue import GameModule
from cli.notation.moves import (
    LETTERS,
    are_several,
    find_move,
    has_letters,
    illegal,
    spelled,
    words_in,
)
from statespace import Move, Source, note
from statespace.core.messages.dutch import DUTCH
from statespace.core.messages.language import CATALOGUES, pattern_of
from statespace.core.position import Position

ROLLS = ["{player} gets {move} by chance", "Chance picks {move}"]
LABELS = {"moves", "line", "route", "solution", "answer", "zetten", "oplossing", "antwoord"}
TABLES_BEGIN = [
    "Value of each move, for {player}:",
    "The least cost by each first move, that move included:",
    "The search, in order:",
]
SENTENCES = [key for key in DUTCH if key.endswith((".", ":", ")")) and key != "Moves: {count}."]
NUMBERED_TITLE = re.compile(
    r"(?i)\b(level|puzzle|board|game|exercise|problem|week|try|attempt|puzzel|opgave|poging) \d+"
)
LETTER, TIMES = r"[^\W\d_]", r"(?:[1-9]\d{0,3})?"
REPEATS = re.compile(f"(?:{LETTER}{TIMES})+|(?:{TIMES}{LETTER})+")  # `L2U` or `2LU`


class Played(NamedTuple):
    """The legal moves from the start. `fault` says what ended them, on line `fault_line`."""

    positions: list[Position]
    moves: list[Move]
    fault: str | None = None
    fault_line: int | None = None


class _Illegal(Exception):
    pass


def read_line(source: Source, start: Position, game: GameModule, language: str = "en") -> Played:
    """Titles are passed over. If no move follows, the last of them was meant as moves."""
    reader, refused, table_end = _Reader(start, game, language), None, None
    for number, text in _rows(source):
        if number == table_end or reader.is_one_of(TABLES_BEGIN, text):
            table_end = number + 1  # our tables hold no line of play, and end at a blank line
            continue
        try:
            reader.read(text)
        except _Illegal as fault:
            refused = Played(reader.positions, reader.moves, str(fault), number)
            if source.name.startswith("--") or not reader.is_title(text):
                return refused
            note(f"{source.name}: line {number} was read as a title.")
    return refused if refused and not reader.moves else Played(reader.positions, reader.moves)


def _rows(source: Source) -> Iterator[tuple[int, str]]:
    """The lines that are not blank; of our JSON or CSV, the moves in its `line`."""
    rows = [(n, text.replace("\xa0", " ").strip()) for n, text in source.lines() if text.strip()]
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        steps = json.loads(source.text)["line"]
        rows = [(rows[0][0], str(s["move"] if isinstance(s, dict) else s)) for s in steps]
    if rows and re.fullmatch("name,.*,line", rows[0][1]):
        table = csv.reader(text + "\n" for _, text in rows[1:])
        cells = (re.sub(r"^'(?=[=+@-])", "", row[-1]) for row in table)  # see `no_formula`
        rows = [(rows[0][0] + 1, text) for cell in cells for text in cell.split("\n")]
    return iter(rows)


class _Reader:
    def __init__(self, start: Position, game: GameModule, language: str) -> None:
        self.positions = [start]
        self.moves: list[Move] = []
        self._words = game.wording(language)
        self._languages = [game.wording(language) for language in CATALOGUES]
        rolls = [words.template(roll) for roll in ROLLS for words in self._languages]
        self._phrases = list(map(pattern_of, rolls + [words.phrase for words in self._languages]))
        self._notations = game.notations

    def read(self, text: str) -> None:
        if self._take(text) or text.startswith(("```", "sep=")) or self._is_remark(text):
            return
        if "#" in text and not (text := self._without_comment(text)):
            return
        if listed := re.fullmatch(r"\[([^][]*)\]", text):  # as Python prints a list
            return self.read(re.sub(r"""(["'])(.*?)\1""", r"\2", listed[1]))
        if re.fullmatch(r'"[^"]*"(?:[,;\t]"[^"]*")*', text):  # cells that a spreadsheet has quoted
            return self.read(text.replace('"', ""))
        head, *notes = re.split(r"\s{2,}|\t", re.sub(r"^\d+[.)]\s+", "", text))
        if self._take_phrase(head, notes):
            return
        label, colon, rest = text.partition(":")
        if colon and (self._is_remark(rest.strip()) or self._is_remark(f"{label}.")):
            return None if self._is_remark(rest.strip()) else self.read(rest.strip())
        is_labelled = colon and label.casefold() in LABELS
        self._take_words((rest if is_labelled else text).split())

    def is_one_of(self, templates: list[str], text: str) -> bool:
        forms = (words.template(english) for english in templates for words in self._languages)
        matches = filter(None, (pattern_of(form).fullmatch(text) for form in forms))
        return any(not re.search(r"\. ", " ".join(match.groups())) for match in matches)

    def is_title(self, text: str) -> bool:
        """Before the first move, with a real word, and with nothing that could be a move."""
        start, words = self.positions[0], re.findall(r"[^\W\d_]{4,}", text.casefold())
        if self.moves or not words or any(phrase.match(text) for phrase in self._phrases):
            return False
        names = {word for move in start.state.moves() for word in words_in(str(move))}
        if names.intersection(words) or LETTERS.keys() >= set(words):
            return False
        rest = [word.strip(".:'\"[]") for word in NUMBERED_TITLE.sub("", text).split()]
        pairs = map(" ".join, pairwise(rest))
        return not any(find_move(start, part) for part in (*rest, *pairs))

    def _without_comment(self, text: str) -> str:
        names = [str(move) for move in self.positions[-1].state.moves()]
        if text.startswith("#") and not any(map(text.startswith, names)):
            return ""
        return text if any("#" in name for name in names) else re.sub(r"\s+#.*", "", text)

    def _is_remark(self, text: str) -> bool:
        """One of our sentences; or the one on the game's notation."""
        if not text.endswith((".", ":", ")")):
            return False
        notation = spelled(self.positions[0], [])[0]
        notations = [f"{words.translate(notation)}." for words in self._languages if notation]
        return text in notations or self.is_one_of(SENTENCES, text)

    def _take(self, text: str) -> bool:
        position = self.positions[-1]
        if not (found := find_move(position, text)) or are_several(position, text):
            return False
        self.moves.append(found[0])
        self.positions.append(position.after(found[0]))
        return True

    def _take_phrase(self, text: str, notes: list[str]) -> bool:
        """A move with its player, who must be the one to move, and perhaps with its points."""
        position, players = self.positions[-1], self._words.players
        if not (position.model.two_players or position.odds):
            return False
        text = " ".join([text, *(n for n in notes if not self._is_note(n))])
        forms = text, re.sub(r" [+-]\d+$", "", text).rstrip(".")  # `A -1` may be a move's name
        found = (phrase.fullmatch(form) for form in forms for phrase in self._phrases)
        readings = [match.groupdict() for match in found if match and match.groupdict().get("move")]
        if not readings:
            return False
        mover, other = players[position.player], players[1 - position.player]
        move = readings[-1]["move"]
        if readings[-1].get("player", "").casefold() == other.casefold():
            cause = "{move} is played by {other}, but it is {player}'s turn."
            raise _Illegal(self._words(cause, move=move, other=other, player=mover))
        if not any(self._take(reading["move"]) for reading in readings):
            raise _Illegal(illegal(position, move, self._words, self._notations))
        return True

    def _is_note(self, text: str) -> bool:
        return bool(re.fullmatch(r"[+-]\d+", text)) or self._is_remark(text)

    def _take_words(self, words: list[str]) -> None:
        """A move may hold spaces, and moves may be run together, as in `1,2,5` or `ULL`."""
        while words:
            position = self.positions[-1]
            longest = max((len(words_in(str(move))) for move in position.state.moves()), default=0)
            counts = range(min(len(words), longest + 2), 0, -1)
            if re.fullmatch(r"\d+\)", words[0]) and words[1:]:  # or `1)` would pass for the move 1
                del words[0]
            elif count := next((n for n in counts if self._take(" ".join(words[:n]))), 0):
                del words[:count]
            elif words[-1].endswith(".") and words[-1].strip("."):  # the full stop of a sentence
                words[-1] = words[-1].rstrip(".")
            elif words[0] in (",", ";") or (_is_ordinal(words[0]) and not _is_ordinal(words[1])):
                del words[0]
            elif (parts := self._parts(words[0])) and parts != words[:1]:
                words[:1] = parts
            else:
                raise _Illegal(illegal(position, words[0], self._words, self._notations))

    def _parts(self, word: str) -> list[str]:
        is_word = word.casefold() in LETTERS or (word.isalpha() and word.istitle())
        if REPEATS.fullmatch(word) and not is_word and has_letters(self.positions[-1]):
            return _spelt_out(word)
        parts = re.findall(r"\([^()]*\)|[^,;()]+", word)
        if not parts or parts == [word]:
            return []
        return parts if find_move(self.positions[-1], parts[0]) or self._parts(parts[0]) else []


def _is_ordinal(word: str) -> bool:
    return re.fullmatch(r"\d+\.", word) is not None


def _spelt_out(word: str) -> list[str]:
    """Each letter, as often as the number after it says; or before it, in a word like `2LU`."""
    if word[0].isdecimal():
        word = re.sub(r"(\d+)(\D)", r"\2\1", word)
    runs = re.findall(r"(\D)(\d*)", word)
    return [letter for letter, times in runs for _ in range(int(times or 1))]
