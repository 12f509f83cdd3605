"""Numbers in which each state variable has a term of its own.

A packed board is one: the sum of a table look-up for each cell. Shifts, masks and divisions that
move cells about keep that form, so a cell can be followed through them without knowing its value.
"""

from collections.abc import Callable
from functools import reduce
from operator import add, or_, xor

Table = tuple[int, ...]  # a number for each value that a variable has in the box at hand

JOINS: dict[str, Callable[[int, int], int]] = {"add": add, "or": or_, "xor": xor}


class Terms:
    """A constant and a table for each of some variables, all joined by `op`.

    If there are `masks`, each term keeps to its own bits, so that any of the joins will do.
    """

    __slots__ = ("_separated", "constant", "masks", "op", "support", "tables")

    def __init__(
        self,
        op: str,
        constant: int,
        tables: dict[int, Table],
        support: int,
        masks: dict[int, int] | None = None,
    ) -> None:
        self.op, self.constant, self.tables, self.masks = op, constant, tables, masks
        self.support = support  # a bit for each variable on whose set of values this rests
        self._separated: Terms | bool | None = None

    def separated(self) -> "Terms | None":
        """The same number with `masks`, if no two variables have a say in one bit."""
        if self.masks is not None:
            return self
        if self._separated is None:
            self._separated = self._try_to_separate() or False
        return self._separated or None  # type: ignore[return-value]

    def _try_to_separate(self) -> "Terms | None":
        """Vary one variable at a time. Changes to different bits cannot affect each other."""
        base = reduce(JOINS[self.op], (table[0] for table in self.tables.values()), self.constant)
        tables, masks, taken = {}, {}, 0
        for variable, table in self.tables.items():
            if self.op == "add":
                whole = [base - table[0] + each for each in table]
            elif self.op == "xor":
                whole = [base ^ table[0] ^ each for each in table]
            else:
                whole = [self.constant | each for each in table]
            first = self.constant if self.op == "or" else base
            mask = reduce(or_, [each ^ first for each in whole])
            if not mask or mask & taken:
                return None
            tables[variable], masks[variable] = tuple([each & mask for each in whole]), mask
            taken |= mask
        return Terms("or", base & ~taken, tables, self.support, masks)

    def joined_by(self, op: str) -> "Terms | None":
        return self if op == self.op or len(self.tables) == 1 else self.separated()

    def bounds(self) -> tuple[int, int] | None:
        if summed := self.joined_by("add"):
            constant, tables = summed.constant, summed.tables.values()
            return constant + sum(map(min, tables)), constant + sum(map(max, tables))
        lows = [self.constant, *map(min, self.tables.values())]
        if min(lows) < 0:
            return None
        ones = reduce(or_, (reduce(or_, table) for table in self.tables.values()), self.constant)
        return max(lows) if self.op == "or" else 0, ones


Known = Terms | int


def function_of(variable: int, table: Table, support: int) -> Known:
    """One term. Its constant is always 0."""
    if table.count(table[0]) == len(table):
        return table[0]
    return Terms("add", 0, {variable: table}, support)


def _made(
    op: str,
    constant: int,
    tables: dict[int, Table],
    support: int,
    masks: dict[int, int] | None = None,
) -> Known:
    join, varying = JOINS[op], {}
    for variable, table in tables.items():
        if table.count(table[0]) == len(table):
            constant = join(constant, table[0])
        else:
            varying[variable] = table
    if len(varying) > 1:
        return Terms(op, constant, varying, support, masks and {at: masks[at] for at in varying})
    for variable, table in varying.items():
        return function_of(variable, tuple([join(constant, each) for each in table]), support)
    return constant


def _each(op: str, terms: Terms, change: Callable[[int], int]) -> Known:
    """For a change that distributes over the join."""
    tables = {at: tuple(map(change, table)) for at, table in terms.tables.items()}
    return _made(op, change(terms.constant), tables, terms.support)


def _joined(op: str, a: Known, b: Known) -> Known | None:
    x, y = (Terms(op, n, {}, 0) if isinstance(n, int) else n.joined_by(op) for n in (a, b))
    if not (x and y):
        return None
    join, tables = JOINS[op], x.tables | y.tables
    shared = x.tables.keys() & y.tables.keys()
    for variable in shared:
        tables[variable] = tuple(map(join, x.tables[variable], y.tables[variable]))
    return (_made if shared else Terms)(
        op, join(x.constant, y.constant), tables, x.support | y.support
    )


