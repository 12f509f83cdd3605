"""Print states as they come, so that a long listing needs no memory, and sum them up at the end."""

import json
import sys
from math import inf
from pathlib import Path

from cli.printing.output import Form, effort_of, say, say_csv
from cli.printing.terminal import bar, printable, remark
from statespace import Enumeration, Tablebase
from statespace.core.messages.findings import sentence_on_matches
from statespace.core.messages.summaries import histogram_rows, sentence_on_layers, title_of_farthest
from statespace.core.messages.wording import Wording

OPENING = '{"listing": ['
BAR = 40  # characters, for the largest layer
MOST_ROWS = 200  # past this, each row of the histogram sums several layers
ENTRY_KEYS = "value", "distance"

TableEntry = dict[str, float | None]


class Listing:
    """As text. `census` is the number of states, reachable or not, and a noun for them.

    With a `table`, each state is shown with its value and its distance to the end.
    """

    def __init__(
        self, words: Wording, census: tuple[int, str] | None, counting: bool, workdir: Path | None
    ) -> None:
        self._words, self._census, self._counting, self._workdir = words, census, counting, workdir
        self._count, self._depth, self._has_begun = 0, -1, False
        self.table: Tablebase | None = None
        self.are_dead_ends = False

    def add(self, depth: int, state: object) -> None:
        if depth > self._depth:
            if self._workdir and not self._has_begun:
                from statespace.layers.manifest import saved_layers

                self._count = sum(saved_layers(self._workdir)[:depth])
            bar.enabled = False  # it would be drawn among the states
            bar.close()
            self._begin_layer(depth)
        self._print(depth, str(state), self._entry(state))
        self._count, self._depth, self._has_begun = self._count + 1, depth, True
        if self._workdir:  # a run that resumes will not list it again
            sys.stdout.flush()

    def finish(self, result: Enumeration) -> None:
        words = self._words
        parts = [[self._sentence(result)]]
        if result.matches is None:  # after a list of matches, these would only distract
            parts += _farthest(words, result), _histogram(words, result)
        say("\n" * self._has_begun + "\n\n".join(map("\n".join, filter(None, parts))))

    def _begin_layer(self, depth: int) -> None:
        print(self._words("Depth {depth}", depth=depth))

    def _print(self, depth: int, text: str, entry: TableEntry) -> None:
        if entry:
            words, gap = self._words, "\n" if "\n" in text else "  "
            facts = [f"{words(key)} {words.number(n)}" for key, n in entry.items() if n is not None]
            text += gap + (", ".join(facts) or words("dead end"))
        sys.stdout.write(
            f"{self._count:6}  " + printable(text).replace("\n", "\n" + " " * 8) + "\n"
        )

    def _entry(self, state: object) -> TableEntry:
        """A dead end has no value, and neither it nor a draw has a distance."""
        if not (self.table and (fate := self.table.look_up(state))):
            return {}
        distance = fate.distance if self.table.is_decided(fate) else None
        return dict(
            zip(ENTRY_KEYS, (None if fate.value == inf else fate.value, distance), strict=True)
        )

    def _sentence(self, result: Enumeration) -> str:
        sentence = sentence_on_layers(self._words, result, self._census)
        if result.matches is None or not result.layers:
            return sentence
        return f"{sentence} {sentence_on_matches(self._words, result, self.are_dead_ends)}"


class CsvListing(Listing):
    """A row for each state or, when only counting, for each layer."""

    def finish(self, result: Enumeration) -> None:
        bar.close()
        if self._counting:
            for row in ("depth", "states"), *enumerate(result.layers):
                say_csv(row)
        else:
            self._begin_layer(0)
        remark(self._sentence(result))

    def _begin_layer(self, depth: int) -> None:
        if not self._has_begun:
            say_csv(["number", "depth", "state", *(ENTRY_KEYS if self.table else ())])

    def _print(self, depth: int, text: str, entry: TableEntry) -> None:
        say_csv([self._count, depth, text, *entry.values()])


class JsonListing(Listing):
    """One object, whose first key is the listing."""

    def finish(self, result: Enumeration) -> None:
        answer = {
            "states": result.states,
            "matches": result.matches,
            "layers": result.layers,
            "complete": result.complete,
            "radius": len(result.layers) - 1 if result.complete else None,
            "farthest": list(map(str, result.farthest)) if result.complete else None,
            "total": self._census and self._census[0],
            "resumed_from": result.resumed_from,
        }
        text = json.dumps(answer | effort_of(result))
        opening = "" if self._has_begun else OPENING
        say(text if self._counting else f"{opening}], {text[1:]}")

    def _begin_layer(self, depth: int) -> None:
        pass

    def _print(self, depth: int, text: str, entry: TableEntry) -> None:
        row = json.dumps({"number": self._count, "depth": depth, "state": text, **entry})
        sys.stdout.write((", " if self._has_begun else OPENING) + row)


LISTINGS: dict[Form, type[Listing]] = {"text": Listing, "csv": CsvListing, "json": JsonListing}


def _farthest(words: Wording, result: Enumeration) -> list[str]:
    if not result.farthest:
        return []
    texts = ["  " + str(state).replace("\n", "\n  ") for state in result.farthest]
    gap = "\n\n" if any("\n" in text for text in texts) else "\n"
    return [title_of_farthest(words, result), gap.join(texts)]


def _histogram(words: Wording, result: Enumeration) -> list[str]:
    if not (sizes := histogram_rows(result.layers, MOST_ROWS)):
        return []
    most, rows = max(sizes.values()), [(words("depth"), words("states"), "")]
    rows += [(at, words.number(n), "#" * round(BAR * n / most)) for at, n in sizes.items()]
    left, right = (max(len(row[column]) for row in rows) for column in (0, 1))
    # `table` would import tabulate, which slows a small job.
    return [f"{depths:>{left}}  {size:>{right}}  {bar}".rstrip() for depths, size, bar in rows]
