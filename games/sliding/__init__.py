"""The 15-puzzle, on rectangles and on any connected graph.

Each vertex holds a label, and 0 is the blank. A move slides a neighbour's label into the blank.
"""

from games.sliding.board import Board
from games.sliding.dutch import DUTCH
from games.sliding.generating import generate
from games.sliding.setup import family as family
from games.sliding.setup import sizes as sizes
from games.sliding.setup import start

__all__ = ["Board", "generate", "start"]

TRANSLATIONS = {"nl": DUTCH}
EXAMPLES = {
    "solve": ['--start "1 2 5/3 4 0/6 7 8"', "board.txt --goal blank-last"],
    "enumerate": ["--grid 2x2", "--grid 2x5 --count"],
    "dot": ["--grid 2x2 -o ring.png", "--graph friendship:2 --components -o all.html"],
    "play": ["--grid 3x3 --seed 1", "--graph wheel:5"],
    "generate": ["--grid 4x4 --seed 1", "--grid 3x3 --length 12 --count 5"],
    "compare": ['--start "8 7 6/5 4 3/2 1 0" --engines astar idastar --vary estimate'],
}
