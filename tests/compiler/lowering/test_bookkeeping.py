"""Memos and counters in the general form give Python's results, or leave the rule to Python."""

from compiler.lowering.harness import Compiled, differences

WAYS, HALVES, CARELESS, STALE = {}, {}, {}, {3: 7}
stats, calls, LIMIT = {"hits": 0}, 0, 5


def ways(n):
    if n not in WAYS:
        WAYS[n] = 1 if n < 2 else ways(n - 1) + halves(n, 2) * ways(n - 2) % 7
    return WAYS[n]


def halves(n, by):
    key = n, by
    if (known := HALVES.get(key)) is not None:
        return known
    HALVES[key] = result = n // by
    return result


def counted(n):
    global calls, LIMIT
    calls += 1
    stats["hits"] += n
    LIMIT = 5
    return n % LIMIT


def careless(n):
    if n in CARELESS:
        return CARELESS[n]
    CARELESS[n] = n
    return n + 1


def stale(n):
    if n not in STALE:
        STALE[n] = n
    return STALE[n]


def limiting(n):
    global LIMIT
    LIMIT = n
    return n % LIMIT


def test_memos_and_counters_change_no_result():
    assert not differences(Compiled([ways, counted], [(1,), (6,), (40,)]))


def test_those_that_could_are_refused():
    compiled = Compiled([careless, stale, limiting], [(3,)])
    causes = "gives another result", "holds what its function would not", "global variable LIMIT"
    for number, cause in enumerate(causes):
        assert cause in compiled.run(number, 0).reason
