"""Many positions in one command: `--batch`, `--levels`, several files, a family, and ranges."""

import re
from collections.abc import Iterator
from types import MappingProxyType
from typing import NamedTuple

from attrs import evolve

from cli.loading.game_variables import variables_of
from cli.parsing.options import Given, spelling
from cli.parsing.ranges import combinations
from cli.printing.output import line_label
from cli.running.job import Job
from cli.verbs.solve.levels import levels_in
from statespace import InputError, Source, listening, note
from statespace.core.messages.language import Translator

# A `#` before words, or a ruled line. Anything else may be a position whose first cell is a wall.
COMMENT = re.compile(r"\s*#+(?:\s.*[^\W\d_]{2}.*|[^#]*[^\W\d_]{3}[^#]*|[-=#\s]*)")


class Case(NamedTuple):
    """A position by its name, with the options that it gives the game.

    `line` is its part of a batch or a pack, and `ranged` holds the options that a range filled in.
    """

    name: str
    options: Given
    line: Source | None = None
    ranged: Given = MappingProxyType({})
    is_named: bool = True  # or else it goes by the number of its line

    @property
    def keys(self) -> dict[str, object]:
        keys: dict[str, object] = {"name": self.name} if self.is_named else {}
        keys |= {"input_line": self.line.first_line} if self.line else {}
        return keys | ({"options": self.ranged} if self.ranged else {})

    def title(self, words: Translator) -> str:
        if self.is_named or not self.line:
            return self.name
        return _with_numbers(line_label(words, self.line.first_line), self.ranged)

    def located(self, problem: InputError) -> str:
        """The message of a problem, saying where it is."""
        message, line = str(problem), self.line
        if line and self.ranged:
            cause, *code = message.split("\n")
            cause = f"{cause.removesuffix('.')}, with {_with_numbers('', self.ranged)}."
            message = "\n".join([cause, *code])
        if message.startswith(f"{line.name}, line" if line else self.name):
            return message
        if not line:
            return f"{self.name}: {message}"
        cause, *code = message.removeprefix(f"{line.name}: ").split("\n")
        return "\n".join([str(line.error(cause.removesuffix("."), line.first_line)), *code])


def cases_of(job: Job, batch: Source | None, levels: Source | None) -> list[Case]:
    """Each position, with each combination of the ranges."""
    filled_in = combinations(job.game_options)
    job = evolve(job, game_options={**job.game_options, **filled_in[0]})
    cases = _from_files(job, batch, levels)
    cases = cases or [Case(name, options) for name, options in job.game.family(job.game_options)]
    if not cases:
        typed = [value for value in job.game_options.values() if isinstance(value, str)]
        cases = [Case(typed[0] if typed else "" if filled_in[0] else job.game.name, {})]
    return [
        case._replace(
            name=_with_numbers(case.name, ranged), options={**ranged, **case.options}, ranged=ranged
        )
        for case in cases
        for ranged in filled_in
    ]


def _with_numbers(name: str, ranged: Given) -> str:
    numbers = (
        f"{option.strip('_').replace('_', '-')} {spelling(n)}" for option, n in ranged.items()
    )
    return ", ".join(filter(None, [name, *numbers]))


def _from_files(job: Job, batch: Source | None, levels: Source | None) -> list[Case]:
    parameter = job.game.file_parameter or ""
    given = job.game_options.get(parameter)
    files = list(map(str, given)) if isinstance(given, list) else []
    if not (source := batch or levels):
        return [Case(file, {parameter: file}) for file in files]
    flag = "--batch" if batch else "--levels"
    if not parameter:
        raise InputError(f"{job.game.name} reads no files, so it cannot take {flag}.")
    if files or (batch and levels):
        raise InputError(f"give either {'a file' if files else '--levels'} or {flag}, not both.")
    cases = [
        Case(name, {parameter: part}, part, is_named=not batch)
        for name, part in (_batch(job, source) if batch else _pack(source))
    ]
    if not cases:
        raise source.error("the file is empty" if batch else "the file holds no level")
    return cases


def _pack(pack: Source) -> Iterator[tuple[str, Source]]:
    for number, (title, level) in enumerate(levels_in(pack), 1):
        yield f"Level {title or number}" if title.isdecimal() or not title else title, level


def _batch(job: Job, batch: Source) -> Iterator[tuple[str, Source]]:
    for number, text in batch.lines():
        if text.strip(" \t,;") and not COMMENT.fullmatch(text):
            line = Source(text, batch.name, number)
            if not text.lstrip().startswith("#") or _is_position(job, line):
                yield text.strip(), line
            else:
                note(f"{batch.name}: line {number} is no position, and was read as a comment.")


def _is_position(job: Job, line: Source) -> bool:
    variables_of(job.game).restore()
    try:
        with listening(lambda _: None):
            job.position(**{job.game.file_parameter or "": line})
    except Exception:  # a game may refuse it in any way
        return False
    return True
