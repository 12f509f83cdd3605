"""The compact set of breadth-first search, against Python's own."""

from random import Random

import numpy as np
import pytest

from statespace import Budget
from statespace.bits import wrap
from statespace.native.breadth_first import buckets, hash_set
from statespace.native.breadth_first.invertible_hash import hash_for, hashed, unhashed


@pytest.mark.parametrize("width", [1, 2, 3])
def test_the_hash_can_be_undone_and_is_as_narrow_as_the_bits_that_vary(width):
    random = Random(width)
    for bits in range(65):
        mask = wrap(sum(1 << at for at in random.sample(range(64), bits)))
        function = hash_for((0,) * width, (mask, *[-1] * (width - 1)))
        assert 64 - function.spare == max(bits, 16 if width == 1 else 40)
        for _ in range(10):
            key = tuple(wrap(random.getrandbits(64)) & word for word in function.varying)
            word = hashed(function, key)
            assert word % (1 << function.spare) == 0
            assert unhashed(function, word, (0, *key[1:])) == key


def filled(width, masks, size, seed=0):
    """A shard that is given keys within one mask after another, and is checked at each step."""
    random, known, rows = Random(seed), set(), []
    origin = tuple(wrap(random.getrandbits(64)) for _ in range(width))
    table = hash_set.ShardedSet(origin, Budget(threads=1))
    table.clear(columns=1)
    for mask in masks:
        fresh = [
            tuple(word ^ wrap(random.getrandbits(64) & mask) for word in origin)
            for _ in range(size)
        ]
        rows = random.choices(fresh + rows, k=size)
        incoming = hash_set._one_piece(np.array(rows, np.int64).ravel(), size)
        table.make_room(np.array([size, 0, 0, 0]))
        table.add(0, incoming)
        wanted = [not (row in known or known.add(row)) for row in rows]
        assert incoming.is_new[0].tolist() == wanted
        assert (incoming.new[0], table.counts[0]) == (sum(wanted), len(known))
    held = [keys.reshape(-1, width).tolist() for keys, _ in table._contents(table.shards[0])]
    assert sorted(tuple(key) for some in held for key in some) == sorted(known)
    return table


@pytest.mark.parametrize("width", [1, 2])
@pytest.mark.parametrize("farthest", [1, buckets.FARTHEST])
def test_keys_are_told_apart_while_ever_more_bits_vary(monkeypatch, width, farthest):
    monkeypatch.setattr(hash_set, "REPRESENTATIVE", 20)
    monkeypatch.setattr(buckets, "FARTHEST", farthest)  # 1 makes tables crowded
    for seed in range(6):
        random, masks = Random(seed), [0]
        for _ in range(40):
            more = random.sample(range(64), random.choice([0, 0, 1, 1 + 3 * seed]))
            masks.append(masks[-1] | sum(1 << at for at in more))
        filled(width, masks, 150, seed)


def test_padding_between_fields_takes_no_room(monkeypatch):
    monkeypatch.setattr(hash_set, "REPRESENTATIVE", 20)
    fields = sum(31 << 10 * at for at in range(6))
    geometry = filled(1, [fields] * 30, 300).shards[0].geometry
    assert geometry.size + 1 == 4  # with the padding, it would be 7


def test_only_marked_keys_are_added_and_values_follow_their_keys():
    table = hash_set.ShardedSet((0,), Budget(threads=1))
    table.clear(columns=1)
    for stop in range(4000, 40_000, 4000):
        keys = np.arange(stop)
        incoming = hash_set._one_piece(keys, stop)
        incoming.is_new[0] = is_new = (keys % 2 == 0) & (keys >= stop - 4000)
        table.make_room(np.array([2000, 0, 0, 0]))
        table.add(0, incoming, only_marked=True)
        slots = incoming.slots[0]
        table.values[0][slots[is_new], 0] = keys[is_new]
        assert (slots[1::2] == -1).all()
        assert (table.values[0][slots[::2], 0] == keys[::2]).all()
    assert sorted(table.take(0).ravel()) == list(keys[::2])
