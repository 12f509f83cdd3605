"""Whether a search for a goal may use symmetry: `canonical` may merge a goal with other states."""

from collections.abc import Sequence
from itertools import islice

from more_itertools import unique_everseen

from statespace.core.identity import identity
from statespace.core.model import Model
from statespace.core.protocols import P

LARGEST_ORBIT = 48  # further states that are symmetric to one are left out


def orbit_ends_in_goals(route: Sequence[P]) -> bool:
    """Whether the ways that are symmetric to a route, step for step, end in goals too."""
    model, orbit = Model.of(route[0]), [route[0]]
    form = model.identity(up_to_symmetry=True)
    for key in map(form, route[1:]):
        children = unique_everseen((s.apply(move) for s in orbit for move in s.moves()), identity)
        orbit = list(islice((c for c in children if form(c) == key), LARGEST_ORBIT))
    return all(map(model.is_goal, orbit))
