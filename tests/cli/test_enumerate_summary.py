import pytest


@pytest.mark.parametrize(
    ("frame", "summary"), [("--graph cycle:3", "All 6 labellings;"), ("--grid 1x1", "1 state;")]
)
def test_reaching_every_state_is_said_plainly(ss, frame, summary):
    assert ss(f"enumerate sliding {frame} --count").out.startswith(summary)


@pytest.mark.parametrize("option", ["--max-depth 0", "--up-to-symmetry"])
def test_components_refuses_an_option_that_it_would_ignore(ss, option):
    done = ss(f"enumerate sliding --grid 2x2 --components {option}")
    assert (done.status, done.out) == (2, "")
    assert option.split()[0] in done.err
