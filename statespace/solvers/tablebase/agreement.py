"""Hold a tablebase against the rules as they behave now.

A table is right if each of its states has the fate that follows from those of its children. So
the table is its own fingerprint, and no upgrade of Python or tidying of the rules can spoil it.
"""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Generic, Protocol

from statespace.core.model import Model
from statespace.core.notes import one_line
from statespace.core.protocols import S
from statespace.engines.support.tablebase_entries import NO_ROUTE, Fate, fate_of_move

LONGEST_WALK = 100
LUCKLESS_WALKS = 30  # that meet nothing new, before it seems that all has been seen


class Table(Protocol):
    def look_up(self, state: object) -> Fate | None: ...
    def move_count(self, state: object) -> int: ...


class Disagreement(Exception):
    def __init__(self, state: object, cause: str) -> None:
        super().__init__(f"in the state {one_line(state)}, {cause}")


class Agreement(Generic[S]):
    def __init__(self, model: Model[S], table: Table) -> None:
        self._model, self._table = model, table

    def survey(self, starts: Iterable[S]) -> Iterator[S]:
        """Check these states of the table and some after them, and yield each that agrees.

        Walks take random moves and best moves by turns: only best moves reach a puzzle's goal.
        """
        random, options = Random(0), dict[S, list[tuple[Fate, S]]]()
        for state in (starts := list(starts)):
            options[state] = self.check(state)
            yield state
        luckless = 0
        while starts and luckless < LUCKLESS_WALKS:
            for state, is_best in (starts[0], True), (random.choice(starts), False):
                for _ in range(LONGEST_WALK):
                    if state not in options:
                        options[state], luckless = self.check(state), 0
                        yield state
                    if not (onward := options[state]):
                        break
                    state = (onward[0] if is_best else random.choice(onward))[1]
            random.shuffle(starts)
            luckless += 1

    def check(self, state: S) -> list[tuple[Fate, S]]:
        """Raise `Disagreement`, or return the fate of each move with its child, the best first."""
        model, moves, options = self._model, list(state.moves()), []
        if not (own := self._table.look_up(state)):
            raise Disagreement(state, "its position is not where it was stored")
        if len(moves) % 256 != self._table.move_count(state):
            raise Disagreement(state, "the number of moves was another")
        for move in moves:
            if not (rest := self._table.look_up(child := state.apply(move))):
                raise Disagreement(state, f"the move {move} leads to a position that it lacks")
            options.append((fate_of_move(model, state, move, rest), child))
        if model.two_players:
            options.sort(key=lambda option: option[0].merit(), reverse=True)
            due = options[0][0] if options else Fate(model.final_value(state), 0)
            agrees = due == own or due.value == own.value == 0
        else:
            options.sort(key=lambda option: option[0])
            is_goal = model.is_goal(state)
            agrees = own == (Fate(0, 0) if is_goal else options[0][0] if options else NO_ROUTE)
        if not agrees:
            raise Disagreement(state, "what it stores does not follow from the rules")
        return options
