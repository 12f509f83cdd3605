"""Each pass gives the IR that it should, and none, nor the backend, changes what a rule means."""

import ctypes
from functools import partial, reduce
from random import Random
from textwrap import dedent

import pytest

from statespace.compiler.backend.entries import Sizes, module_text
from statespace.compiler.backend.machine_code import MachineCode
from statespace.compiler.ir.builder import Builder, TooManyNodes
from statespace.compiler.ir.interpreter import Interpreter
from statespace.compiler.ir.nodes import SIMPLE, bits_needed
from statespace.compiler.ir.passes import optimised
from statespace.compiler.ir.passes.bit_parallel import match_patterns_at_once
from statespace.compiler.ir.passes.masked_tests import merge_masked_tests
from statespace.compiler.ir.passes.population_count import count_bits_at_once
from statespace.compiler.ir.passes.vector_tests import vectorise_guards
from statespace.compiler.ir.routine import ForEach, Output, Routine


class Board:
    """A state of 20 cells, of two bits each."""

    def __init__(self):
        self.ir = Builder()
        self.state = self.ir.input(2**40 - 1)
        self.cells = [self.ir.field(self.state, 2 * at, 2) for at in range(20)]

    def holds(self, at, piece):
        return self.ir.op("eq", self.cells[at], piece)

    def routine(self, value):
        return Routine("rule", self.state, 0, (Output(1, (value,)),))


def assert_text(routine, text):
    lines = [line.partition("  #")[0].strip() for line in str(routine).splitlines()[1:]]
    assert lines == dedent(text).strip().splitlines()


def test_an_operation_on_a_small_domain_becomes_one_table():
    b = Board()
    value = b.ir.op("mod", b.ir.op("add", b.ir.op("mul", b.cells[1], 7), 3), 5)
    assert_text(b.routine(value), "%0 = field state [2, 2]\n%1 = table %0 [3, 0, 2, 4]\ngive %1")


def test_a_small_domain_of_numbers_beyond_a_word_is_divided_by_a_table():
    b = Board()
    value = b.ir.op("mod", b.ir.op("add", b.cells[1], 2**70), 7)
    assert_text(b.routine(value), "%0 = field state [2, 2]\n%1 = table %0 [2, 3, 4, 5]\ngive %1")


def test_fields_of_two_numbers_share_one_select():
    b = Board()
    test, moved = b.holds(0, 1), b.ir.op("shr", b.state, b.cells[1])
    fields = [[b.ir.field(source, at, 3) for source in (b.state, moved)] for at in (6, 9)]
    chosen = b.ir.assemble((3 * at, b.ir.select(test, *pair)) for at, pair in enumerate(fields))
    assert [node.op for node in b.routine(chosen).nodes()].count("select") == 1


def test_only_the_changed_field_is_written_back():
    b = Board()
    child = b.ir.assemble((2 * at, 3 if at == 1 else cell) for at, cell in enumerate(b.cells))
    assert_text(b.routine(child), "%0 = and state, 0xfffffffff3\n%1 = or %0, 12\ngive %1")


def test_tests_of_several_fields_become_one():
    b = Board()
    line = b.routine(b.ir.all(b.holds(at, 1) for at in range(3)))
    assert_text(merge_masked_tests(line, b.ir), "%0 = field state [0, 6]\n%1 = eq %0, 21\ngive %1")


def test_a_pattern_is_looked_for_everywhere_at_once_by_doubling():
    b = Board()
    lines = (b.ir.all(b.holds(at + step, 3) for step in range(2)) for at in range(8))
    routine = merge_masked_tests(b.routine(b.ir.any(lines)), b.ir)
    wanted = """
        %0 = field state [1, 39]
        %1 = and state, %0
        %2 = shr %1, 2
        %3 = and %1, %2
        %4 = and %3, 0x5555
        %5 = eq %4, 0
        %6 = xor %5, 1
        give %6"""
    assert_text(match_patterns_at_once(routine, b.ir), wanted)


def test_bits_are_counted_at_once():
    b = Board()
    total = b.routine(b.ir.chain("add", (b.ir.field(b.state, 3 * at, 1) for at in range(4))))
    assert_text(count_bits_at_once(total, b.ir), "%0 = and state, 585\n%1 = popcount %0\ngive %1")


def test_the_guards_of_a_loop_become_a_vector_of_tests():
    b = Board()
    guards = tuple(b.ir.all([b.holds(at, 1), b.holds(at + 1, 0)]) for at in range(5))
    loop = ForEach(index := b.ir.input(4), guards)
    routine = Routine("children", b.state, 0, (Output(1, (index,)),), loop)
    wanted = """
        %0 = tests state [15, 1, 60, 4, 240, 16, 960, 64, 0xf00, 256]
        for index in which of %0:
        give index
    """
    assert_text(vectorise_guards(routine, b.ir), wanted)


@pytest.mark.parametrize("seed", range(8))
def test_the_guards_of_an_inner_loop_are_tested_once_for_all_turns_of_the_outer_one(seed):
    b, random = Board(), Random(seed)
    targets = [b.holds(at, 0) for at in range(10, random.randint(16, 20))]
    guards = []
    for source in range(10):
        may_move = [b.holds(source, 1), b.ir.op("lt", b.cells[source - 1], b.cells[source])]
        guards += [b.ir.all([*may_move, is_free]) for is_free in targets]
        guards += [b.holds(random.randrange(20), 2)] * random.randint(0, 1)
    loop = ForEach(index := b.ir.input(len(guards) - 1), tuple(guards))
    routine = vectorise_guards(Routine("children", b.state, 0, (Output(1, (index,)),), loop), b.ir)
    last_target = 3 << 2 * (9 + len(targets))
    vectors = [node.data[::2] for node in routine.nodes() if node.op == "tests"]
    assert sum(masks.count(last_target) for masks in vectors) <= 2

    values = Interpreter({b.state: [random.getrandbits(40) for _ in range(200)]})
    for at, guard in enumerate(guards):
        word, lane = divmod(at, routine.loop.lanes)
        assert [mask >> lane & 1 for mask in values[routine.loop.guards[word]]] == values[guard]


