"""Check one row of a tablebase against the rules, and against the rows of its children."""

from typing import Generic, Protocol

from statespace.core.model import Model
from statespace.core.notes import one_line
from statespace.core.protocols import S
from statespace.engines.support.tablebase_entries import NO_ROUTE, Fate, fate_of_move


class Entries(Protocol):
    def look_up(self, state: object) -> Fate | None: ...
    def move_count(self, state: object) -> int: ...


class Disagreement(Exception):
    def __init__(self, state: object, cause: str) -> None:
        super().__init__(f"in the state {one_line(state)}, {cause}")


class Agreement(Generic[S]):
    def __init__(self, model: Model[S], table: Entries) -> None:
        self._model, self._table = model, table

    def check(self, state: S) -> object:
        """Raise `Disagreement` unless the state's entry follows from those of its children."""
        model, moves, options = self._model, list(state.moves()), []
        if not (own := self._table.look_up(state)):
            raise Disagreement(state, "its position is not where it was stored")
        if len(moves) % 256 != self._table.move_count(state):
            raise Disagreement(state, "the number of moves was another")
        for move in moves:
            if not (rest := self._table.look_up(state.apply(move))):
                raise Disagreement(state, f"the move {move} leads to a position that it lacks")
            options.append(fate_of_move(model, state, move, rest))
        if model.two_players:
            due = max(options, key=Fate.merit) if options else Fate(model.final_value(state), 0)
            agrees = due == own or due.value == own.value == 0
        else:
            agrees = own == (Fate(0, 0) if model.is_goal(state) else min(options, default=NO_ROUTE))
        if not agrees:
            raise Disagreement(state, "what it stores does not follow from the rules")
        return None
