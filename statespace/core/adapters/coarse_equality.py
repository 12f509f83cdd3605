"""What to make of a position's own `==`, if it takes more positions for one than their fields do.

It may ignore a counter or a history, without which the search would never end. Or it may ignore an
arrangement, such as the order of equal pieces, and so be a symmetry.
"""

import ast
import inspect
import textwrap
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise

from more_itertools import all_equal, is_sorted, map_reduce, split_before

from statespace.core.adapters.adapted import Foreign, Function
from statespace.core.adapters.immutable import is_value
from statespace.core.adapters.object_graph import FrozenDict, ObjectGraph, frozen_fields

MOST_CYCLES, LAPS = 6, 12


class ByEquality:
    """A key that goes by the `==` of a position which has no hash of its own."""

    __slots__ = ("frozen", "hashed", "position")

    def __init__(self, position: Foreign, frozen: Hashable, hashed: Hashable) -> None:
        self.position, self.frozen, self.hashed = position, frozen, hashed

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ByEquality) and bool(self.position == other.position)

    def __hash__(self) -> int:
        return hash(self.hashed)


def keying_by_equality(
    graph: ObjectGraph, samples: Mapping[Hashable, Foreign]
) -> Callable[[Hashable], ByEquality] | None:
    """A function from frozen positions to such keys; or None if no two samples are equal.

    The samples go by their frozen forms. The keys hash the fields in which no two equal samples
    differ. If other equal positions differ in one of those, they merely count as two.
    """
    unequal, keys, ignored = list[Foreign](), list[Hashable](), set[str]()
    for key, sample in samples.items():
        if sample in unequal:
            ours, theirs = frozen_fields(key), frozen_fields(keys[unequal.index(sample)])
            ignored.update(name for name in ours | theirs if ours.get(name) != theirs.get(name))
        else:
            unequal.append(sample)
            keys.append(key)

    def key_of(frozen: Hashable) -> ByEquality:
        hashed = (value for name, value in frozen_fields(frozen).items() if name not in ignored)
        return ByEquality(graph.thaw(frozen), frozen, tuple(hashed))

    return key_of if len(unequal) < len(samples) else None


def hides_counter(walks: Sequence[Foreign], freeze: Function, children: Function) -> bool:
    """Whether the fields keep growing, or shrinking, as play goes round a cycle again and again.
    Each of the walks begins with the same object."""
    cycles = []
    for walk in split_before(walks, lambda position: position is walks[0]):
        for visits in map_reduce(range(len(walk)), walk.__getitem__).values():
            cycles += [
                walk[start : end + 1]
                for start, end in pairwise(visits)
                if _size(freeze(walk[start])) != _size(freeze(walk[end]))
            ]

    def counts(cycle: list[Foreign]) -> bool:
        position, sizes = cycle[-1], []
        for _ in range(LAPS):
            for wanted in cycle[1:]:
                if not (equal := [child for child in children(position) if child == wanted]):
                    return False
                position = equal[0]
            sizes.append(_size(freeze(position)))
            if not (is_sorted(sizes, strict=True) or is_sorted(sizes[::-1], strict=True)):
                return False
        return True

    with suppress(Exception):  # if a search gets there, it will show the error with its line
        return any(map(counts, sorted(cycles, key=len)[:MOST_CYCLES]))
    return True


def symmetry_key(samples: Sequence[Foreign], freeze: Function, thaw: Function) -> Function | None:
    """What `==` compares, as a function of a position, if it only ignores an arrangement."""
    groups = map_reduce(samples, lambda position: position, freeze).values()
    if not all(all_equal(Counter(_leaves(key)) for key in group) for group in groups):
        return None
    try:
        key_of = _compared_by(type(samples[0]).__eq__)
        keys = [key_of(thaw(freeze(sample))) for sample in samples]
    except Exception:  # it has no source, another form, or needs a field that is not kept
        return None
    is_same = len(set(zip(keys, samples, strict=True))) == len(set(keys)) == len(groups)
    return key_of if is_value(tuple(keys), ()) and is_same else None


def _leaves(key: object) -> Iterator[object]:
    if isinstance(key, FrozenDict):
        key = tuple(key.entries.items())
    if isinstance(key, tuple | frozenset):
        for part in key:
            yield from _leaves(part)
    else:
        yield key


def _size(key: Hashable) -> float:
    leaves = (len(leaf) if isinstance(leaf, str) else leaf for leaf in _leaves(key))
    return sum(1 + leaf if isinstance(leaf, int | float) else 1 for leaf in leaves)


def _compared_by(equals: Function) -> Function:
    """For `return f(self) == f(other) and ...`, after any tests of the class: each `f(self)`.

    This alone reads source and not bytecode, since it has to make a function that compiles.
    """
    definition = ast.parse(textwrap.dedent(inspect.getsource(equals))).body[0]
    if not isinstance(definition, ast.FunctionDef) or equals.__closure__:
        raise ValueError
    own, other = (argument.arg for argument in definition.args.args)

    def is_class_test(test: ast.expr) -> bool:
        return isinstance(test, ast.Call) and ast.unparse(test).startswith(f"isinstance({other},")

    def names(node: ast.AST) -> list[ast.Name]:
        return [n for n in ast.walk(node) if isinstance(n, ast.Name) and n.id in (own, other)]

    def compared(test: ast.expr) -> str:
        match test:
            case ast.Compare(left, [ast.Eq()], [right]):
                if all(len({name.id for name in names(side)}) == 1 for side in (left, right)):
                    for name in names(test):
                        name.id = own
                    if ast.dump(left) == ast.dump(right):
                        return ast.unparse(left)
        raise ValueError

    def is_guard(statement: ast.stmt) -> bool:
        match statement:
            case ast.If(ast.UnaryOp(ast.Not(), test), [ast.Return()], []):
                return is_class_test(test)
        return False

    *guards, last = definition.body[bool(ast.get_docstring(definition)) :]
    match last:
        case ast.Return(ast.BoolOp(ast.And(), tests)) if all(map(is_guard, guards)):
            pass
        case ast.Return(ast.Compare() as test) if all(map(is_guard, guards)):
            tests = [test]
        case _:
            raise ValueError
    parts = "".join(f"{compared(test)}, " for test in tests if not is_class_test(test))
    listed = eval(f"lambda {own}: ({parts})", equals.__globals__)
    return lambda position: _hashable(listed(position))


def _hashable(value: Foreign) -> Foreign:
    if type(value) is list or type(value) is tuple:
        return tuple([_hashable(item) for item in value])
    return frozenset(value) if type(value) is set else value
