"""Compiled retrograde analysis as an engine for two-player games."""

from attrs import evolve

from statespace.compiler.program import Program
from statespace.core.budget import Budget
from statespace.core.model import Model
from statespace.core.protocols import G
from statespace.core.rules import AnyRules
from statespace.engines.support.static_hash_index import StaticHashIndex
from statespace.engines.support.tablebase_entries import Fate, FateOracle, fate_in
from statespace.native.retrograde.analysis import RetrogradeAnalysis


class NativeRetrograde(FateOracle[G]):
    """Gives what the plain engine gives. Symmetric states are decided as one, if that compiles."""

    name = "native-retrograde"

    def __init__(self, model: Model[G], rules: AnyRules, budget: Budget) -> None:
        super().__init__(model)
        self._rules, self._budget, self._program = (
            rules,
            budget,
            Program.with_symmetry(rules, budget),
        )
        assert rules.pack
        self._pack = rules.pack
        self._indices: list[StaticHashIndex] = []
        self._unfinished: RetrogradeAnalysis | None = None

    def look_up(self, state: G) -> Fate | None:
        if not self._rules.origin.fits(state):
            return None
        key = self._program.key(self._pack(state))
        for index in self._indices:
            if (row := index.find(key)) is not None:
                return fate_in(index, row, is_puzzle=False)
        return None

    def decide(self, state: G) -> Fate:
        start = self._pack(state)
        if not (self._unfinished and self._unfinished.program.like == start):
            self._unfinished = None  # two may not fit at once
            program = Program(
                evolve(self._rules, start=start), self._budget, self._program.has_symmetry
            )
            self._unfinished = RetrogradeAnalysis(program)
        decided = self._unfinished.finish()
        self._indices.insert(0, decided.hash_index)
        self._unfinished = None
        return Fate(int(decided.values[0]), int(decided.distances[0]))
