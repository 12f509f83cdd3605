"""Solve a named graph twice, with different move orders: `python benchmarks/confirm.py complete:9`.

The two searches walk different trees, so a value that they agree on is unlikely to be a slip.
"""

import argparse
from collections.abc import Iterator

from attrs import evolve
from timing import print_table, sized

import statespace
from games.edge_removal import chains
from games.edge_removal.chain_rules import chain_rules
from games.edge_removal.packed import Words
from games.graphs import named_graph


def other_rank(web: chains.ChainData, state: Words, move: int) -> int:
    """Like `dense_rank`, but by the sum of the degrees."""
    if move < 0:
        return 0
    at_u, at_v = chains.degrees_at(web, state, move)
    return 128 * max(1, chains.parts_of(web, move)[1]) + at_u + at_v


def rows(name: str, budget: statespace.Budget) -> Iterator[list[object]]:
    rules, _ = chain_rules(named_graph(name).edges)
    for order, variant in ("usual", rules), ("other", evolve(rules, rank=other_rank)):
        engine = sized("native", "minimax")
        solution = statespace.solve(variant, engine=engine, line=False, budget=budget)
        yield [
            order,
            solution.lower,
            solution.upper,
            f"{solution.visited:,}",
            f"{solution.seconds:.0f}",
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph")
    parser.add_argument("--seconds", type=float, help="for each search")
    parser.add_argument("--gigabytes", type=int)
    options = parser.parse_args()
    memory = options.gigabytes and options.gigabytes << 30
    budget = statespace.Budget(seconds=options.seconds, memory=memory, catch_interrupt=True)
    heads = ["Move order", "At least", "At most", "Visits", "Seconds"]
    print_table(heads, rows(options.graph, budget))


if __name__ == "__main__":
    main()
