"""A compiled class is loaded rather than compiled again, and never if anything has changed."""

import os
import subprocess
import sys

import pytest
from compiler.lowering.test_lowered import agree, lowered, unoptimised  # noqa: F401

from statespace.compiler import code_cache
from statespace.compiler.lowering import building, compiling, functions, sampling
from statespace.compiler.lowering.class_cache import CacheEntry
from statespace.core.errors import LayoutOverflow, NotCompiled
from statespace.core.model import Model
from statespace.core.notes import listening
from statespace.frontend import bytecode

GAME = """
from dataclasses import dataclass
from typing import NamedTuple

BLACK, WHITE = object(), object()  # nothing but their identity tells these apart
WALLS = {"b", "d"}

@dataclass(frozen=True)
class Card:
    name: str

class Walk(NamedTuple):
    at: int
    turn: object
    hand: frozenset

    def moves(self):
        return [name for name in "abcd" if name not in WALLS and self.at < 6]

    def apply(self, name):
        turn = BLACK if self.turn is WHITE else WHITE
        return Walk(self.at + 1 + (turn is BLACK), turn, self.hand | {Card(name)})

    def solved(self):
        return self.at == 6

start = Walk(0, WHITE, frozenset())
"""
COUNTER = """
from typing import NamedTuple

class Counter(NamedTuple):
    at: int
    late: object = None

    def moves(self):
        return [1]

    def apply(self, move):
        return Counter((self.at + 1) % 40, "late" if self.at > 30 else None)

start = Counter(0)
"""


def loaded(text):
    exec(compile(text, "game.py", "exec", dont_inherit=True), scope := {"__name__": __name__})
    return scope["start"]


@pytest.fixture(autouse=True)
def compilations(monkeypatch, tmp_path):
    """The starts that have been compiled, with an empty cache."""
    monkeypatch.setenv("STATESPACE_CACHE", str(tmp_path))
    monkeypatch.setattr(sampling, "MOST_STEPS", 1)
    starts, compile_class = [], compiling.compile_class

    def counted(model, *rest):
        starts.append(model.start)
        return compile_class(model, *rest)

    monkeypatch.setattr(compiling, "compile_class", counted)
    return starts


def test_a_second_run_neither_samples_nor_compiles_unless_the_entry_is_damaged(
    compilations, monkeypatch, tmp_path
):
    first = agree(loaded(GAME), 6)
    compilations.clear()
    with monkeypatch.context() as patch:
        patch.delattr(sampling, "walks")
        second = agree(loaded(GAME), 6)
    assert not compilations and second.origin.listing() == first.origin.listing()
    [entry] = tmp_path.glob("code/rules-*")
    entry.write_bytes(entry.read_bytes()[:-9])
    lowered(loaded(GAME)), lowered(loaded(GAME))
    assert len(compilations) == 1


def test_a_process_with_other_hashes_and_addresses_gets_the_same_states(tmp_path):
    (tmp_path / "walk.py").write_text(GAME)
    script = """
import sys, walk
from compiler.lowering.test_lowered import agree, machine_code
machine_code.OPTIMISATION = 0
agree(walk.start, 6)
print("statespace.compiler.lowering.compiling" in sys.modules)
"""
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    command = [sys.executable, "-c", script]
    said = [subprocess.check_output(command, env=env | {"PYTHONHASHSEED": n}) for n in "12"]
    assert [text.strip() for text in said] == [b"True", b"False"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('{"b", "d"}', '{"b", "c"}'),
        ("self.at < 6", "self.at < 5"),
        ("Walk(0, WHITE", "Walk(1, WHITE"),
        ("Walk(0, WHITE", "Walk(0, BLACK"),
        ("    def solved", "    # Messages name lines.\n    def solved"),
    ],
)
def test_other_rules_data_or_start_have_another_entry(old, new):
    same, again, other = (
        CacheEntry(Model.of(loaded(text))).name for text in (GAME, GAME, GAME.replace(old, new))
    )
    assert same == again and other not in (same, None)


def test_dropped_promises_and_the_compiler_are_part_of_the_name(monkeypatch):
    model = Model.of(loaded(GAME))
    names = {CacheEntry(model).name, CacheEntry(model.without("estimate")).name}
    monkeypatch.setattr(sys, "version", "another")
    code_cache.installation.cache_clear()
    names.add(CacheEntry(model).name)
    code_cache.installation.cache_clear()
    assert len(names) == 3


def test_rules_of_unknown_identity_are_not_cached(tmp_path):
    entry = CacheEntry(Model.of(loaded(GAME.replace("< 6", "< eval('6')"))))
    entry.save("it does not compile")
    assert entry.load() is None and not list(tmp_path.iterdir())


def test_a_widening_is_remembered_though_the_code_came_from_the_cache(compilations):
    narrow = lowered(loaded(COUNTER)).origin.layout
    wide = agree(loaded(COUNTER), 40).origin.layout
    compilations.clear()
    assert lowered(loaded(COUNTER)).origin.layout == wide != narrow and not compilations
    for expected in 1, 1:
        start = loaded(COUNTER)
        with pytest.raises(LayoutOverflow):
            lowered(start).pack(start._replace(late=(1, 2)))
        assert len(compilations) == expected
    assert lowered(loaded(COUNTER), layout=narrow).origin.layout == narrow


def test_code_for_data_that_has_changed_meanwhile_is_not_saved_under_the_old_name():
    text = "END = [40]" + COUNTER.replace("% 40", "% END[0]")
    rules = lowered(start := loaded(text))
    start.apply.__globals__["END"][0] = 3
    with pytest.raises(LayoutOverflow):
        rules.origin.compare([rules.pack(start._replace(at=5))])
    agree(loaded(text), 6)


def test_a_refusal_and_a_note_are_remembered(compilations):
    refused = COUNTER.replace("return [1]", "return [hash(str(self.at)) % 2]")
    keyless = COUNTER.replace("    def moves", "    def canonical(s): return [len]\n    def moves")
    keyless = keyless.replace("[len]", "hash(str(s.at))")
    said = []
    for _ in range(2):
        compilations.clear()
        with pytest.raises(NotCompiled, match=r"game\.py, line 9"):
            lowered(loaded(refused))
        with listening(said.append):
            assert not lowered(loaded(keyless)).canonical
    assert not compilations
    assert len(said) == 2 and said[0] == said[1] and "without canonical" in said[0]


def test_rules_that_are_too_large_are_turned_down_in_the_first_pass(monkeypatch):
    monkeypatch.setattr(functions, "MOST_TEXT", 100)
    monkeypatch.delattr(functions.CodeGenerator, "text")  # which ends a pass
    with pytest.raises(NotCompiled, match="too large"):
        lowered(loaded(COUNTER))


def test_a_crash_of_the_compiler_is_reported_as_ours(monkeypatch):
    monkeypatch.setattr(building, "CodeGenerator", None)
    with pytest.raises(NotCompiled, match="a bug in statespace: TypeError"):
        lowered(loaded(COUNTER))


def test_an_unknown_python_is_told_which_are_known(monkeypatch):
    monkeypatch.setattr(bytecode, "VERSION", (3, 99))
    with pytest.raises(NotCompiled, match=r"knows CPython 3\.11 to 3\.\d+, not cpython 3\.99"):
        lowered(loaded(COUNTER))
