"""What was found out besides a route or a count, in sentences for the command and for notebooks."""

from typing import Any

from statespace.core.messages.summaries import count_of_states
from statespace.core.messages.wording import Wording
from statespace.core.results import Enumeration, Report, Route

SEEMS_SYMMETRIC = (
    "The board seems to be symmetric. If you know that it is, paste this into the class:"
)


def sentences_on_route(words: Wording, route: Route[Any]) -> list[str]:
    """Those that follow the verdict."""
    sentences = []
    if route.searched:
        states = count_of_states(words, route.searched)
        sentences.append(words("The search went through {states}.", states=states))
    if route.routes:
        count = words.number(route.routes)
        sentences.append(words("Routes that are as good, this one included: {count}.", count=count))
    if route.unique:
        sentences.append(
            words("The solution is unique, apart from the order of independent moves.")
        )
    elif route.solutions:
        text = (
            "There are {count} solutions that differ in more than the order of independent moves."
        )
        sentences.append(words(text, count=words.number(route.solutions)))
    elif route.solvable and route.unique is False:
        sentences.append(words("The solution is not unique."))
    return sentences


def sentence_on_matches(words: Wording, result: Enumeration, are_dead_ends: bool = False) -> str:
    fields = {"count": words.number(result.matches or 0)}
    if are_dead_ends:
        return words("Dead ends among them: {count}.", **fields)
    return words("Matches among them: {count}.", **fields)


def verdict_on_invariant(words: Wording, report: Report) -> str:
    """For a report without faults."""
    states = count_of_states(words, report.states)
    if report.complete:
        return words("The invariant holds in all {states}.", states=states)
    return words("The invariant holds in {states}, which is not all of them.", states=states)
