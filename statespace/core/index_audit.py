"""Hold the `index` of packed rules to its promise, in Python. Compiled code would not notice."""

from collections.abc import Iterable

from statespace.core.record import Words
from statespace.core.rules import AnyRules, plain_data, text_of

MOST_REMEMBERED = 100_000  # indices


class IndexAudit:
    def __init__(self, rules: AnyRules) -> None:
        self._rules, self._data = rules, plain_data(rules.data)
        self._owners: dict[int, Words] = {}

    def fault(self, words: Words, children: Iterable[Words] = ()) -> str | None:
        """What is wrong with the index of a state or of its children, if anything."""
        rules = self._rules
        if not rules.index:
            return None
        if len(self._owners) > MOST_REMEMBERED:
            self._owners.clear()
        for state in words, *children:
            if not 0 <= (index := rules.index(self._data, state)) < rules.index_count:
                return (
                    f"the index of {text_of(rules, state)} is outside 0 to {rules.index_count - 1}"
                )
            if (owner := self._owners.setdefault(index, state)) != state:
                one, other = text_of(rules, owner), text_of(rules, state)
                return f"the index {index} is given to {one} and to {other}"
            if state is words and rules.state_at:
                back = tuple(rules.state_at(self._data, index))
                if back != words:
                    return f"state_at gives {back} for its index, {index}"
        return None
