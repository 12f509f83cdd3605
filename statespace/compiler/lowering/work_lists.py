"""Find flood fills, and turn each into a `for` loop, so that it can be proved independent.

    while todo:                         for cell in work_list(todo, seen):
        cell = todo.pop()                   ...
        ...                                 if is_unseen(other) and test:
        if other not in seen and test:          visit(other)
            seen.add(other)
            todo.append(other)

The new steps do what the old ones did, unless the order of `todo` is unknown and the loop is
independent. Then what an item leads to depends on that item alone, so every order meets the same
items. That holds only if the loop has no other way to look at `seen` or `todo`: this module checks
the variables, and `runtime/order.py` watches for other references to the list.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from inspect import CO_VARARGS, CO_VARKEYWORDS
from itertools import count
from types import CodeType
from typing import Any

from statespace.frontend.bytecode import Operation
from statespace.frontend.control_flow import (
    BasicBlock,
    ControlFlow,
    analysed,
    control_flow,
    cut,
    reached,
)

Steps = list[tuple[str, Any]]

BUILT_INS = ("set", "list", "sorted")  # which must not be redefined
NOISE = ("null", "to_bool")
BRANCHES = ("jump_if", "jump_unless")
TESTING = {  # steps that change nothing
    *("load", "load_cell", "load_global", "load_attr", "const", "copy", "swap", "pop", "jump"),
    *("subscript", "binary", "compare", "contains", "is", "not", "build_tuple", *NOISE, *BRANCHES),
}
NO_ARGUMENT, ONE_ARGUMENT = ("call", (0, ())), ("call", (1, ()))
POPS: list[Steps] = [[NO_ARGUMENT], [("const", 0), ONE_ARGUMENT]]  # from the end, from the front


class _NoFloodFill(Exception):
    pass


def _require(condition: object) -> None:
    if not condition:
        raise _NoFloodFill


@lru_cache(maxsize=4096)
def with_work_lists(code: CodeType) -> ControlFlow:
    """A function's control flow, with its first flood fill rewritten."""
    plain = control_flow(code)
    for block in plain.blocks.values() if not plain.has_try else ():
        match _bare(block.steps):
            case [("load", todo), ("load_attr", "pop"), *_]:
                with suppress(_NoFloodFill):
                    return _FloodFill(code, block.offset, todo).rewritten()
    return plain


def _bare(steps: list[Operation]) -> Steps:
    return [(step.op, step.arg) for step in steps if step.op not in NOISE]


def _last(block: BasicBlock, size: int) -> int:
    """Where a block's last few steps begin, not counting noise."""
    return [at for at, step in enumerate(block.steps) if step.op not in NOISE][-size]


def _ways(block: BasicBlock) -> tuple[int, int]:
    """Where a branch goes if its value is true, and if it is false."""
    _require(block.steps[-1].op in BRANCHES)
    jump, following = block.targets
    return (jump, following) if block.steps[-1].op == "jump_if" else (following, jump)


def _redirect(block: BasicBlock, old: int, new: int) -> None:
    if block.following == old:
        block.following = new
    if old in block.targets:
        block.steps[-1] = block.steps[-1]._replace(arg=new)


