"""Print the answers. Among many, a bad position is reported and the rest are answered."""

from collections import defaultdict
from contextlib import closing

from cli.parsing.options import spelling
from cli.printing.output import Form, say, say_csv, say_json
from cli.printing.terminal import BAD_INPUT, INTERRUPTED, remark, status_of
from cli.verbs.solve.answer import CaseAnswer
from cli.verbs.solve.cases import Case
from cli.verbs.solve.session import Session
from statespace import InputError, listening
from statespace.core.messages.wording import Wording

MOST_ALIKE = 3  # notes that differ only in their numbers; a batch would give one for every line


class Reporter:
    def __init__(self, words: Wording, form: Form) -> None:
        self._words, self._form = words, form
        self._heads: list[str] = []
        self._notes: defaultdict[str, set[str]] = defaultdict(set)

    def one(self, session: Session, case: Case) -> int:
        return self._report(session.answer(case, keep=False))

    def many(self, session: Session, cases: list[Case]) -> int:
        """Returns the worst exit status."""
        worst = 0
        with listening(self._note_a_few), closing(session.answers(cases)) as outcomes:
            for case, outcome in zip(cases, outcomes, strict=True):
                if isinstance(outcome, InputError):
                    worst = max(worst, self._refuse(case, outcome))
                    continue
                if (worst := max(worst, self._report(outcome, case))) == INTERRUPTED:
                    break
        return worst

    def _refuse(self, case: Case, problem: InputError) -> int:
        remark(f"Error: {case.located(problem)}")
        if self._form == "json":
            say_json(case.keys | {"error": case.located(problem)})
        return BAD_INPUT

    def _report(self, answer: CaseAnswer, case: Case | None = None) -> int:
        """`case` is given if the answer is one of many."""
        if self._form == "json":
            say_json((case.keys if case else {}) | answer.keys)
        elif self._form == "text" and case:
            text = "\n".join(filter(None, answer.text)).replace("\n", "\n  ")
            say(f"{case.title(self._words)}: {text}")
        elif self._form == "text":
            say("\n".join(answer.text))
        elif answer.columns:
            columns = _with_ranged(answer.columns, case) if case else answer.columns
            if not self._heads:
                self._heads = list(columns)
                say_csv(self._heads)
            say_csv(map(columns.get, self._heads))
        return status_of(answer.stopped)

    def _note_a_few(self, text: str) -> None:
        alike = self._notes["".join(filter(str.isalpha, text))]
        if text not in alike and len(alike) < MOST_ALIKE:
            alike.add(text)
            remark(text)


def _with_ranged(columns: dict[str, object], case: Case) -> dict[str, object]:
    """After the name, a column for each option with a range. It may be called `length` too."""
    ranged = {
        "option_" * (name in columns) + name: n if isinstance(n, int) else spelling(n)
        for name, n in case.ranged.items()
    }
    return {"name": columns["name"], **ranged, **columns}
