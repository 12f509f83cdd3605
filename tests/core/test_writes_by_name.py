"""The slice follows a value into a field, also where the code does not spell out its name."""

import pytest

from statespace import solve
from statespace.core.slicing import RulesSlice


def by_update(self, **fields):
    vars(self).update(fields)


def by_item(self, **fields):
    for name in fields:
        self.__dict__[name] = fields[name]


def by_setattr(self, **fields):
    for name, value in fields.items():
        setattr(self, name, value)


def by_replacing(self, **fields):
    self.__dict__ = fields


def by_getattr(self, **fields):
    self.fuel, self.shown = fields["fuel"], []
    getattr(self, min(["shown"])).extend(fields["shown"])


@pytest.mark.parametrize("store", [by_update, by_item, by_setattr, by_replacing, by_getattr])
def test_a_field_that_flows_into_the_compared_one_decides(store):
    class Tank:
        """The gauge shows nothing until there are 5 litres, and `==` looks only at the gauge."""

        def __init__(self, fuel):
            store(self, fuel=fuel, shown=[fuel >= 5])

        def __eq__(self, other):
            return self.shown == other.shown

        def __hash__(self):
            return 0

        def moves(self):
            return [] if self.shown[0] else [1, 2]

        def apply(self, litres):
            return Tank(self.fuel + litres)

        def solved(self):
            return self.shown[0]

    assert solve(Tank(0), engine="breadth-first").length == 3


def test_a_copy_of_all_fields_mixes_none_of_them():
    class Walk:
        def __init__(self):
            self.at, self.steps = 0, 0

        def __eq__(self, other):
            return self.at == other.at

        def moves(self):
            return [1]

        def apply(self, step):
            new = Walk()
            new.__dict__.update(self.__dict__)
            new.at, new.steps = self.at + step, self.steps + 1
            return new

    (rules := RulesSlice()).include(Walk())
    assert {field.name for field in rules.deciding} == {"at"}
