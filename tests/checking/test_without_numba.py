"""`check` where nothing can be compiled."""

from attrs import frozen

from statespace import check


@frozen
class Countdown:
    left: int

    def moves(self):
        return [1] if self.left else []

    def apply(self, move):
        return Countdown(self.left - move)

    def solved(self):
        return not self.left


def test_the_class_is_not_blamed_if_numba_is_switched_off(monkeypatch):
    monkeypatch.setattr("numba.config.DISABLE_JIT", 1)
    report = check(Countdown(3), compile=True)
    assert report.compilation is None
    assert report.unchecked == (
        "whether the class compiles, since "
        "the compiled engines are switched off by NUMBA_DISABLE_JIT",
    )
