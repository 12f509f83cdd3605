"""Run the machine code of a class's flat `children`, without compiling the general form."""

import ctypes

from statespace.compiler.backend.entries import Sizes
from statespace.compiler.flat.form import FlatForm
from statespace.compiler.lowering import compiling
from statespace.compiler.lowering.layout import word_count
from statespace.compiler.lowering.memory import ALL_MOVES
from statespace.core.model import Model

GIVES_UP = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 6)(lambda *_: -1)


def flat_children(start):
    """Sample states, and a function that gives a state's children, or None if the state fails."""
    model = Model.of(start)
    settings, states = compiling.first_settings(model, None)
    part, most = settings.layout.state, settings.max_moves
    game = compiling.flat_game(model, settings.layout, states, list(map(part.number, states)))
    form, size = (
        FlatForm(game, ["children"], Sizes(word_count(part), 1, most)),
        8 * word_count(part),
    )
    assert form.names, str(form)
    _, code = form.compiled().link({"children": ctypes.cast(GIVES_UP, ctypes.c_void_p).value})

    def children(state):
        words = ctypes.create_string_buffer(part.number(state).to_bytes(size, "little"))
        labels, rows = (ctypes.create_string_buffer(n * most) for n in (8, size))
        where, *arrays = map(ctypes.addressof, (words, labels, rows))
        count = code.function("children", 5)(0, where, ALL_MOVES, *arrays)
        numbers = (int.from_bytes(rows[at * size :][:size], "little") for at in range(count))
        return None if count < 0 else list(map(part.value_of, numbers))

    return states, children
