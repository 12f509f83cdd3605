"""Read a line of play, as people type it or in any form that we print, in either language."""

import csv
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from cli.loading.catalogue import GameModule
from cli.notation.moves import are_several, find_move, has_letters, illegal, spelled, words_in
from cli.notation.position import Position
from cli.printing.dutch import DUTCH
from cli.printing.wording import TABLES, Wording, pattern_of
from statespace import Move, Source, note

ROLLS = ["{player} gets {move} by chance", "Chance picks {move}"]
LABELS = {"moves", "line", "route", "solution", "answer", "zetten", "oplossing", "antwoord"}
TABLES_BEGIN = ["Value of each move, for {player}:", "The search, in order:"]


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
    reader, refused = _Reader(start, game, language), None
    for number, text in _rows(source):
        if reader.is_one_of(TABLES_BEGIN, text):
            break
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
    with suppress(ValueError, LookupError, TypeError):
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
        self._words = Wording(game, language)
        self._languages = [Wording(game, language) for language in TABLES]
        rolls = [words.template(roll) for roll in ROLLS for words in self._languages]
        self._phrases = list(map(pattern_of, rolls + [words.phrase for words in self._languages]))
        self._sentences = [text for text in DUTCH if text.endswith((".", ":", ")"))]

    def read(self, text: str) -> None:
        if self._take(text) or text.startswith(("#", "```", "sep=")) or self._is_remark(text):
            return
        if "#" in text and not any("#" in str(move) for move in self.positions[-1].state.moves()):
            text = re.sub(r"\s+#.*", "", text)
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
        return any(pattern_of(form).fullmatch(text) for form in forms)

    def is_title(self, text: str) -> bool:
        """Before the first move, with a real word, and with none that a move's name has."""
        names = {word for move in self.positions[0].state.moves() for word in words_in(str(move))}
        words = re.findall(r"[^\W\d_]{4,}", text.casefold())
        is_phrase = any(phrase.match(text) for phrase in self._phrases)
        return bool(words and not (self.moves or is_phrase or names.intersection(words)))

    def _is_remark(self, text: str) -> bool:
        """One of our sentences; or the one on the game's notation."""
        if not text.endswith((".", ":", ")")):
            return False
        notation = spelled(self.positions[0], [])[0]
        notations = [f"{words.translate(notation)}." for words in self._languages if notation]
        return text in notations or self.is_one_of(self._sentences, text)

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
            raise _Illegal(illegal(position, move, self._words))
        return True

    def _is_note(self, text: str) -> bool:
        return bool(re.fullmatch(r"[+-]\d+", text)) or self._is_remark(text)

    def _take_words(self, words: list[str]) -> None:
        """A move may hold spaces, and moves may be run together, as in `1,2,5` or `ULL`."""
        while words:
            position = self.positions[-1]
            longest = max((len(words_in(str(move))) for move in position.state.moves()), default=0)
            counts = range(min(len(words), longest + 2), 0, -1)
            if count := next((n for n in counts if self._take(" ".join(words[:n]))), 0):
                del words[:count]
            elif re.fullmatch(r"\d+\.|[,;]", words[0]):
                del words[0]
            elif len(parts := self._parts(words[0])) > 1:
                words[:1] = parts
            else:
                raise _Illegal(illegal(position, words[0], self._words))

    def _parts(self, word: str) -> list[str]:
        if word.isalpha() and not word.istitle() and has_letters(self.positions[-1]):
            return list(word)
        parts = re.findall(r"\([^()]*\)|[^,;()]+", word)
        return parts if parts and find_move(self.positions[-1], parts[0]) else []
