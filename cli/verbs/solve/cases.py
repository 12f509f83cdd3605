"""Many positions in one command: the lines of `--batch`, several files, or a family."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cli.parsing.options import Given
from cli.running.job import Job
from statespace import InputError, Source, listening, note

# A `#` before words, or a ruled line. Anything else may be a position whose first cell is a wall.
COMMENT = re.compile(r"\s*#+(?:\s.*[^\W\d_]{2}.*|[^#]*[^\W\d_]{3}[^#]*|[-=#\s]*)")


class Case(NamedTuple):
    """A position by its name, with the options that it gives the game, and its line in a batch."""

    name: str
    options: Given
    line: Source | None = None

    @property
    def keys(self) -> dict[str, object]:
        return {"input_line": self.line.first_line} if self.line else {"name": self.name}

    def located(self, problem: InputError) -> str:
        """The message of a problem, saying where it is."""
        message, line = str(problem), self.line
        if message.startswith(f"{line.name}, line" if line else self.name):
            return message
        if not line:
            return f"{self.name}: {message}"
        return str(
            line.error(message.removeprefix(f"{line.name}: ").removesuffix("."), line.first_line)
        )


def cases_of(job: Job, batch: Source | None) -> list[Case]:
    parameter = job.game.file_parameter or ""
    given = job.game_options.get(parameter)
    files = list(map(str, given)) if isinstance(given, list) else []
    if batch is not None:
        if not parameter:
            raise InputError(f"{job.game.name} reads no files, so it cannot take --batch.")
        if files:
            raise InputError("give either a file or --batch, not both.")
        if not (lines := list(_lines(job, batch))):
            raise batch.error("the file is empty")
        return [Case(line.text.strip(), {parameter: line}, line) for line in lines]
    if files:
        return [Case(file, {parameter: file}) for file in files]
    if family := job.game.family(job.game_options):
        return [Case(name, options) for name, options in family]
    typed = [value for value in job.game_options.values() if isinstance(value, str)]
    return [Case(typed[0] if typed else job.game.name, {})]


def _lines(job: Job, batch: Source) -> Iterator[Source]:
    for number, text in batch.lines():
        if text.strip(" \t,;") and not COMMENT.fullmatch(text):
            line = Source(text, batch.name, number)
            if not text.lstrip().startswith("#") or _is_position(job, line):
                yield line
            else:
                note(f"{batch.name}: line {number} is no position, and was read as a comment.")


def _is_position(job: Job, line: Source) -> bool:
    try:
        with listening(lambda _: None):
            job.position(**{job.game.file_parameter or "": line})
    except Exception:  # a game may refuse it in any way
        return False
    return True
