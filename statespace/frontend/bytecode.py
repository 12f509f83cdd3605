"""Translate the bytecode of CPython 3.11 to 3.14 into steps that are the same for all of them.

The steps work on a stack, which is as deep as CPython's wherever an exception can be caught.
A call has two slots under its arguments: the callee, and either `null` or a first argument.
"""

import dis
import sys
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple

OLDEST, NEWEST = (3, 11), (3, 14)
VERSION = sys.version_info[:2]


class Operation(NamedTuple):
    op: str
    arg: Any = None
    line: int = 0

    def __str__(self) -> str:
        return self.op if self.arg is None and self.op != "const" else f"{self.op} {self.arg!r}"


class Catch(NamedTuple):
    """Where an exception goes, and how much of the stack it leaves."""

    target: int
    depth: int
    pushes_offset: bool


class Translated(NamedTuple):
    """The steps of one instruction."""

    offset: int
    steps: list[Operation]
    catch: Catch | None


JUMPS = {"jump", "jump_if", "jump_unless", "for_iter", "delegate"}  # `arg` is the target's offset
ENDINGS = {"jump", "return", "raise", "reraise"}  # the next step does not follow these

IDLE = {
    *("RESUME", "NOP", "PRECALL", "EXTENDED_ARG", "COPY_FREE_VARS", "NOT_TAKEN", "KW_NAMES"),
    *("END_FOR", "END_SEND"),  # `for_iter` and `delegate` drop their iterator themselves
}
WITH_ARGVAL = {
    "const": "LOAD_CONST LOAD_SMALL_INT",
    "load": "LOAD_FAST LOAD_FAST_CHECK LOAD_FAST_BORROW LOAD_CLOSURE",
    "load_and_clear": "LOAD_FAST_AND_CLEAR",
    "store": "STORE_FAST",
    "delete": "DELETE_FAST",
    "make_cell": "MAKE_CELL",
    "load_cell": "LOAD_DEREF",
    "store_cell": "STORE_DEREF",
    "store_attr": "STORE_ATTR",
    "store_global": "STORE_GLOBAL",
    "import_name": "IMPORT_NAME",
    "import_from": "IMPORT_FROM",
    "jump": "JUMP_FORWARD JUMP_BACKWARD JUMP_BACKWARD_NO_INTERRUPT",
    "jump_if": "POP_JUMP_IF_TRUE",
    "jump_unless": "POP_JUMP_IF_FALSE",
    "for_iter": "FOR_ITER",
    "delegate": "SEND",
    "set_function_attribute": "SET_FUNCTION_ATTRIBUTE",
}
SAME_NAME = """COPY SWAP BUILD_TUPLE BUILD_LIST BUILD_SET BUILD_MAP BUILD_STRING BUILD_SLICE
    LIST_APPEND LIST_EXTEND SET_ADD SET_UPDATE MAP_ADD DICT_UPDATE DICT_MERGE UNPACK_SEQUENCE
    BUILD_CONST_KEY_MAP MATCH_CLASS MATCH_SEQUENCE MATCH_MAPPING MATCH_KEYS GET_LEN TO_BOOL
    GET_ITER LIST_TO_TUPLE PUSH_EXC_INFO CHECK_EXC_MATCH"""
RENAMED = {opname: op for op, opnames in WITH_ARGVAL.items() for opname in opnames.split()}
RENAMED |= {opname: opname.lower() for opname in SAME_NAME.split()}

Steps = list[tuple[str] | tuple[str, object]]

FIXED: dict[str, Steps] = {
    "POP_TOP": [("pop",)],
    "POP_ITER": [("pop",)],
    "POP_EXCEPT": [("pop",)],
    "PUSH_NULL": [("null",)],
    "BINARY_SUBSCR": [("subscript",)],
    "STORE_SUBSCR": [("store_item",)],
    "DELETE_SUBSCR": [("delete_item",)],
    "BINARY_SLICE": [("build_slice", 2), ("subscript",)],
    "STORE_SLICE": [("build_slice", 2), ("store_item",)],
    "UNARY_NOT": [("not",)],
    "UNARY_NEGATIVE": [("unary", "neg")],
    "UNARY_POSITIVE": [("unary", "pos")],
    "UNARY_INVERT": [("unary", "invert")],
    "INTRINSIC_UNARY_POSITIVE": [("unary", "pos")],
    "INTRINSIC_LIST_TO_TUPLE": [("list_to_tuple",)],
    "INTRINSIC_STOPITERATION_ERROR": [],
    "GET_YIELD_FROM_ITER": [("get_iter",)],
    "RETURN_GENERATOR": [("const", None)],
    "YIELD_VALUE": [("yield",)],
    "RETURN_VALUE": [("return",)],
    "RERAISE": [("reraise",)],
    "LOAD_ASSERTION_ERROR": [("const", AssertionError)],
    "FORMAT_SIMPLE": [("const", ""), ("format",)],
    "FORMAT_WITH_SPEC": [("format",)],
    "BEFORE_WITH": [("unsupported", "a with statement")],
    "LOAD_SPECIAL": [("unsupported", "a with statement")],
    "WITH_EXCEPT_START": [("unsupported", "an exception in a with statement")],
    "LOAD_BUILD_CLASS": [("unsupported", "a class defined inside a function")],
    "DELETE_ATTR": [("unsupported", "deleting an attribute")],
}
CONVERSIONS = (None, str, repr, ascii)
COMMON_CONSTANTS = (AssertionError, NotImplementedError)


def unknown_version() -> str | None:
    """Why this Python's bytecode cannot be read, if it cannot."""
    if sys.implementation.name == "cpython" and OLDEST <= VERSION <= NEWEST:
        return None
    running = f"{sys.implementation.name} {VERSION[0]}.{VERSION[1]}"
    return "the compiler knows CPython {}.{} to {}.{}, not ".format(*OLDEST, *NEWEST) + running


