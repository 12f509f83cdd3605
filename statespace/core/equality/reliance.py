"""Keep the audit of each class, and start a search again if it has merged states that differ."""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from statespace.core.notes import warn
from statespace.core.protocols import AnyState

if TYPE_CHECKING:
    from statespace.core.equality.audit import EqualityAudit

T = TypeVar("T")
Classes = tuple[type, ...]  # one, or two whose instances can be equal

MOST_AUDITS = 16

current_audits: dict[Classes, "EqualityAudit"] = {}  # those that hold for this question's rules
_recent_audits: dict[Classes, "EqualityAudit"] = {}  # the least recently used first
_open: list["Reliance"] = []  # of the question that is being answered, and of those around it


class _WronglyMerged(Exception):
    """Ends a search early, since its `Reliance` is going to start it again."""


class Reliance:
    """The audits that have let one search, or one solver's tables, merge states that differ."""

    def __init__(self) -> None:
        self.audits: set[EqualityAudit] = set()
        self.assumes: set[str] = set()  # `__eq__`, once states were merged without a proof

    @property
    def is_disproved(self) -> bool:
        return any(audit.is_disproved for audit in self.audits)

    def clear(self) -> None:
        self.audits, self.assumes = set(), set()

    def answer(self, search: Callable[[], T], forget: Callable[[], object] = lambda: None) -> T:
        """The result of `search`. If an audit is disproved, call `forget` and search again.

        Whatever such a search has returned or raised is dropped, so it does no harm if other code
        catches `_WronglyMerged`. A disproved audit keeps states apart, so each restarts only once.
        """
        if not _open:
            current_audits.clear()
        _open.append(self)
        try:
            while True:
                if self.is_disproved:
                    forget()
                    self.clear()
                try:
                    result = search()
                    if not self.is_disproved:
                        return result
                except Exception:
                    if not self.is_disproved:
                        raise
        finally:
            _open.remove(self)
            for audit in () if _open else current_audits.values():
                audit.endings.clear()  # they would keep the states of this search in memory


def separating_field(one: AnyState, other: AnyState) -> str | None:
    """A field for which two equal states are kept apart. If there is none, they may be merged."""
    audit = current_audits.get(_classes_of(one, other)) or _begin_audit(one, other)
    if not (difference := audit.difference(one, other)):
        return None
    is_merged = audit.merges(one, other, difference)
    if audit.is_disproved:
        if any(reliance.is_disproved for reliance in _open):
            raise _WronglyMerged
    elif is_merged:
        for reliance in _open:
            reliance.audits.add(audit)
            if audit.is_promised and not audit.has_proved(one, other):
                reliance.assumes.add("__eq__")
    if is_merged:
        return None
    _warn_once(audit, type(one).__name__, difference.name)
    return difference.name


def _classes_of(one: AnyState, other: AnyState) -> Classes:
    kinds = type(one), type(other)
    return kinds[:1] if kinds[0] is kinds[1] else tuple(sorted(kinds, key=id))


def _begin_audit(one: AnyState, other: AnyState) -> "EqualityAudit":
    from statespace.core.equality.audit import EqualityAudit  # few classes need it

    if audit := _recent_audits.pop(key := _classes_of(one, other), None):
        audit.forget_other_rules(one)
    elif _is_disproved_by_name(key):
        (audit := EqualityAudit(key[0])).disprove()
    if len(_recent_audits) >= MOST_AUDITS:
        del _recent_audits[next(iter(_recent_audits))]
    current_audits[key] = _recent_audits[key] = audit or EqualityAudit(key[0])
    return current_audits[key]


def _is_disproved_by_name(classes: Classes) -> bool:
    """A search that starts again may make its classes anew, as it does for a condition."""
    disproved = (key for key, audit in current_audits.items() if audit.is_disproved)
    return bool(_open) and any({*map(repr, key)} == {*map(repr, classes)} for key in disproved)


@lru_cache(maxsize=MOST_AUDITS)
def _warn_once(_: "EqualityAudit", kind: str, field: str) -> None:
    cause = f"Equal states of {kind} differ in {field}, on which the rules depend"
    warn(f"{cause}, so they are kept apart. That is slow: make == and hash tell them apart.")
