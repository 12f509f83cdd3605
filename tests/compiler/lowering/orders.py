"""Functions of a set of ints, which give an int. See `test_set_order.py`.

A `free_` one is proved not to depend on the order, for any size. A `tried_` one does not depend on
it either, but is run in all orders. A `bound_` one does depend on it.
"""

from dataclasses import dataclass, field
from functools import cache
from itertools import chain, product


@dataclass(frozen=True, order=True)
class Ranked:
    rank: int
    name: int = field(compare=False)


def digest(items):
    total = 0
    for item in items:
        total = (total * 31 + item) % 1009
    return total


def doubled(s):
    for x in s:
        if x % 3:
            yield 2 * x


def add_to(found, x):
    found.append(x)


def free_consumers(s):
    return sum(s) + min(s) + max(x % 7 for x in s) + any(x > 5 for x in s) + len({x % 3 for x in s})


def free_sorting(s):
    halves = [x // 2 for x in s]
    halves.sort(reverse=True)
    return digest(sorted(s, key=lambda x: -x) + halves + sorted(doubled(s)))


def free_reductions(s):
    total = mask = 0
    is_odd = False
    for x in s:
        total += x
        total -= 1
        mask |= 1 << x
        if x % 2:
            is_odd = True
    return total + mask + is_odd


def free_gathering(s):
    found, seen = [], set()
    for x in s:
        row = [0] * 3
        row[x % 3] = x
        found += row
        found.extend(y for y in s if y < x)
        add_to(found, x)
        seen.add(x // 2)
    return digest(sorted(found + [*s])) + sum(x in seen for x in s) + (3 in found)  # noqa: RUF005


def free_early_exit(s):
    for x in s:
        for y in s:
            if x + y == 12:
                return 1
    return 0


def free_break(s):
    is_found = False
    for x in s:
        if any(x == 2 * y for y in s):
            is_found = True
            break
    return int(is_found)


def free_dicts_and_products(s):
    squares = {x: x * x for x in s}
    pairs = [a * b for a, b in product(s, (1, 2))]
    return sum(dict(squares).values()) + sum(pairs) + len(set().union(*{(x, 0) for x in s}))


def free_best_by_key(s):
    return min(s, key=lambda x: (x % 3, x)) + sum(map(abs, chain(s, s)))


def tried_flood_fill(s):
    todo, seen = list(s), set(s)
    while todo:
        if (x := todo.pop() // 2) not in seen:
            seen.add(x)
            todo.append(x)
    return sum(seen)


def tried_unpacking(s):
    a, b, c = s
    return a * b * c


def tried_pop(s):
    rest = set(s)
    return rest.pop() + sum(rest)


def tried_running_best(s):
    best = 0
    for x in s:
        best = max(best, x)
    return best


def bound_one_order_in_six(s):
    return int(tuple(s) == (2, 1, 4))


def bound_first(s):
    return next(iter(s))


def bound_first_match(s):
    for x in s:
        if x > 1:
            return x
    return 0


def bound_two_exits(s):
    for x in s:
        if x == 2:
            return 1
        if x == 4:
            return 2
    return 0


def bound_last(s):
    for x in s:  # noqa: B007
        pass
    return x


def bound_last_in_a_closure(s):
    x = 0

    def read():
        return x

    for x in s:  # noqa: B007
        pass
    return read()


def bound_nonlocal(s):
    last = 0

    def note(x):
        nonlocal last
        last = x

    for x in s:
        note(x)
    return last


def bound_walrus(s):
    return all((last := x) for x in s) * last


def bound_mixed_reduction(s):
    total = 0
    for x in s:
        total *= 2
        total += x
    return total


def bound_reduction_that_is_read(s):
    total = 0
    for x in s:
        total += x * total + 1
    return total


def bound_text(s):
    text = ""
    for x in s:
        text += str(x)
    return int(text)


def bound_float_sum(s):
    total = 0.0
    for x in s:
        total += {1: 1e16, 2: 1.0, 4: -1e16}[x]
    return int(total)


def bound_built_in_float_sum(s):
    return int(sum({1: 1e16, 2: 1.0, 4: -1e16}[x] for x in s))


def bound_tie_in_min(s):
    return min(s, key=lambda x: x % 2)


def bound_tie_of_equals(s):
    return int(max(x == 2 or 1 for x in s) is True)


def bound_tie_in_sorted(s):
    return sorted(s, key=lambda x: x % 2)[0]


def bound_tie_of_objects(s):
    return sorted(Ranked(x % 2, x) for x in s)[0].name


def bound_pop(s):
    return set(s).pop()


def bound_position(s):
    return sum(at * x for at, x in enumerate(s))


def bound_bag_that_is_read(s):
    found = []
    for x in s:
        if len(found) < 2:
            found.append(x)
    return sum(found)


def bound_bag_with_an_alias(s):
    found = []
    box = (found,)
    for x in s:
        found.append(x)
    return box[0][0]


def bound_bag_left_early(s):
    found = []
    for x in s:
        if x == 2:
            break
        found.append(x)
    return len(found)


def bound_set_that_is_read(s):
    seen = set()
    seen.update(x for x in s if x // 2 not in seen)
    return len(seen)


def bound_store(s):
    cells = [0]
    for x in s:
        cells[0] = x
    return cells[0]


def bound_shared_iterator(s):
    weights = iter((1, 10, 100))
    return sum(x * next(weights) for x in s)


def bound_rest_of_an_iterator(s):
    members = iter(s)
    return any(x == 2 for x in members) + sum(members)


def bound_exception(s):
    total = 0
    try:
        for x in s:
            total += 8 // (x - 2)
    except ZeroDivisionError:
        return total
    return 0


def bound_exception_after_an_exit(s):
    try:
        return int(any(4 // (4 - x) for x in s))
    except ZeroDivisionError:
        return 7


def bound_dict_of_a_set(s):
    return digest(dict.fromkeys(s, 0).copy())


def bound_value_for_a_key(s):
    return {x % 2: x for x in s}[0]


def bound_stored_generator(s):
    return next([(x for x in s)][0])


@cache
def _cached_first(s):
    return [*s][0]  # noqa: RUF015


def bound_cached(s):
    return _cached_first(s)


def bound_text_of_a_set(s):
    return int(str(set(s))[1])


def named(prefix):
    return [function for name, function in globals().items() if name.startswith(prefix)]


# Flood fills


def free_flood_fill(s):
    todo = [x for x in s if x < 9]
    seen = set(todo)
    while todo:
        x = todo.pop()
        for y in x + 2, x + 3:
            if y in s and y not in seen:
                seen.add(y)
                todo.append(y)
    return len(seen)


def free_flood_fill_that_returns(s):
    todo = [x for x in s if x < 9]
    seen = set(todo)
    while todo:
        x = todo.pop()
        if x == 4:
            return 1
        for y in x + 2, x + 3:
            if y in s and y not in seen:
                seen.add(y)
                todo.append(y)
    return 0


def free_flood_fill_that_counts(s):
    first = s - {7, 9}
    seen = set(first)
    todo, total = list(seen), 0
    while todo:
        x = todo.pop(0)
        total += 1
        if x == 1:
            continue
        for y in x + 2, x + 3:
            if y not in seen and 0 <= y < 20:
                todo.append(y)
                seen.add(y)
    return total


def free_flood_fill_that_breaks(s):
    todo = [x for x in s if x < 9]
    seen = set(todo)
    found = 0
    while todo:
        x = todo.pop()
        if x == 9:
            found = 1
            break
        for y in x + 2, x + 3:
            if y in s and y not in seen:
                seen.add(y)
                todo.append(y)
    return found


def free_flood_fill_from_one_place(s):
    todo, total = [min(s)], 0
    seen = set(todo)
    while todo:
        x = todo.pop()
        total = (total * 31 + x) % 1009
        for y in x + 2, x + 3:
            if y in s and y not in seen:
                seen.add(y)
                todo.append(y)
    return total


def bound_flood_fill_that_returns_its_item(s):
    todo = [x for x in s if x < 9]
    seen = set(todo)
    while todo:
        x = todo.pop()
        if x > 1:
            return x
        for y in x + 2, x + 3:
            if y in s and y not in seen:
                seen.add(y)
                todo.append(y)
    return 0


def bound_flood_fill_that_counts_its_steps(s):
    todo = [x for x in s if x < 9]
    seen = set(todo)
    steps = 0
    while todo:
        x = todo.pop()
        steps += 1
        if x == 2:
            return steps
        for y in x + 2, x + 3:
            if y in s and y not in seen:
                seen.add(y)
                todo.append(y)
    return 0


def bound_flood_fill_that_reads_its_set_after_a_break(s):
    todo = [x for x in s if x < 9]
    seen = set(todo)
    while todo:
        x = todo.pop()
        if x == 1:
            break
        for y in x + 2, x + 3:
            if y < 9 and y not in seen:
                seen.add(y)
                todo.append(y)
    return len(seen)


def bound_flood_fill_that_sees_its_set(s):
    todo = [x for x in s if x < 9]
    seen = set(todo)
    alias, total = seen, 0
    while todo:
        x = todo.pop()
        total += x * len(alias)
        for y in x + 2, x + 3:
            if y < 9 and y not in seen:
                seen.add(y)
                todo.append(y)
    return total


def bound_flood_fill_that_sees_its_list(s):
    todo = [x for x in s if x < 9]
    seen = set(todo)
    alias, total = todo, 0
    while todo:
        x = todo.pop()
        total += x * len(alias)
        for y in x + 2, x + 3:
            if y in s and y not in seen:
                seen.add(y)
                todo.append(y)
    return total


def bound_flood_fill_that_sees_what_is_left(s):
    todo = [x for x in s if x < 9]
    seen = set(todo)
    alias = todo
    while todo:
        x = todo.pop()
        if x == 2:
            break
        for y in x + 2, x + 3:
            if y in s and y not in seen:
                seen.add(y)
                todo.append(y)
    return len(alias)


def bound_flood_fill_that_credits_the_first_to_come(s):
    todo = [x for x in s if x < 9]
    seen = set(todo)
    total = 0
    while todo:
        x = todo.pop()
        for y in x + 2, x + 3:
            if y not in seen and y < 5 + x // 4 * 2 + 2:
                seen.add(y)
                todo.append(y)
                total += x
    return total


def flood_fill_that_may_raise_first(s):
    todo = [x for x in s if x < 9]
    seen = set(todo)
    while todo:
        x = todo.pop()
        if 4 // (x - 1) == 4:
            return 1
        for y in x + 2, x + 3:
            if y in s and y not in seen:
                seen.add(y)
                todo.append(y)
    return 0
