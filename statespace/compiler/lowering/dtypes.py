"""NumPy's dtypes as small numbers, and the fields of an array in compiled code."""

from contextlib import suppress
from typing import Any

import numpy as np

# An array's fields. DATA points to its first item, which is a plain int, bool, float or string.
# SHAPE and STRIDES point to RANK ints each. Views share their OWNER, a list (see `arrays.py`).
OWNER, DATA, RANK, SHAPE, STRIDES, DTYPE, IS_LAID_OUT, IS_READ_ONLY, ARRAY_SIZE = range(9)

INTS: tuple[Any, ...] = np.int8, np.int16, np.int32, np.int64
NUMBERS: tuple[Any, ...] = (np.bool_, *INTS, np.uint8, np.uint16, np.uint32, np.uint64, np.float64)
BOOL, INT64, UINT8, UINT64, FLOAT64 = 0, 4, 5, 8, 9
TEXT, LONGEST_TEXT = 9, 32  # the dtype of strings of n characters is TEXT + n
DTYPES = (*map(np.dtype, NUMBERS), *(np.dtype(f"U{n + 1}") for n in range(LONGEST_TEXT)))
WEAK_INT, WEAK_FLOAT = len(DTYPES), len(DTYPES) + 1  # Python's numbers adapt to an array's dtype
UNKNOWN = -1

LARGEST = (1 << 62) - 1  # an int that compiled code holds in a word
_LIMITS = [np.iinfo(cls) if issubclass(cls, np.integer) else None for cls in NUMBERS]
LEAST = tuple(max(each.min, -LARGEST) if each else 0 for each in _LIMITS)
GREATEST = tuple(min(each.max, LARGEST) if each else 1 for each in _LIMITS)


def code_of_dtype(dtype: Any) -> int:
    with suppress(TypeError, ValueError):
        return DTYPES.index(np.dtype(dtype))
    return UNKNOWN


def is_supported(array: Any) -> bool:
    if not array.ndim or code_of_dtype(array.dtype) == UNKNOWN:
        return False
    return array.dtype.kind not in "iu" or all(abs(n) <= LARGEST for n in array.ravel().tolist())


def _promoted(a: int, b: int) -> int:
    if (FLOAT64 < a < WEAK_INT) != (FLOAT64 < b < WEAK_INT):
        return UNKNOWN
    models: tuple[Any, ...] = (*DTYPES, 0, 0.0)
    return code_of_dtype(np.result_type(models[a], models[b]))


def promotions() -> tuple[tuple[int, ...], ...]:
    """For any two dtypes, that of their sum."""
    codes = range(WEAK_FLOAT + 1)
    return tuple(tuple(_promoted(a, b) for b in codes) for a in codes)
