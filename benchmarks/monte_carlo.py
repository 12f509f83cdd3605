"""Monte Carlo simulations a second on tic-tac-toe: our ordinary class against OpenSpiel's C++.

Both search the empty board with one random playout a simulation, and carry proofs up the tree.
The target is to be faster on one thread, which is all that OpenSpiel's search has.
"""

import runpy
from collections.abc import Callable
from pathlib import Path

from timing import hold_to_target, print_table, sized, timed

from statespace import Budget, GameSolver

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"
SIMULATIONS = sized(10_000, 50)  # in a search; too few to prove the draw, which would end it
SEARCHES, RUNS = sized(20, 1), 5
ENGINE = sized("native-mcts", "mcts")

Search = Callable[[], int]  # returns its number of simulations


def open_spiel() -> Search:
    import pyspiel

    game = pyspiel.load_game("tic_tac_toe")
    playout = pyspiel.RandomRolloutEvaluator(1, 0)
    bot = pyspiel.MCTSBot(game, playout, 2.0, SIMULATIONS, 1000, True, 0, False)
    return lambda: bot.mcts_search(game.new_initial_state()).explore_count


def ours(example: str, threads: int | None) -> Search:
    start = runpy.run_path(str(EXAMPLES / f"{example}.py"))["start"]()
    budget = Budget(threads=threads)
    solver = GameSolver(start, engine=ENGINE, budget=budget, simulations=SIMULATIONS)
    return lambda: solver.solve(start).simulations or 0


def rate(search: Search, searches: int = SEARCHES) -> float:
    search()  # compiles
    simulations, seconds = timed(lambda: sum(search() for _ in range(searches)), RUNS)
    return simulations / seconds


def main() -> None:
    theirs = rate(open_spiel())
    rates = {
        "OpenSpiel, C++": theirs,
        "statespace, one thread": (on_one := rate(ours("tic_tac_toe", 1))),
        "statespace, all cores": rate(ours("tic_tac_toe", None)),
    }
    rows = [(name, f"{speed:,.0f}", f"{speed / theirs:.2f}") for name, speed in rates.items()]
    print_table(["Search", "Simulations a second", "Ratio"], rows)
    print(f"7x7 Hex, all cores: {rate(ours('hex', None), 2):,.0f} simulations a second")
    hold_to_target(on_one > theirs)


if __name__ == "__main__":
    main()
