"""Load the general form, and give each thread that calls it a block of memory."""

import ctypes
import mmap
from collections.abc import Sequence

import numpy as np
from attrs import frozen

from statespace.compiler.backend.machine_code import MachineCode
from statespace.compiler.lowering import memory as at
from statespace.compiler.lowering.assembly import PRELUDE
from statespace.compiler.lowering.python_calls import PythonCall, PythonCaller
from statespace.core.errors import NotCompiled
from statespace.core.record import Words

ARENA_BYTES, MEMO_BYTES = 16 << 20, 48 << 20  # reserved; only what is used counts
ENTRY = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * 5)

# A pool is: the number of blocks, their size, the first one's address, a turn; then their owners.
# A thread is known by its stack, and keeps to its block, which so stays in that core's cache.
CLAIM = f"""
define internal ptr @claim(ptr %pool) alwaysinline {{
entry:
  %here = alloca i8
  %stack = ptrtoint ptr %here to i64
  %me = lshr i64 %stack, 18
  %count = load i64, ptr %pool
  %owners = getelementptr i64, ptr %pool, i64 4
  br label %scan
scan:
  %at = phi i64 [0, %entry], [%next, %onward]
  %mine = getelementptr i64, ptr %owners, i64 %at
  %owner = load atomic i64, ptr %mine monotonic, align 8
  %found = icmp eq i64 %owner, %me
  br i1 %found, label %try, label %onward
onward:
  %next = add i64 %at, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %scan, label %adopt
adopt:
  %turns = getelementptr i64, ptr %pool, i64 3
  %turn = atomicrmw add ptr %turns, i64 1 monotonic
  %other = urem i64 %turn, %count
  %theirs = getelementptr i64, ptr %owners, i64 %other
  store atomic i64 %me, ptr %theirs monotonic, align 8
  br label %try
try:
  %slot = phi i64 [%at, %scan], [%other, %adopt]
  %sizes = getelementptr i64, ptr %pool, i64 1
  %size = load i64, ptr %sizes
  %bases = getelementptr i64, ptr %pool, i64 2
  %base = load ptr, ptr %bases
  %offset = mul i64 %slot, %size
  %block = getelementptr i8, ptr %base, i64 %offset
  %lock = getelementptr i64, ptr %block, i64 {at.LOCK}
  %busy = atomicrmw xchg ptr %lock, i64 1 acquire
  %free = icmp eq i64 %busy, 0
  br i1 %free, label %done, label %adopt
done:
  ret ptr %block
}}
"""
REGISTER_POINTERS = "\n".join(
    f"  %r{number} = getelementptr i64, ptr %m, i64 {number}" for number in range(at.REGISTERS)
)


def _gate(number: int, name: str, routine: str, width: int) -> str:
    """The function that the engines call. On failure it keeps the state, and returns the cause."""
    stores: dict[int, object] = {at.ORDERS: 2, at.FUEL: at.MOST_TURNS}  # one order, doubled
    stores |= dict.fromkeys((at.DEPTH, at.PLACE, at.CHOICES, at.PINNED_HIGH), 0)
    stores |= dict.fromkeys((at.TOP, at.FROZEN, at.ROOT, at.FLOOR), "%arena")
    cleared = "\n".join(f"  store i64 {word}, ptr %r{n}" for n, word in stores.items())
    return f"""
define i64 @{name}(ptr %pool, i64 %words, i64 %number, i64 %out, i64 %rows) nounwind {{
  %m = call ptr @claim(ptr %pool)
{REGISTER_POINTERS}
  %arena = load i64, ptr %r{at.ARENA}
{cleared}
  %base = ptrtoint ptr %m to i64
  %a = sub i64 %words, %base
  %b = shl i64 %number, 1
  %c = sub i64 %out, %base
  %d = sub i64 %rows, %base
  %result = call fastcc i64 @{routine}(ptr %m, i64 %a, i64 %b, i64 %c, i64 %d) noinline
  %failed = icmp eq i64 %result, {at.FAILED}
  br i1 %failed, label %failure, label %success
success:
  store atomic i64 0, ptr %r{at.LOCK} release, align 8
  %count = ashr i64 %result, 1
  ret i64 %count
failure:
  %kept = getelementptr i64, ptr %m, i64 {at.SUSPECT}
  %state = inttoptr i64 %words to ptr
  call void @llvm.memmove.p0.p0.i64(ptr %kept, ptr %state, i64 {8 * width}, i1 false)
  store i64 {number}, ptr %r{at.FAILED_ENTRY}
  %end = load i64, ptr %r{at.ARENA_END}
  store i64 %end, ptr %r{at.LIMIT}
  %error = load i64, ptr %r{at.ERROR}
  %place = load i64, ptr %r{at.PLACE}
  store atomic i64 0, ptr %r{at.LOCK} release, align 8
  %high = shl i64 %error, 24
  %cause = or i64 %high, %place
  %status = xor i64 %cause, -1
  ret i64 %status
}}
"""