def bits_of_terms(terms: Terms, shift: int, mask: int) -> Known | None:
    """`terms >> shift & mask`."""
    if (apart := terms.separated()) is None or apart.masks is None:
        return None if terms.op == "add" else _each(terms.op, terms, lambda n: n >> shift & mask)
    wanted, tables, masks = mask << shift, {}, {}
    for variable, own in apart.masks.items():
        if own & wanted:
            table, masks[variable] = apart.tables[variable], own >> shift & mask
            is_kept = not shift and not own & ~wanted
            tables[variable] = table if is_kept else tuple([n >> shift & mask for n in table])
    return _made("or", apart.constant >> shift & mask, tables, terms.support, masks)


def _both(a: Terms, b: Terms) -> Known | None:
    """`a & b`, if each bit that varies in both does so with the same variable."""
    x, y = a.separated(), b.separated()
    if not (x and y and x.masks and y.masks):
        return None
    tables, masks, taken = {}, {}, 0
    for variable, table in (x.tables | y.tables).items():
        mask = masks[variable] = x.masks.get(variable, 0) | y.masks.get(variable, 0)
        if mask & taken:
            return None
        taken, zeros = taken | mask, (0,) * len(table)
        pairs = zip(x.tables.get(variable, zeros), y.tables.get(variable, zeros), strict=True)
        tables[variable] = tuple([(p | x.constant) & (q | y.constant) & mask for p, q in pairs])
    return _made("or", x.constant & y.constant & ~taken, tables, a.support | b.support, masks)


def _divided(terms: Terms, divisor: int, part: int) -> Known | None:
    """The quotient (part 0) or the remainder (part 1), if the remainders add up with no carry."""
    if not (summed := terms.joined_by("add")):
        return None
    base = summed.constant + sum(table[0] for table in summed.tables.values())
    first, tables = divmod(base, divisor), {}
    least = most = first[1]
    for variable, table in summed.tables.items():
        pairs = [divmod(base - table[0] + each, divisor) for each in table]
        remainders = [remainder - first[1] for _, remainder in pairs]
        least, most = least + min(remainders), most + max(remainders)
        tables[variable] = tuple([pair[part] - first[part] for pair in pairs])
    return (
        _made("add", first[part], tables, terms.support) if 0 <= least <= most < divisor else None
    )


def operate(op: str, args: list[Known], data: tuple[int, ...]) -> Known | None:
    """An operation of the IR on numbers that have several variables between them.

    None if its result has no such form.
    """
    match op, args:
        case "add" | "or" | "xor", (a, b):
            return _joined(op, a, b)
        case "sub", (a, b):
            minus = -b if isinstance(b, int) else operate("mul", [b, -1], ())
            return None if minus is None else _joined("add", a, minus)
        case "and" | "mul", (int() as a, Terms() as b):
            return operate(op, [b, a], ())
        case "mul", (Terms() as a, int(factor)) if summed := a.joined_by("add"):
            return _each("add", summed, factor.__mul__)
        case "shl", (Terms() as a, int(places)):
            return _each(a.op, a, places.__rlshift__)
        case "shr", (Terms() as a, int(places)):
            return bits_of_terms(a, places, -1)
        case "and", (Terms() as a, int(mask)):
            return bits_of_terms(a, 0, mask)
        case "and", (Terms() as a, Terms() as b):
            return _both(a, b)
        case "floordiv" | "mod", (Terms() as a, int(divisor)) if divisor > 0:
            return _divided(a, divisor, int(op == "mod"))
        case "popcount", (Terms() as a,) if (apart := a.separated()) and _is_within(a, 0):
            return _each("add", apart, int.bit_count)
        case "field", (Terms() as a,):
            offset, width, high = data
            bits = bits_of_terms(a, offset, full := (1 << width) - 1)
            return bits if bits is None or high >= full or _is_within(bits, 0, high) else None
        case "within", (a,) if _is_within(a, *data):
            return a
    return None


def _is_within(number: Known, low: int, high: int | None = None) -> bool:
    bounds = (number, number) if isinstance(number, int) else number.bounds()
    return bounds is not None and low <= bounds[0] and (high is None or bounds[1] <= high)
