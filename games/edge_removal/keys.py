"""Table keys for the game on a skeleton. Equal keys mean isomorphic graphs, and so equal values.

The reverse need not hold: a key that misses a symmetry only costs time.
"""

from games.edge_removal.chains import ChainData
from games.edge_removal.packed import Words


def own_chains(data: ChainData, state: Words) -> Words:
    return state[:-1]


def least_image(data: ChainData, state: Words) -> Words:
    """The least of the state's images under the skeleton's symmetries, for up to 63 chains."""
    chains = least = state[0]
    length = max(1, (len(data.coins) + 7) // 8)
    for first in range(0, len(data.images), 256 * length):
        image = 0
        for byte in range(length):
            image |= data.images[first + 256 * byte + (chains >> 8 * byte & 255)]
        least = min(least, image)
    return (least,)


def image_tables(symmetries: list[list[int]]) -> list[int]:
    """For each symmetry and each byte of a state, the images of the byte's 256 values."""
    tables = []
    for symmetry in symmetries:
        for first in range(0, len(symmetry), 8):
            images = [0]
            for target in symmetry[first : first + 8]:
                images += [image | 1 << target for image in images]
            tables += images + [0] * (256 - len(images))
    return tables
