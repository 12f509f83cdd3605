"""`--batch`: many positions, one a line. A bad line is reported, and the rest are answered."""

import json as json_module
from collections import defaultdict
from collections.abc import Callable, Iterator

from cli.job import Job
from cli.output import say
from cli.position import Playable, Position
from cli.terminal import BAD_INPUT, INTERRUPTED, remark, status_of
from statespace import Budget, InputError, Route, Solution, Source, listening

Search = Callable[[Position, Budget], Solution | Route[Playable]]
Report = Callable[[Position, Solution | Route[Playable], dict[str, int]], None]

MOST_ALIKE = 3  # notes that differ only in their numbers; a batch would give one for every line


def answer_batch(job: Job, batch: Source, search: Search, report: Report, json: bool) -> int:
    """Search and report each line in turn, and return the worst exit status."""
    parameter = _file_parameter(job)
    statuses: set[int] = set()
    notes: defaultdict[str, set[str]] = defaultdict(set)

    def note_a_few(text: str) -> None:
        alike = notes["".join(filter(str.isalpha, text))]
        if text not in alike and len(alike) < MOST_ALIKE:
            alike.add(text)
            remark(text)

    for line in _lines(batch):
        place = {"input_line": line.first_line}
        try:
            with listening(note_a_few):
                position = job.position(**{parameter: line})
                result = search(position, job.budget)
        except InputError as problem:
            located = str(problem).startswith(f"{line.name}, line")
            error = problem if located else line.error(_cause(problem, line), line.first_line)
            remark(f"Error: {error}")
            if json:
                say(json_module.dumps(place | {"error": str(error)}))
            statuses.add(BAD_INPUT)
            continue
        report(position, result, place)
        statuses.add(status_of(result.stopped))
        if INTERRUPTED in statuses:
            break
    if not statuses:
        raise batch.error("the file is empty")
    return max(statuses)


def _file_parameter(job: Job) -> str:
    if not (name := job.game.file_parameter):
        raise InputError(f"{job.game.name} reads no files, so it cannot take --batch.")
    if name in job.game_options:
        raise InputError("give either a file or --batch, not both.")
    return name


def _lines(batch: Source) -> Iterator[Source]:
    for number, text in batch.lines():
        if text.strip(" \t,;") and not text.lstrip().startswith("#"):
            yield Source(text, batch.name, number)


def _cause(problem: InputError, line: Source) -> str:
    return str(problem).removeprefix(f"{line.name}: ").removesuffix(".")
