"""Whether symmetry may stand in a search for a goal: `canonical` need not heed `solved`."""

from collections.abc import Sequence
from itertools import islice

from statespace.core.model import Model
from statespace.core.protocols import P

MOST_IMAGES = 48  # of one state


def images_are_routes(route: Sequence[P]) -> bool:
    """Whether the ways that are symmetric to a route, step for step, end in goals too."""
    identity, images = Model.of(route[0]).identity(up_to_symmetry=True), [route[0]]
    for key in map(identity, route[1:]):
        children = {image.apply(move): None for image in images for move in image.moves()}
        images = list(islice((c for c in children if identity(c) == key), MOST_IMAGES))
    return all(image.solved() for image in images)
