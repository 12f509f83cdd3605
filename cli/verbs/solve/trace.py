"""`--trace`: the steps of a search, as a table to compare with one made by hand."""

from collections.abc import Sequence
from math import isinf

from cli.printing.output import table
from cli.verbs.solve.answer import CaseAnswer
from statespace.core.messages.wording import Wording
from statespace.core.position import Playable
from statespace.core.trace import Visit

StepFields = dict[str, object]


def with_trace(
    answer: CaseAnswer,
    visits: Sequence[Visit[Playable]] | None,
    words: Wording,
    *,
    two_players: bool,
) -> CaseAnswer:
    if visits is None:
        return answer
    steps = list(map(_in_game if two_players else _in_puzzle, visits))
    keys = {"trace": [{name: _finite(value) for name, value in step.items()} for step in steps]}
    text = ["", words("The search, in order:"), _table(steps, words)] if steps else []
    return answer._replace(keys=answer.keys | keys, text=answer.text + text)


def _table(steps: list[StepFields], words: Wording) -> str:
    heads = [name for name in steps[0] if any(step[name] not in (None, []) for step in steps)]
    rows = [[at, *(_cell(step[name]) for name in heads)] for at, step in enumerate(steps, 1)]
    align = "".join("<" if name in ("state", "waiting", "cut") else ">" for name in ["", *heads])
    return table(rows, ["", *map(words.template, heads)], align)


def _finite(value: object) -> object:
    """JSON has no infinity."""
    return None if isinstance(value, float) and isinf(value) else value


def _in_game(visit: Visit[Playable]) -> StepFields:
    return {
        "depth": visit.depth,
        "state": str(visit.state),
        "alpha": visit.alpha,
        "beta": visit.beta,
        "value": visit.value,
        "cut": list(map(str, visit.cut)),
    }


def _in_puzzle(visit: Visit[Playable]) -> StepFields:
    return {
        "state": str(visit.state),
        "g": visit.g,
        "h": visit.h,
        "f": (visit.g or 0) + (visit.h or 0),
        "frontier": visit.frontier,
        "waiting": list(map(str, visit.waiting)),
    }


def _cell(value: object) -> str:
    """A table shows the first three of a list; JSON has more."""
    if isinstance(value, list):
        return "; ".join(map(_cell, value[:3])) + "; ..." * (len(value) > 3)
    if isinstance(value, float):
        return f"{value:.12g}"
    return "" if value is None else str(value).replace("\n", "/")
