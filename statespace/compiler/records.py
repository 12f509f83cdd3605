"""Named tuples that any process can rebuild from their fields alone.

Numba pickles the class of a kernel's argument into its cache. A game's own class will not do: it
may live in a script or a notebook, or in a module that is still being imported.
"""

from collections import namedtuple
from collections.abc import Callable
from functools import cache

import numpy as np

from statespace.core.errors import NotCompiled


@cache
def __getattr__(name: str) -> Callable[..., tuple[object, ...]]:
    title, *fields = name.split("-")
    if title != "Data":
        raise AttributeError(name)
    record = namedtuple("Data", fields)  # type: ignore[misc]
    record.__qualname__ = name
    return record


def native_data(data: object) -> object:
    """A game's data as kernels take it: its lists and buffers become arrays."""
    if isinstance(data, tuple):
        values = map(native_data, data)
        fields = getattr(data, "_fields", None)
        return __getattr__("-".join(["Data", *fields]))(*values) if fields else tuple(values)
    if isinstance(data, list):
        array = np.array(data) if data else np.zeros(0, np.int64)
        if array.dtype.kind == "f" and (array != np.array(data, object)).any():
            raise NotCompiled("data, whose lists must hold signed words of 64 bits, or floats")
        return array.astype(np.int64) if array.dtype.kind in "bi" else array
    if isinstance(data, np.ndarray) and data.dtype == np.uint64 and data.max(initial=0) < 1 << 63:
        return data.view(np.int64)  # mixed with a signed word, it would give a float
    if isinstance(data, np.integer):
        return int(data)
    return np.asarray(memoryview(data)) if isinstance(data, bytes | memoryview) else data
