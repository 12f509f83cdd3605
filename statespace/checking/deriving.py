"""Say what can be derived from a puzzle's rules, or which line prevents it."""

from statespace.checking.inspection import Inspection
from statespace.core.results import Derivation
from statespace.solvers.plan.rows import Task


def derivation_of(inspection: Inspection) -> Derivation | None:
    """None for a game of which nothing is ever derived."""
    from statespace.compiler.analysis.dense_index import indexed_rules
    from statespace.compiler.analysis.ways_back import goal_states, is_reversible

    model, task = inspection.model, Task(inspection.model, inspection.budget)
    if not model.solved:
        return None
    inspection.budget.report("deriving operators")
    if not (puzzle := task.factored()):
        cause = task.translation.not_factored
        return Derivation(obstacle=cause) if cause else None
    goals, rules = goal_states(puzzle), indexed_rules(puzzle, model.start)
    return Derivation(
        operators=len(puzzle.operators),
        tokens=sum(orbit.tokens for orbit in puzzle.orbits),
        goals=None if goals is None else len(goals),
        reversible=is_reversible(puzzle),
        indices=rules.index_count if rules else None,
        assumes=puzzle.assumes,
    )