WORDS, STATE_BITS = 3, 150


def random_formula(random, ir, state, samples):
    """Random nodes, each with what plain Python makes of the same operations in every sample."""
    pool = [(number, [number] * len(samples)) for number in (0, 1, -1, 3, 8, -7, 2**40 + 1)]
    for _ in range(12):
        at, width = random.randrange(STATE_BITS), random.choice([1, 1, 2, 2, 3, 9, 70])
        pool.append((ir.field(state, at, width), [s >> at & (1 << width) - 1 for s in samples]))

    def apply(op, *args):
        columns = list(map(SIMPLE[op], *(column for _, column in args)))
        return ir.op(op, *(value for value, _ in args)), columns

    def flag():
        return apply(
            random.choice(["eq", "eq", "lt"]), random.choice(pool), random.choice(pool[:4])
        )

    def holds(at, piece):
        cell = ir.field(state, at, 2), [s >> at & 3 for s in samples]
        return apply("eq", cell, (piece, [piece] * len(samples)))

    def any_line():
        pieces = random.choices(range(3), k=random.randint(1, 2)) * random.randint(1, 4)
        step, places = 2 * random.randint(1, 4), random.sample(range(0, 88, 2), 12)
        cells = ([holds(at + step * i, piece) for i, piece in enumerate(pieces)] for at in places)
        return reduce(partial(apply, "or"), (reduce(partial(apply, "and"), row) for row in cells))

    pool += [any_line() for _ in range(4)]
    for _ in range(40):
        op, (a, b) = random.choice([*SIMPLE, "chain"]), random.choices(pool[3:], k=2)
        if op == "chain":
            made, joiner = flag(), random.choice(["and", "or", "add"])
            for _ in range(6):
                made = apply(joiner, made, flag())
        elif op == "select":
            made = apply(op, flag(), a, b)
        elif op in ("popcount", "bit_length"):
            made = apply(op, random.choice(pool[7:19]))
        elif op in ("shl", "shr"):
            made = apply(op, a, apply("and", b, (71, [71] * len(samples))))
        elif op in ("floordiv", "mod") and max(bits_needed(a[0]), bits_needed(b[0])) > 63:
            continue
        else:
            made = apply(op, a, b)
        pool += [made] * (bits_needed(made[0]) <= 64 * WORDS)
    return pool[19:]


@pytest.mark.parametrize("seed", range(12))
def test_random_formulas_mean_the_same_folded_optimised_and_compiled(seed):
    random, ir = Random(seed), Builder()
    state = ir.input(2**STATE_BITS - 1)
    samples = [random.getrandbits(STATE_BITS) & random.getrandbits(STATE_BITS) for _ in range(60)]
    try:
        formulas = random_formula(random, ir, state, samples)
    except TooManyNodes:
        pytest.fail("the formulas are meant to be small")
    outputs = tuple(Output(1, (value, 0)) for value, _ in formulas)
    routine = optimised(Routine("children", state, 0, outputs), ir)

    interpreter = Interpreter({state: samples})
    for output, (value, column) in zip(routine.outputs, formulas, strict=True):
        assert list(interpreter[output.values[0]]) == column
        assert isinstance(value, int) or value.low <= min(column) <= max(column) <= value.high

    code = MachineCode(module_text([routine], 0, Sizes(WORDS, 1, len(outputs))))
    rows, labels = (ctypes.create_string_buffer(8 * n * len(outputs)) for n in (WORDS, 1))
    for at, sample in enumerate(samples):
        words = ctypes.create_string_buffer(sample.to_bytes(8 * WORDS, "little"))
        places = list(map(ctypes.addressof, (words, labels, rows)))
        assert code.function("children", 5)(0, places[0], -1, *places[1:]) == len(outputs)
        for row, (_, column) in enumerate(formulas):
            given = rows.raw[8 * WORDS * row : 8 * WORDS * (row + 1)]
            assert int.from_bytes(given, "little", signed=True) == column[at]


@pytest.mark.parametrize("room", [3, 6])
def test_more_moves_than_there_is_room_for_go_to_the_general_form(room):
    ir = Builder()
    state = ir.input(63)
    outputs = tuple(Output(ir.field(state, at, 1), (at, 0)) for at in range(6))
    text = module_text([Routine("children", state, 0, outputs)], 0, Sizes(1, 1, room))
    code = MachineCode(text)
    general = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 6)(lambda *_: -7)
    code.function("link", 2)(0, ctypes.cast(general, ctypes.c_void_p).value)
    for number in range(64):
        arrays = [(ctypes.c_int64 * 8)(*[number] * 8) for _ in range(3)]
        words, labels, rows = map(ctypes.addressof, arrays)
        count = code.function("children", 5)(0, words, -1, labels, rows)
        legal = [at for at in range(6) if number >> at & 1]
        assert count == (-7 if room <= len(legal) and room < 6 else len(legal))
        assert count < 0 or arrays[2][:count] == legal
        assert arrays[1][room:] == arrays[2][room:] == [number] * (8 - room)
