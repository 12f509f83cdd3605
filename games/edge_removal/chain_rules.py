"""Fit the rules in `chains` to one core: its data, and the key and move order that suit it."""

from games.edge_removal import chain_sets, chains, keys, relabelling
from games.edge_removal.captures import Core
from games.edge_removal.packed import Words, words_of
from games.edge_removal.skeleton import Skeleton
from games.edge_removal.symmetry import MOST_SYMMETRIES, symmetries
from statespace import Rules


def chain_rules(core: Core) -> tuple[Rules[chains.ChainData, Words], int]:
    """Rules that pack any core within this one, and how many symmetries they use at least."""
    skeleton = Skeleton(core)
    links, ground = skeleton.chains, skeleton.ground
    width = len(links) // 64 + 1

    def pack(later: Core) -> Words:
        vertices = len({vertex for edge in later for vertex in edge})
        return (*words_of(skeleton.chains_in(later), width), vertices)

    group, has_more = (
        symmetries(skeleton) if width == 1 or _is_small_and_simple(skeleton) else ([], False)
    )
    key = keys.least_image if width == 1 else keys.own_chains
    if is_dense := has_more and _is_small_and_simple(skeleton):
        fits = ground <= relabelling.MOST_VERTICES_IN_A_WORD
        key = relabelling.in_one_word if fits else relabelling.in_two_words

    incident: list[list[int]] = [[] for _ in range(ground + 1)]
    for at, (u, v, _) in enumerate(links):
        incident[u].append(at)
        incident[v].append(at)
    incident[ground] = []
    repeats = (at for at in range(len(links) - 1) if links[at] == links[at + 1])
    taken_bits = (ground + sum(link.coins for link in links)).bit_length()
    has_sets = len(links) + taken_bits <= chain_sets.MOST_BITS
    ends = [end for link in links for end in link[:2]]
    masks = [word for bits in incident for word in words_of(bits, width)]
    data = chains.ChainData(
        ground=ground,
        taken_bits=taken_bits,
        ends=ends,
        coins=[link.coins for link in links],
        incident=masks,
        repeats=list(words_of(repeats, width)),
        touching=[masks[end] for end in ends] if has_sets else [],
        images=keys.image_tables(group) if key is keys.least_image else [],
        joins=relabelling.join_table(links, width) if is_dense else [],
    )
    rules = Rules(
        data=data,
        start=pack(core),
        max_moves=max(2, len(links)),
        checked=False,
        moves=chain_sets.moves if has_sets else chains.moves,
        apply=chain_sets.apply if has_sets else chains.apply,
        score=chains.score,
        bounds=chains.bounds,
        fleeting=chains.fleeting,
        pack=pack,
        key=key,
        costly_key=is_dense,
        rank=chains.dense_rank if is_dense else chains.rank,
    )
    return rules, MOST_SYMMETRIES if is_dense else 1 + len(group)


def _is_small_and_simple(skeleton: Skeleton) -> bool:
    """Whether the skeleton is a plain graph that `relabelling` can take."""
    links = skeleton.chains
    is_plain = all(link.coins == 0 and link.v < skeleton.ground for link in links)
    return (
        is_plain and len(set(links)) == len(links) and skeleton.ground <= relabelling.MOST_VERTICES
    )
