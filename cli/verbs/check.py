"""`ss check`: look for faults in a game's rules."""

from collections.abc import Iterator
from textwrap import indent
from typing import Annotated

import statespace
from cli.parsing.flags import Json, Lang
from cli.parsing.options import Flag
from cli.printing.boards import boards_text, positions_along
from cli.printing.output import counted, say, say_json
from cli.printing.terminal import FAULT_FOUND, status_of
from cli.running.job import Job
from statespace import InputError
from statespace.core.messages.findings import SEEMS_SYMMETRIC, verdict_on_invariant
from statespace.core.messages.summaries import count_of_states
from statespace.core.messages.wording import Wording
from statespace.core.position import Position
from statespace.core.results import Compilation, Derivation, Fault, Report
from statespace.solvers.conditions.condition import condition_named

COMPILATION_KEYS = "words", "states_per_second", "speedup", "obstacle"


def hidden_options(*_: object) -> list[str]:
    return ["engine"]


def run(
    job: Job,
    invariant: Annotated[
        str | None, "Check that this method is true of every reachable state.", Flag("METHOD")
    ] = None,
    max_states: Annotated[
        int | None,
        "Look at about this many. Default: 10,000, or all for an invariant.",
        Flag(least=1),
    ] = None,
    no_compile: Annotated[bool, "Do not compile and time the class."] = False,
    ir: Annotated[bool, "Show the compiled rules, in the compiler's IR."] = False,
    lang: Lang = "en",
    json: Json = False,
) -> int:
    job.refuse_engine("check")
    if ir and (json or no_compile or invariant is not None):
        raise InputError("`ir` does not go with `json`, `no_compile` or `invariant`.")
    start, words = job.position(), job.game.wording(lang)
    report = statespace.check(
        start.state,
        budget=job.budget,
        max_states=max_states,
        compile=not no_compile,
        invariant=None if invariant is None else condition_named(invariant, start.state),
        engine="breadth-first" if no_compile and invariant is not None else "auto",
    )
    if json:
        say_json(_keys(report, invariant is not None), report)
    else:
        text = _verdict(start, report, invariant is not None, words)
        text += [words("Not checked: {what}.", what=words.translate(p)) for p in report.unchecked]
        text += job.game.assumption(report.assumes, lang)
        say("\n".join([*text, *_remarks(report, ir, words)]))
    return FAULT_FOUND if report.faults else status_of(report.stopped)


def _keys(report: Report, of_invariant: bool) -> dict[str, object]:
    compilation, route = report.compilation, report.counterexample
    keys: dict[str, object] = {
        "faults": [
            {"kind": kind, "message": message, "moves": list(map(str, moves))}
            for kind, message, moves in report.faults
        ],
        "states": report.states,
        "complete": report.complete,
        "unchecked": report.unchecked,
        "canonical": report.canonical,
        "compilation": compilation and {key: getattr(compilation, key) for key in COMPILATION_KEYS},
    }
    if of_invariant:
        keys["boards"] = route and list(map(str, route.states or ()))
    return keys


def _remarks(report: Report, with_ir: bool, words: Wording) -> Iterator[str]:
    """What was found out about the class, besides its faults."""
    if report.compilation:
        yield _compilation_text(report.compilation)
        if with_ir and report.compilation.ir:
            yield f"\n{report.compilation.ir}"
    if report.derivation:
        yield _derivation_text(report.derivation)
    if report.canonical:
        yield f"\n{words(SEEMS_SYMMETRIC)}\n\n{indent(report.canonical, '    ')}"


def _verdict(start: Position, report: Report, of_invariant: bool, words: Wording) -> list[str]:
    if count := len(report.faults):
        title = words("1 fault:") if count == 1 else words("{count} faults:", count=count)
        text = [title, *(_fault_text(fault, words) for fault in report.faults)]
        if route := report.counterexample:
            moves = route.moves or ()
            text += ["", *boards_text(positions_along(start, moves), [*map(str, moves)], words)]
        return text
    if of_invariant:
        return [verdict_on_invariant(words, report)]
    states = count_of_states(words, report.states)
    if report.complete:
        return [words("No faults in all {states}.", states=states)]
    return [words("No faults in {states}, which is not all of them.", states=states)]


def _fault_text(fault: Fault, words: Wording) -> str:
    fields = {"moves": " ".join(map(str, fault.moves)), "fault": words.translate(fault.message)}
    return words('After "{moves}": {fault}.' if fault.moves else "At the start: {fault}.", **fields)


def _compilation_text(compilation: Compilation) -> str:
    words, rate, speedup, obstacle, _ = compilation
    if not (words and rate and speedup):
        return f"The class does not compile, in {obstacle}. Searches stay in Python."
    return (
        f"The class compiles, to {counted(words, 'word')} a state. On one core it expands "
        f"{float(f'{rate:.2g}'):,.0f} states a second, {speedup:.0f} times as fast as Python."
    )


def _derivation_text(derivation: Derivation) -> str:
    operators, tokens, goals, reversible, indices, assumes, obstacle = derivation
    if operators is None or tokens is None:
        return f"No estimate can be derived, in {obstacle}."
    source = "as goals() lists them" if assumes else "read off solved()"
    facts = [
        f"{counted(operators, 'operator')} on {counted(tokens, 'token')}",
        f"{'many goals' if goals is None else counted(goals, 'goal')}, {source}",
        "a move back for every move" if reversible else "the ways back",
        *([f"a dense index below {indices:,}"] if indices else []),
    ]
    return f"Derived from the rules: {'; '.join(facts)}. Searches build their own estimate."
