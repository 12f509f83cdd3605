"""Idioms of public programs, in the general form."""

import copy
import operator
import queue
from functools import reduce

import numpy as np
from compiler.lowering.harness import Compiled, Failure, differences

from statespace.compiler.lowering.runtime.objects import NOT_A_RECORD

SOURCE = "def scaled(n):\n" + "    n = n * FACTOR % 1000 + 1\n" * 12 + "    return n"


def scaled_by(factor):
    exec(SOURCE, scope := {"FACTOR": factor})
    return scope["scaled"]


DOUBLED, TRIPLED = scaled_by(2), scaled_by(3)


class Piece:
    def __init__(self, cells):
        self.cells = cells

    def __eq__(self, other):
        return self.__dict__ == other.__dict__

    def __deepcopy__(self, memo):
        return Piece(copy.deepcopy(self.cells, memo))


class Forgetful:
    def __init__(self, n):
        self.n = n

    def __getstate__(self):
        return {"n": 0}


def equal_code_with_other_globals(n):
    return DOUBLED(n), TRIPLED(n)


def shared_cells(n):
    first, second = copy.deepcopy([Piece(cells := [n]), Piece(cells)])
    first.cells.append(1)
    return first == second, first == Piece([2, 1]), sorted(vars(second).items())


def caught(n):
    try:
        return [None, Piece([n])][n % 2].cells.__len__() + reduce(operator.add, range(n - 1))
    except AttributeError:
        return "empty"
    except TypeError:
        return [n].__str__()


def queues(n):
    first, last = queue.Queue(), queue.LifoQueue()
    for item in range(n + 1):
        first.put(item), last.put(item)
    return first.get(), last.get(), first.empty()


def arrays(n):
    board = np.empty((2, 2), int)
    for cell in np.ndindex(board.shape):
        board[cell] = np.add(cell, (n, 1)).sum()
    return board.tolist()


def own_state(n):
    return copy.copy(Forgetful(n)).n


def test_they_give_what_python_gives():
    functions = [equal_code_with_other_globals, shared_cells, caught, queues, arrays, own_state]
    compiled = Compiled(functions, [(1,), (2,), (3,)], cold=True)
    assert not differences(compiled, may_give_up=[NOT_A_RECORD])
    assert isinstance(compiled.run(functions.index(own_state), 0), Failure)