def translate(code: CodeType) -> Iterator[Translated]:
    """Yield each instruction's steps, in the order of the bytecode."""
    bytecode = dis.Bytecode(code)
    instructions, entries = list(bytecode), bytecode.exception_entries  # type: ignore[attr-defined]
    opnames = {each.offset: each.opname for each in instructions}

    def catch_at(offset: int) -> Catch | None:
        entry = next((entry for entry in entries if entry.start <= offset < entry.end), None)
        if entry and opnames[entry.target] == "CLEANUP_THROW":  # nothing throws into a generator
            return catch_at(entry.target)
        return entry and Catch(entry.target, entry.depth, entry.lasti)

    steps: Steps
    line, keywords, last = code.co_firstlineno, (), ""
    for instruction in instructions:
        line = (instruction.positions and instruction.positions.lineno) or line
        if instruction.opname == "KW_NAMES":
            keywords = code.co_consts[instruction.arg or 0]
        elif instruction.opname == "LOAD_CONST" and isinstance(instruction.argval, tuple):
            names = instruction.argval
        if instruction.opname == "CALL":
            steps, keywords = [("call", (instruction.arg, keywords))], ()
        elif instruction.opname == "CALL_KW":
            steps = [("pop",), ("call", (instruction.arg, names))]
        elif (last, instruction.opname) == ("LOAD_COMMON_CONSTANT", "IS_OP") or (
            last == "END_FOR" and VERSION >= (3, 13)
        ):
            steps = []
        else:
            steps = _steps_of(instruction)
        placed = [Operation(*step)._replace(line=line) for step in steps]
        yield Translated(instruction.offset, placed, catch_at(instruction.offset))
        last = instruction.opname


def _steps_of(instruction: dis.Instruction) -> Steps:
    name = instruction.opname.replace("_FORWARD_IF", "_IF").replace("_BACKWARD_IF", "_IF")
    name = instruction.argrepr if name == "CALL_INTRINSIC_1" else name
    flags, value = instruction.arg or 0, instruction.argval
    null: Steps = [("null",)] if flags & 1 else []
    if name in IDLE:
        return []
    if name in FIXED:
        return FIXED[name]
    if name in RENAMED:
        return [(RENAMED[name], value)]
    match name:
        case "LOAD_FAST_LOAD_FAST" | "LOAD_FAST_BORROW_LOAD_FAST_BORROW":
            return [("load", value[0]), ("load", value[1])]
        case "STORE_FAST_LOAD_FAST":
            return [("store", value[0]), ("load", value[1])]
        case "STORE_FAST_STORE_FAST":
            return [("store", value[0]), ("store", value[1])]
        case "RETURN_CONST":
            return [("const", value), ("return",)]
        case "LOAD_COMMON_CONSTANT":
            # 3.14 has a second copy of `any(... for ...)`, which it takes if `any` is the
            # built-in. This, and the `is` that follows, always choose the ordinary copy.
            is_test = flags >= len(COMMON_CONSTANTS)
            return [("pop",), ("const", False)] if is_test else [("const", COMMON_CONSTANTS[flags])]
        case "LOAD_GLOBAL":
            return [*null, ("load_global", value)]
        case "LOAD_METHOD":
            return [("load_attr", value), ("null",)]
        case "LOAD_ATTR":
            return [("load_attr", value), *(null if VERSION >= (3, 12) else [])]
        case "LOAD_SUPER_ATTR":
            return [("load_super_attr", value), *null]
        case "BINARY_OP":
            symbol = instruction.argrepr
            return [("subscript",) if symbol == "[]" else ("binary", symbol)]
        case "COMPARE_OP":
            is_truth = VERSION >= (3, 13) and flags & 16
            return [("compare", value), ("to_bool",)] if is_truth else [("compare", value)]
        case "IS_OP" | "CONTAINS_OP":
            test = "is" if name == "IS_OP" else "contains"
            return [(test,), ("not",)] if flags else [(test,)]
        case "POP_JUMP_IF_NONE" | "POP_JUMP_IF_NOT_NONE":
            return [
                ("const", None),
                ("is",),
                ("jump_unless" if "NOT" in name else "jump_if", value),
            ]
        case "JUMP_IF_TRUE_OR_POP" | "JUMP_IF_FALSE_OR_POP":
            return [("copy", 1), ("jump_if" if "TRUE" in name else "jump_unless", value), ("pop",)]
        case "UNPACK_EX":
            return [("unpack_starred", (flags & 255, flags >> 8))]
        case "CONVERT_VALUE":
            return [("convert", CONVERSIONS[flags])]
        case "FORMAT_VALUE":
            spec: Steps = [] if flags & 4 else [("const", "")]
            conversion: Steps = [("swap", 2), ("convert", CONVERSIONS[flags & 3]), ("swap", 2)]
            return [*spec, *(conversion if flags & 3 else []), ("format",)]
        case "CALL_FUNCTION_EX":  # the keywords are a dict, or `null`
            return (
                [("call_starred",)]
                if null or VERSION >= (3, 14)
                else [("null",), ("call_starred",)]
            )
        case "MAKE_FUNCTION":
            given = (flag for flag in (8, 4, 2, 1) if flags & flag)
            return [("make_function",), *(("set_function_attribute", flag) for flag in given)]
        case "RAISE_VARARGS" if flags:
            return [("pop",), ("raise",)] if flags == 2 else [("raise",)]
        case "RAISE_VARARGS":
            return [("unsupported", "a bare raise"), ("reraise",)]
    return [("unsupported", f"the instruction {name}")]