class _FloodFill:
    def __init__(self, code: CodeType, head: int, todo: str) -> None:
        self._code, self._head, self._todo = code, head, todo
        self._blocks = {at: b for at, b in cut(code).items() if at in control_flow(code).blocks}
        self._offsets = count(max(self._blocks) + 2)

    def rewritten(self) -> ControlFlow:
        blocks, head, todo = self._blocks, self._head, self._todo
        entry, *others = tests = self._tests()
        done = _ways(entry)[1]
        _require(all(self._is_alike(done, _ways(test)[1]) for test in others))
        for test in tests:
            test.steps[_last(test, 2) :] = [Operation("jump", head, test.steps[-1].line)]
            test.following = None
        after = self._ahead(done)
        inside = [blocks[at] for at in sorted(self._ahead(head) - after)]
        for block in inside if self._landing(entry.offset) == head else ():
            _redirect(block, entry.offset, head)  # a `continue`
        inside = [block for block in inside if block is not entry]
        _require(not any(block.catch or entry.offset in block.targets for block in inside))
        pushes = [(block, *found) for block in inside if (found := self._push_in(block))]
        _require(len({seen for _, seen, _ in pushes}) == 1)
        seen = pushes[0][1]
        steps = [step for block in inside for step in block.steps]
        _require(_uses(steps, todo) == 1 + len(pushes) and _uses(steps, seen) == 2 * len(pushes))
        _require(not any(step.op in ("store_item", "store_attr", "yield") for step in steps))
        self._require_private(seen, entry, done)
        for block, _, item in pushes:
            self._rewrite_push(block, seen, item, inside)
        inside.append(self._rewrite_head(entry, seen, done))
        breaks = list(self._add_breaks([b for b in inside if b.offset != head], after))
        graph = analysed(blocks)
        _require(all(blocks[at].live.isdisjoint((todo, seen)) for at in breaks))
        return graph

    def _landing(self, offset: int) -> int:
        """The first block from here on that does more than jump."""
        for _ in self._blocks:
            block = self._blocks[offset]
            if offset == self._head or any(step.op != "jump" for step in block.steps):
                break
            [offset] = block.targets
        return offset

    def _ahead(self, start: int) -> set[int]:
        """The blocks that come after one, up to the head of the loop."""
        links = {at: [t for t in b.targets if t != self._head] for at, b in self._blocks.items()}
        return reached([start], links)

    def _tests(self) -> list[BasicBlock]:
        """The copies of `while todo`. The first leads into the loop, and the others repeat it."""
        blocks, head = self._blocks, self._head
        tests = [
            block
            for at, block in sorted(blocks.items())
            if head in map(self._landing, block.targets)
            and (at == head or self._landing(at) != head)
        ]
        _require([test.offset < head for test in tests] == [True] + [False] * (len(tests) - 1))
        for test in tests:
            _require(_bare(test.steps)[-2:-1] == [("load", self._todo)] and not test.catch)
            _require(self._landing(_ways(test)[0]) == head != self._landing(_ways(test)[1]))
        return tests

    def _is_alike(self, one: int, other: int) -> bool:
        """Python repeats a short ending, rather than jump to it."""
        a, b = (self._blocks[self._landing(at)] for at in (one, other))
        return a is b or (not a.targets and repr(_bare(a.steps)) == repr(_bare(b.steps)))

    def _push_in(self, block: BasicBlock) -> tuple[str, Steps] | None:
        """The set and the item, if a block is `seen.add(item)` and `todo.append(item)`."""
        steps = [step for step in _bare(block.steps) if step[0] != "jump"]
        halves = steps[: len(steps) // 2], steps[len(steps) // 2 :]
        for add, append in halves, halves[::-1]:
            match add:
                case [("load", seen), ("load_attr", "add"), *item, ("call", (1, ())), ("pop", _)]:
                    is_item = all(op in ("load", "load_cell", "build_tuple") for op, _ in item)
                    wanted = [("load", self._todo), ("load_attr", "append"), *add[2:]]
                    return (seen, item) if is_item and append == wanted else None
        return None

    def _rewrite_push(
        self, push: BasicBlock, seen: str, item: Steps, inside: list[BasicBlock]
    ) -> None:
        """The test `item not in seen` must decide nothing but whether the item is pushed."""
        onward, asking = self._landing(push.targets[0]), [*item, ("load", seen), ("contains", None)]
        for test in reversed([block for block in inside if block.offset < push.offset]):
            bare = _bare(test.steps)[:-1]
            is_negated = bare[-1:] == [("not", None)]
            if bare[: len(bare) - is_negated][-len(asking) :] == asking:
                break
        else:
            raise _NoFloodFill
        if_unseen, if_seen = _ways(test)[:: 1 if is_negated else -1]
        _require(self._landing(if_seen) == onward)
        links = {
            at: [t for t in block.targets if self._landing(t) != onward]
            for at, block in self._blocks.items()
        }
        _require(push.offset in (between := reached([if_unseen], links)))
        for at, block in self._blocks.items():
            if at in between and block is not push:
                _require(all(s.op in TESTING and not _is_in_place(s) for s in block.steps))
            elif at not in between and block is not test:
                _require(between.isdisjoint(block.targets))
        line, todo = test.steps[-1].line, ("load", self._todo)
        at = _last(test, 2 + is_negated)
        test.steps[at : at + 1] = _placed([todo, ("is_seen", None)], line)
        visit = [*item, ("load", seen), todo, ("visit", None), ("jump", push.targets[0])]
        push.steps, push.following = _placed(visit, push.steps[0].line), None

    def _rewrite_head(self, entry: BasicBlock, seen: str, done: int) -> BasicBlock:
        """Split `todo.pop()` from the head, and return the rest of it."""
        head = self._blocks[self._head]
        bare, line = _bare(head.steps), head.steps[0].line
        pops = [pop for pop in POPS if repr(bare[2 : 2 + len(pop)]) == repr(pop)]
        _require(pops)
        end = next(at for at, step in enumerate(head.steps) if step.op == "call") + 1
        rest = BasicBlock(head.offset + 1, None, head.steps[end:], head.following)
        self._blocks[rest.offset] = rest
        head.steps, head.following = [Operation("for_iter", done, line)], rest.offset
        start = [("load", self._todo), ("load", seen), ("work_list", pops[0] is POPS[1])]
        entry.steps[-1:-1] = _placed(start, line)
        return rest

    def _add_breaks(self, inside: list[BasicBlock], after: set[int]) -> Iterator[int]:
        """A way out of a `for` loop has to drop the iterator."""
        for target in sorted(after & {at for block in inside for at in block.targets}):
            offset = next(self._offsets)
            steps = _placed([("pop", None), ("jump", target)], inside[-1].steps[0].line)
            self._blocks[offset] = BasicBlock(offset, None, steps)
            for block in inside:
                _redirect(block, target, offset)
            yield offset

    def _require_private(self, seen: str, entry: BasicBlock, done: int) -> None:
        """Each time the loop begins, `seen` is a new set, to which nothing else refers."""
        code, blocks = self._code, self._blocks
        starred = (code.co_flags & (CO_VARARGS | CO_VARKEYWORDS)).bit_count()
        _require(
            seen not in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + starred]
        )
        stores = {at for at, block in blocks.items() if ("store", seen) in _bare(block.steps)}
        links = {at: [] if at in stores else block.targets for at, block in blocks.items()}
        _require(entry.offset in stores or entry.offset not in reached([done], links))
        for at, block in blocks.items():
            steps = _bare(block.steps)
            for place, (op, name) in enumerate(steps):
                if (op, name) == ("store", seen):
                    _require(at < self._head and _makes_a_set(steps[:place]))
                elif (op, name) == ("load", seen) and at < self._head:
                    _require(_keeps_no_reference(steps[:place], steps[place + 1 :]))


def _placed(steps: Steps, line: int) -> list[Operation]:
    return [Operation(op, arg, line) for op, arg in steps]


def _uses(steps: list[Operation], name: str) -> int:
    ops = ("load", "store", "delete", "load_and_clear")
    return sum(step.op in ops and step.arg == name for step in steps)


def _is_in_place(step: Operation) -> bool:
    return step.op == "binary" and step.arg.endswith("=")


def _makes_a_set(steps: Steps) -> bool:
    match steps:
        case [*_, ("build_set" | "set_update", _)]:
            return True
        case [*_, ("load_global", "set"), ("call", (0, ()))]:
            return True
        case [*_, ("load_global", "set"), ("load" | "load_cell", _), ("call", (1, ()))]:
            return True
    return False


def _keeps_no_reference(before: Steps, after: Steps) -> bool:
    """For the steps on either side of one that loads a set."""
    match after:
        case [("contains", _), *_]:
            return True
        case [("load_attr", "add"), ("load" | "load_cell", _), ("call", (1, ())), *_]:
            return True
        case [("call", (1, ())), *_]:
            return before[-1:] in ([("load_global", name)] for name in BUILT_INS)
    return False
