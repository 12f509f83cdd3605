"""The types of the arrays that kernels work on. Importing them does not import NumPy.

Compiled code treats an element as a plain int or float.
"""

from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import numpy as np

    WordArray: TypeAlias = np.ndarray[tuple[int], np.dtype[np.int64]]
    """64-bit words in one dimension. It may hold states, one after another."""
    RowArray: TypeAlias = np.ndarray[tuple[int, int], np.dtype[np.int64]]
    """64-bit words in two dimensions: usually a row for each state."""
    IntArray: TypeAlias = np.ndarray[tuple[int], np.dtype[np.integer[Any]]]
    """Integers that are no wider than their content needs."""
    ByteArray: TypeAlias = np.ndarray[tuple[int], np.dtype[np.uint8]]
    FloatArray: TypeAlias = np.ndarray[tuple[int], np.dtype[np.float64]]
    RecordArray: TypeAlias = np.ndarray[tuple[int], np.dtype[np.void]]
    """Records with named fields."""
    AnyArray: TypeAlias = np.ndarray[tuple[Any, ...], np.dtype[Any]]
    """For code that only moves elements about, whatever their type and shape."""
else:
    WordArray = RowArray = IntArray = ByteArray = FloatArray = RecordArray = AnyArray = object
