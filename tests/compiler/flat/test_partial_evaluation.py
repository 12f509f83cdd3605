"""The flat form gives Python's very result, or fails, on the general form's own test programs."""

import ast
import copy
from random import Random

import pytest
from compiler.flat.symbolic import FAILED, flat_results
from compiler.lowering import statements
from compiler.lowering.harness import described
from compiler.lowering.test_subset import PROGRAMS, functions_of

from statespace.compiler.lowering.parts import Choice, Mask, Record, Row, Span

NUMBER, LETTER = Span(-4, 4), Choice(tuple("aB. 1b"))
PAIR = Record(tuple, (Span(0, 2), Span(0, 2)))


@pytest.fixture(autouse=True)
def give_up_soon(monkeypatch):
    monkeypatch.setattr("statespace.compiler.flat.context.MOST_STEPS", 10_000)


def layout(shortest):
    """For `a, b, t, u, s, w, f, g`. Sequences have a fixed length, unless `shortest` is 0."""

    def row(cls, item, longest):
        return Row(cls, item, longest if shortest else 0, longest)

    rows = row(tuple, Span(-2, 3), 4), row(tuple, Span(-2, 3), 3)
    texts = row(str, LETTER, 4), row(str, LETTER, 1)
    members = Mask(tuple(range(-2, 6)), frozenset)
    return Record(tuple, (NUMBER, NUMBER, *rows, *texts, members, row(tuple, PAIR, 3)))


def random_value(part, random):
    match part:
        case Span():
            return part.low + random.randrange(min(10, 1 << part.width))
        case Choice():
            return random.choice(part.members)
        case Mask():
            return frozenset(random.sample(part.members, random.randint(0, 5)))
        case Row():
            size = random.randint(part.shortest, part.longest)
            items = [random_value(part.item, random) for _ in range(size)]
            return "".join(items) if part.cls is str else tuple(items)
    return tuple(random_value(each, random) for each in part.parts)


def compared(function, part):
    """How many cases the flat form answers. Each of those answers is Python's."""
    random = Random(0)
    cases = [random_value(part, random) for _ in range(50)]
    answered = 0
    for case, got in zip(cases, flat_results(function, part, cases) or (), strict=False):
        if got is not FAILED:
            title = f"{function.__doc__ or function.__name__} on {case}"
            try:
                wanted = function(*copy.deepcopy(case))
            except Exception as problem:
                pytest.fail(f"{title} gives {got!r}, but Python raises {problem!r}")
            assert described(got) == described(wanted), title
            answered += 1
    return answered


def single_expressions(program):
    """The items of a tuple go one by one, lest one without a flat form hide the rest."""
    for line in program.splitlines():
        if line[0] != "#":
            tree = ast.parse(line, mode="eval").body
            is_tuple = isinstance(tree, ast.Tuple) and ":=" not in line
            parts = tree.elts if is_tuple else [tree]
            yield from (f"({ast.unparse(part)},)" for part in parts)


@pytest.mark.parametrize("is_fixed", [True, False])
def test_expressions(is_fixed):
    functions = functions_of([text for each in PROGRAMS for text in single_expressions(each)])
    flat = [function for function in functions if compared(function, layout(is_fixed))]
    assert len(flat) > 0.55 * len(functions)


@pytest.mark.parametrize("is_fixed", [True, False])
def test_statements(is_fixed):
    assert sum(bool(compared(each, layout(is_fixed))) for each in statements.FUNCTIONS) >= 5


@pytest.mark.parametrize("double", [repr, lambda items: items + items])
def test_a_value_that_doubles_on_a_path_that_no_state_takes_does_not_fill_the_memory(double):
    def rule(a, b, t, u, s, w, f, g):
        value = (1,)
        if a > 8:
            for _ in range(60):
                value = double(value)
        return len(value)

    assert compared(rule, layout(True)) == 50
