"""What the slice knows of the functions and methods of libraries. They go by name alone."""

import builtins
import itertools
from collections import deque


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


CONTAINER_METHODS = {"_replace", "_asdict"}.union(*map(dir, (list, dict, set, deque)))

# What they change

CHANGING = _names(
    """append appendleft extend extendleft insert add update remove discard pop popleft popitem
    setdefault clear sort reverse rotate fill put subtract difference_update intersection_update
    symmetric_difference_update __setitem__ __delitem__"""
)
ADDING_ONE = _names("append appendleft insert add setdefault")  # the argument, and not its items
CHANGING_FIRST_ARGUMENT = _names(
    """heappush heappop heapreplace heappushpop heapify insort insort_left insort_right shuffle next
    iadd iconcat isub imul ior iand ixor setitem delitem"""
)
UNBOUND_METHODS = (CHANGING | {"get"}) - {"add", "subtract"}  # these two are also plain arithmetic
REPORTING = _names("debug info warn warning error exception critical log pprint pp sleep")

# What they call

SPECIAL_METHODS = {  # in place of the usual ones
    **dict.fromkeys(["copy", "deepcopy"], "copy deepcopy getstate setstate"),
    **dict.fromkeys(["str", "repr", "format"], "str repr format"),
    **dict.fromkeys(["sorted", "sort", "min", "max", "heappush", "heappop"], "lt gt iter getitem"),
    **dict.fromkeys(["isinstance", "issubclass", "id", "print"], ""),
    "hash": "hash",
    "sum": "add radd iter getitem",
}
USUAL_METHODS = "iter next getitem len bool reversed contains int float index abs round pow divmod"
COMPARING = _names(
    """index count remove discard add get pop setdefault set frozenset fromkeys Counter groupby
    union intersection difference symmetric_difference issubset issuperset isdisjoint eq ne"""
)
HIGHER_ORDER = _names(
    """map filter filterfalse starmap reduce accumulate partial sorted sort min max iter groupby
    takewhile dropwhile"""
)

# Which fields they read, of an object that they are given. Any other function reads all of them.

READING_NONE = CONTAINER_METHODS.union(
    dir(builtins), dir(itertools), SPECIAL_METHODS, ["reduce", "partial", "cast", "deque"]
)
READING_ALL = _names("_asdict getattr hasattr format vars")  # the exceptions to those
READING_DEEPLY = _names("asdict astuple dumps")  # also those of the objects in its fields

# What they return. Any other function makes a new container, which may hold what it was given.

TAKING_BY_KEY = _names("get setdefault pop")
GIVING_AN_ITEM = _names(  # or a view
    """popleft popitem heappop next min max choice cast reduce getitem __getitem__ itemgetter
    first last asarray view reshape ravel transpose swapaxes flip fliplr flipud rot90"""
)
GIVING_AN_ITERATOR = _names("iter map filter zip enumerate reversed from_iterable").union(
    dir(itertools)
)
SHARING_NOTHING = _names(
    """deepcopy len int float bool str repr abs round divmod range any all isinstance hash ord chr
    index count join format bit_count bit_length"""
)
