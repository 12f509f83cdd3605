"""The counting sort against Python's own stable sort."""

import numpy as np
import pytest

from statespace import Budget
from statespace.native import compiled
from statespace.native.support.partition import part_of, partition
from statespace.native.support.shape import Shape


@pytest.mark.parametrize("shape", [Shape((0,), (0,), (0,)), Shape((0, 0), (0,), (0, 0, 0))])
def test_rows_are_grouped_by_part_and_keep_their_order(shape):
    rows = np.random.default_rng(1).integers(-40, 40, (300, len(shape.row)))
    out, starts, places = np.empty_like(rows), np.full(9, 77), np.empty(300, np.int32)
    arguments = shape, rows.ravel(), out.ravel(), starts, places
    compiled(partition, arguments, Budget())(*arguments)
    parts = [part_of(rows.ravel(), row, shape, 8) for row in range(300)]
    assert out.tolist() == rows[sorted(range(300), key=parts.__getitem__)].tolist()
    assert out[places].tolist() == rows.tolist()
    assert np.diff(starts).tolist() == list(map(parts.count, range(8)))
