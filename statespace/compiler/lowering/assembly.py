"""The text of one LLVM function, built an instruction at a time."""

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import Factory, define

from statespace.compiler.lowering.memory import DICT_SIZE, FAILED, REGISTERS

# Tags tell LLVM which accesses cannot overlap: one for each register and each field, and one
# for the contents of arrays.
CONTENTS = REGISTERS + DICT_SIZE
PRELUDE = "\n".join(
    [
        '!0 = !{!"memory"}',
        "!2 = !{}",
        '!1 = !{!"branch_weights", i32 2000, i32 1}',
        *(f'!{100 + tag} = !{{!"tag {tag}", !0}}' for tag in range(CONTENTS + 1)),
        *(f"!{200 + tag} = !{{!{100 + tag}, !{100 + tag}, i64 0}}" for tag in range(CONTENTS + 1)),
    ]
)

Operand = str | int


@define(eq=False)
class Label:
    """A basic block."""

    name: str
    lines: list[str] = Factory(list)
    ended: bool = False


class Assembly:
    """All words are i64. `%m` points to the thread's block of memory."""

    def __init__(self) -> None:
        self._labels: list[Label] = []
        self._slots: list[str] = []
        self.size = 0
        self.label = self.new_label()
        self.nowhere = Label("", ended=True)  # the current block while another awaits its end

    def new_label(self) -> Label:
        self._labels.append(Label(f"b{len(self._labels)}"))
        return self._labels[-1]

    @contextmanager
    def inside(self, label: Label) -> Iterator[None]:
        """Add to another block for a while."""
        current, self.label = self.label, label
        try:
            yield
        finally:
            self.label = current

    def do(self, instruction: str) -> None:
        assert not self.label.ended
        self.label.lines.append(instruction)

    def op(self, instruction: str) -> str:
        """Emit an instruction, and name its result."""
        self.size += 1
        self.do(f"%v{self.size} = {instruction}")
        return f"%v{self.size}"

    def math(self, name: str, a: Operand, b: Operand) -> str:
        return self.op(f"{name} i64 {a}, {b}")

    def test(self, relation: str, a: Operand, b: Operand) -> str:
        return self.op(f"icmp {relation} i64 {a}, {b}")

    def both(self, a: str, b: str) -> str:
        if "false" in (a, b):
            return "false"
        return b if a == "true" else a if b == "true" else self.op(f"and i1 {a}, {b}")

    def either(self, a: str, b: str) -> str:
        if "true" in (a, b):
            return "true"
        return b if a == "false" else a if b == "false" else self.op(f"or i1 {a}, {b}")

    def negated(self, test: str) -> str:
        return {"true": "false", "false": "true"}.get(test) or self.op(f"xor i1 {test}, true")

    def select(self, test: str, yes: Operand, no: Operand) -> str:
        return self.op(f"select i1 {test}, i64 {yes}, i64 {no}")

    def slot(self) -> str:
        """A local variable, which LLVM will move to a register."""
        self._slots.append(f"%s{len(self._slots)}")
        return self._slots[-1]

    def pointer(self, offset: Operand, more: Operand = 0) -> str:
        pointer = self.op(f"getelementptr i8, ptr %m, i64 {offset}")
        return self.op(f"getelementptr i8, ptr {pointer}, i64 {more}") if more else pointer

    def read(self, pointer: str, tag: int | None = None) -> str:
        return self.op(f"load i64, ptr {pointer}{_tagged(tag)}")

    def write(self, pointer: str, word: Operand, tag: int | None = None) -> None:
        self.do(f"store i64 {word}, ptr {pointer}{_tagged(tag)}")

    def register(self, number: int) -> str:
        return self.read(self.pointer(8 * number), number)

    def set_register(self, number: int, word: Operand) -> None:
        self.write(self.pointer(8 * number), word, number)

    def field(self, thing: Operand, field: int) -> str:
        return self.read(self.pointer(thing, 8 * field - 1), REGISTERS + field)

    def set_field(self, thing: Operand, field: int, word: Operand) -> None:
        self.write(self.pointer(thing, 8 * field - 1), word, REGISTERS + field)

    def element(self, array: Operand, index: Operand) -> str:
        """Read from an array. The index is doubled, like every int."""
        return self.read(self._element(array, index), CONTENTS)

    def set_element(self, array: Operand, index: Operand, word: Operand) -> None:
        self.write(self._element(array, index), word, CONTENTS)

    def _element(self, array: Operand, index: Operand) -> str:
        return self.op(f"getelementptr i32, ptr {self.pointer(array)}, i64 {index}")

    def end(self, instruction: str) -> None:
        self.do(instruction)
        self.label.ended = True

    def jump(self, target: Label) -> None:
        self.end(f"br label %{target.name}")

    def branch(self, test: str, yes: Label, no: Label, *, likely: bool = False) -> None:
        weights = ", !prof !1" if likely else ""
        self.end(f"br i1 {test}, label %{yes.name}, label %{no.name}{weights}")

    def proceed_if(self, test: str, otherwise: Label, *, likely: bool = False) -> None:
        onward = self.new_label()
        self.branch(test, onward, otherwise, likely=likely)
        self.label = onward

    def text(self, name: str, parameters: int) -> str:
        words = "".join(f", i64 %p{number}" for number in range(parameters))
        lines = [f"define internal fastcc i64 @{name}(ptr noalias %m{words}) nounwind {{"]
        lines += [*(f"{slot} = alloca i64" for slot in self._slots), "br label %b0"]
        for label in self._labels:
            lines += [f"{label.name}:", *label.lines]
            if not label.ended:  # it was being built when its construct proved unsupported
                lines.append(f"ret i64 {FAILED}")
        return "\n".join([*lines, "}"])


def _tagged(tag: int | None) -> str:
    return "" if tag is None else f", !tbaa !{200 + tag}"
