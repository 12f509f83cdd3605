"""How values lie in memory while compiled code runs.

A value is one word. An even word is an int, doubled. An odd word is an object: its offset, plus
one, in the block of memory that the running thread has to itself:

    | registers | shared variables | constants | remembered results | arena, emptied per call |

Every object starts with the four fields CLASS, LENGTH, CODE and ITEMS. LENGTH is zero exactly if
the object is false. A string is a sequence of characters, and each character exists only once.
"""

from collections import deque
from enum import Enum

# Fields. Sets keep their bits, and instances their attributes, from BODY on.
CLASS, LENGTH, CODE, ITEMS, BODY = range(5)
CAPACITY, VALUES, INDEX, MULTIPLIER, SHIFT, VACANT, FACTORY, DICT_SIZE = range(4, 12)
EXTRA = ITEMS  # a set's dict of the members that have no bit, or 0

# Registers. Objects below FROZEN may not change; those below ROOT belong to a state or a constant.
TOP, LIMIT, FROZEN, ROOT, FLOOR, ERROR, PLACE, DEPTH, FUEL, ORDERS, CHOICES = range(11)
PINNED_LOW, PINNED_HIGH, PARTIAL, ARENA, MEMO_START, MEMO_TOP, UNIVERSE, LOCK = range(11, 19)
FAILED_ENTRY, CALLBACK, CURRENT_MEMO, ARENA_END, REGISTERS = 19, 20, 21, 22, 24
MOST_TURNS = 1 << 27  # of loops that may not end, in one call: the FUEL that it starts with
SHARED_WORDS, MOST_WIDTH = 256, 32
MEMO_SLOTS = 64  # words at MEMO_START, one for each cached function
SUSPECT = REGISTERS + SHARED_WORDS  # the words of the last state on which the code gave up

# A move is its index, whether the mover goes again, its points or cost, and a hash of its value.
AGAIN_BIT, POINTS_BIT, HASH_BIT = 16, 17, 48
# In place of the index of the one move whose child is wanted. Bare moves are only their indices.
ALL_MOVES, BARE_MOVES, NO_MOVES = -1, -2, -3
LARGEST_ANSWER, UNBOUNDED = 1 << 52, 1 << 60  # a bound or an estimate beyond it is infinite

# Kinds: the low four bits of CLASS. Those up to DICT have their items, or keys, at ITEMS.
TUPLE, LIST, STR, BYTES, BYTEARRAY, RANGE, DEQUE, VIEW, DICT = range(9)
SET, FROZENSET, WHOLE, FLOAT, WIDE, ITERATOR, OBJECT = range(9, 16)
SEQUENCES = (TUPLE, LIST, STR, BYTES, BYTEARRAY, RANGE, DEQUE)
SETS = (SET, FROZENSET)

# A code is a hash that equal values share. An int is its own code; other codes are odd, and end
# in one of these tags. Only a HASHED code can belong to unequal values.
UNIQUE, SHORT_STR, SMALL_TUPLE, SMALL_SET, HASHED = 0b0001, 0b0101, 0b1001, 0b1101, 0b1011
NO_CODE, BAG, ERASED = 0b0011, 0b0111, 0b1111

# What cannot be hashed has flags above its tag, and above those it counts its changes.
READ, UNORDERED, CHANGE = 1, 2, 4

# The code of a tuple of a few small ints holds them all, the first on top, so it sorts as they do.
SMALL_ITEMS, SMALL_BITS, SMALL_BIAS = 6, 9, 129

FAILED = -1  # what a function returns in place of a value, once it has set ERROR
INT_BITS, WIDE_BITS = 63, 256


class View:
    """The keys, values or items of a dict, or the members of a set, copied out."""


class Wide:
    """An int that needs more than a word."""


class Stream:
    """An iterator that is kept as a value: the items that it has yet to give."""


class Foreign:
    """The class, at run time, of objects whose insides are out of reach."""


class Marker(Enum):
    UNBOUND = "a variable or an attribute that has no value"
    ABSENT = "an argument that was left out, or a key that was not found"
    NUMBER = "stands in for an int, so that any value's fields can be read"


BASES: tuple[type, ...] = (
    *(tuple, list, str, bytes, bytearray, range, deque, View, dict),
    *(set, frozenset, bool, float, Wide, Stream, object),
)


def kind_of(cls: type) -> int:
    """The kind of a class's instances. IntEnums and NumPy's ints are WHOLE, like bools."""
    is_numpy = cls.__module__ == "numpy" and cls.__name__.startswith(("int", "uint", "bool"))
    if is_numpy or (cls is not int and issubclass(cls, int)):
        return WHOLE
    return next(kind for kind, base in enumerate(BASES) if issubclass(cls, base))


def is_small(number: int) -> bool:
    """Whether an int fits in a word."""
    return -(1 << INT_BITS - 1) <= number < 1 << INT_BITS - 1