def module_with_gates(text: str, entries: dict[str, str], names: Sequence[str], width: int) -> str:
    """A module with a gate for the engines to the routines of some of all the entries."""
    gates = (_gate(list(entries).index(name) + 1, name, entries[name], width) for name in names)
    return "\n".join([text, CLAIM, *gates, PRELUDE])


@frozen
class Image:
    """The general form of some rules, ready to be loaded."""

    modules: tuple[bytes, ...]  # object code
    entries: tuple[str, ...]
    width: int  # of a state, in words
    constants: bytes  # the first words of each block
    unprepared: tuple[
        Sequence[int], Sequence[int]
    ]  # the constants for `prepare` to index and to hash
    remembers: bool  # whether any function is cached
    messages: Sequence[str]
    python_calls: Sequence[PythonCall]


class Machine:
    """Loaded code, and memory for it. Both last as long as this object."""

    def __init__(self, image: Image, threads: int) -> None:
        self._code = MachineCode(*image.modules)
        self.addresses = {name: self._code.address(name) for name in image.entries}
        self._width, self._messages = image.width, image.messages
        self._python = PythonCaller(image.python_calls)
        if (status := self._load(image, threads)) < 0:
            raise NotCompiled(f"a constant table: {self.cause(status)[1]}")

    def cause(self, status: int) -> tuple[str, str]:
        """The place at which an entry failed, and the reason."""
        error, place = divmod(~status, 1 << 24)  # what those registers held
        reason = "an exception" if error & 1 else self._messages[error // 2]
        return self._messages[place // 2], reason

    def _load(self, image: Image, threads: int) -> int:
        """Give each block the constants, with their dicts indexed. Return `prepare`'s status."""
        words, unprepared = np.frombuffer(image.constants, np.int64), image.unprepared
        memo = MEMO_BYTES * image.remembers
        room = 8 * (len(words) + 160 * len(unprepared[0]) + 64 * at.MOST_WIDTH + 32 * len(words))
        size = -(-(room + memo + ARENA_BYTES) // mmap.PAGESIZE) * mmap.PAGESIZE
        count = threads + 3  # two for other threads, and one to try things out in
        self._memory = mmap.mmap(-1, count * size, access=mmap.ACCESS_COPY)
        self.blocks = np.frombuffer(self._memory, np.int64).reshape(count, -1)
        self._pool = np.array([1, size, self.blocks.ctypes.data, 0, *[0] * count], np.int64)
        self.pool = self._pool.ctypes.data
        first = self.blocks[0]
        first[: len(words)] = words
        first[at.ARENA], first[at.LIMIT] = 8 * len(words), room
        first[at.CALLBACK] = ctypes.cast(self._python.callback, ctypes.c_void_p).value
        lists = [np.array([len(each), *each, *[0] * self._width], np.int64) for each in unprepared]
        prepare = ENTRY(self.addresses["prepare"])
        status: int = prepare(self.pool, lists[0].ctypes.data, 0, lists[1].ctypes.data, 0)
        used = int(first[at.TOP])
        first[at.MEMO_START], first[at.MEMO_TOP] = used, used + 8 * at.MEMO_SLOTS
        first[at.ARENA], first[at.LIMIT], first[at.ARENA_END] = used + memo, size, size
        self.blocks[1:, : used // 8] = first[: used // 8]
        self._pool[0] = count - 1
        self._spare = np.array([1, size, self.blocks[-1].ctypes.data, 0, 0], np.int64)
        self.spare_pool = self._spare.ctypes.data
        return status

    def suspects(self) -> list[tuple[Words, str]]:
        """In each block of the pool, the last state on which an entry gave up, and its name."""
        names, end = ["", *self.addresses], at.SUSPECT + self._width
        failed = [block for block in self.blocks[:-1] if block[at.FAILED_ENTRY]]
        return [(tuple(b[at.SUSPECT : end].tolist()), names[b[at.FAILED_ENTRY]]) for b in failed]
