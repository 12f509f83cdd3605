"""Check a game's odds, and find the expected values that its other promises are held against."""

from collections.abc import Iterator

from statespace.checking.survey import Survey
from statespace.core.errors import InputError
from statespace.core.odds import odds_of
from statespace.core.results import Fault
from statespace.engines.value_iteration import ValueIteration

DIGITS = 7  # values are compared after rounding to so many
SECONDS = 5.0  # for the values


def odds_faults(survey: Survey) -> Iterator[Fault]:
    for number in survey.links if survey.model.odds else ():
        with survey.guard(number):
            try:
                odds_of(survey.model, survey.states[number])
            except InputError as problem:
                yield survey.fault("odds", str(problem).rstrip("."), number)
                return


def expected_values(survey: Survey) -> dict[int, float]:
    """The value or cost of each state, or nothing unless all were seen."""
    if not survey.complete:
        return {}
    engine, values = ValueIteration(survey.model, survey.budget), dict[int, float]()
    with survey.budget.trial(seconds=SECONDS):
        for number, state in enumerate(survey.states):
            value = engine.prospect(state).lower * (1 if survey.model.two_players else -1)
            values[number] = round(value, DIGITS) + 0.0
    return values
