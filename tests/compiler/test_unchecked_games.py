"""The rules that declare `checked=False` pass all checks, on boards that fill their words."""

import runpy
from itertools import islice
from pathlib import Path
from random import Random

import pytest
from attrs import evolve

from games import edge_removal, sliding
from games.edge_removal.captures import captures
from games.edge_removal.chain_rules import chain_rules
from games.graphs import named_graph
from games.sliding.pattern_databases import building
from games.sliding.pattern_databases.partition import partition
from games.sliding.pattern_databases.rules import guided_rules
from games.sliding.pattern_databases.scheme import schemes
from statespace import Budget
from statespace.compiler import hooks
from statespace.compiler.comparison import Comparison

ROOT = Path(__file__).parents[2]


def rules_in(file, **options):
    return runpy.run_path(str(ROOT / file))["start"](**options)


def with_patterns(board):
    scheme = evolve(schemes(board.frame)[0], most=3)
    patterns = partition(scheme)
    return guided_rules(board, scheme, patterns, building.distance_tables(scheme, patterns))


GAMES = {
    "connect four": lambda: rules_in("docs/examples/connect_four.py", columns=9, rows=6),
    "dobutsu": lambda: rules_in("docs/examples/dobutsu.py"),
    "kalah": lambda: rules_in("benchmarks/packed_kalah.py"),
    "sliding": lambda: sliding.start(grid="4x4").packed(),
    "pattern tables": lambda: with_patterns(sliding.start(grid="4x4")),
    "chains": lambda: chain_rules(captures(named_graph("complete:12").edges).core)[0],
    "edge removal": lambda: edge_removal.start(graph="complete:12").packed(),
}


@pytest.mark.parametrize("name", GAMES)
def test_no_check_fails_on_random_walks(name):
    rules = GAMES[name]()
    assert not rules.checked
    comparison = Comparison(evolve(rules, checked=True), hooks.NAMES - {"shortcuts"}, Budget())
    for words in islice(comparison.walk(Random(0)), 1_000):
        assert comparison.examine(words) is None
