"""What the page makes of a position whose own search ran out of time."""

from random import Random

from games import edge_removal
from statespace import solve
from statespace.core.messages.wording import Wording
from statespace.core.model import Model
from statespace.core.position import Position
from statespace.export.page.judging import ProvedValue, backed_up
from statespace.export.page.reports import report_on

GUESS = ProvedValue(choice=0, is_guess=True)


def start(graph):
    model = Model.of(edge_removal.start(graph=graph))
    return Position(model, model.start)


def value(position):
    return solve(position.state, engine="minimax").value


def afters_of(position):
    values = [value(position.after(move)) for move in position.state.moves()]
    return [ProvedValue(each, each) for each in values]


def test_the_moves_that_are_proved_bound_the_value_and_all_of_them_give_it():
    random, position = Random(1), start("wheel:4")
    while not position.is_over:
        true, afters = value(position), afters_of(position)
        assert backed_up(position, GUESS, afters).value == true
        some = backed_up(position, GUESS, [ProvedValue(), *afters[1:]])
        assert some.upper is None
        assert len(afters) == 1 or some.lower <= true
        position = position.after(random.choice(list(position.state.moves())))


def test_a_guess_gives_way_to_a_move_that_is_proved_better_and_keeps_its_own_value_in_view():
    position = start("path:4")  # the middle edge gives all away, and an end takes all
    afters = [*afters_of(position)[:2], ProvedValue()]
    own = backed_up(position, GUESS._replace(choice=1), afters)
    report = report_on(position, own, afters, Wording(("Abe", "Bea")))
    assert (report.choice, report.hint) == (0, "Hint, not proved best: (0,1).")
    assert (report.moves[0].tone, report.moves[0].badge) == ("good", "?+4")


def test_a_win_is_not_backed_up_without_its_distance():
    position = start("path:4")
    afters = [after._replace(distance=2) for after in afters_of(position)]
    assert backed_up(position, GUESS, afters) == GUESS
