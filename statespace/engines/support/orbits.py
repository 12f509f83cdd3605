"""Whether symmetry may stand in a search for a goal: `canonical` need not heed `solved`."""

from collections.abc import Sequence
from itertools import islice

from more_itertools import unique_everseen

from statespace.core.identity import identity
from statespace.core.model import Model
from statespace.core.protocols import P

MOST_IMAGES = 48  # of one state


def images_are_routes(route: Sequence[P]) -> bool:
    """Whether the ways that are symmetric to a route, step for step, end in goals too."""
    form, images = Model.of(route[0]).identity(up_to_symmetry=True), [route[0]]
    for key in map(form, route[1:]):
        children = unique_everseen((s.apply(move) for s in images for move in s.moves()), identity)
        images = list(islice((c for c in children if form(c) == key), MOST_IMAGES))
    return all(image.solved() for image in images)
