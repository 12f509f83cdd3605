"""Print the answers. Among many, a bad position is reported and the rest are answered."""

from collections import defaultdict
from contextlib import closing

from cli.printing.output import Form, line_label, say, say_csv, say_json
from cli.printing.terminal import BAD_INPUT, INTERRUPTED, remark, status_of
from cli.verbs.solve.answer import CaseAnswer
from cli.verbs.solve.cases import Case
from cli.verbs.solve.session import Session
from statespace import InputError, listening
from statespace.core.wording import Wording

MOST_ALIKE = 3  # notes that differ only in their numbers; a batch would give one for every line


class Reporter:
    def __init__(self, words: Wording, form: Form) -> None:
        self._words, self._form = words, form
        self._heads: list[str] = []
        self._notes: defaultdict[str, set[str]] = defaultdict(set)

    def one(self, session: Session, case: Case) -> int:
        return self._report(session.answer(case, keep=False), {}, "")

    def many(self, session: Session, cases: list[Case]) -> int:
        """Returns the worst exit status."""
        worst = 0
        with listening(self._note_a_few), closing(session.answers(cases)) as outcomes:
            for case, outcome in zip(cases, outcomes, strict=True):
                if isinstance(outcome, InputError):
                    worst = max(worst, self._refuse(case, outcome))
                    continue
                title = line_label(self._words, case.line.first_line) if case.line else case.name
                if (worst := max(worst, self._report(outcome, case.keys, title))) == INTERRUPTED:
                    break
        return worst

    def _refuse(self, case: Case, problem: InputError) -> int:
        remark(f"Error: {case.located(problem)}")
        if self._form == "json":
            say_json(case.keys | {"error": case.located(problem)})
        return BAD_INPUT

    def _report(self, answer: CaseAnswer, place: dict[str, object], title: str) -> int:
        if self._form == "json":
            say_json(place | answer.keys)
        elif self._form == "text":
            text = "\n  ".join(filter(None, answer.text)) if title else "\n".join(answer.text)
            say(f"{title}: {text}" if title else text)
        elif answer.columns:
            if not self._heads:
                self._heads = list(answer.columns)
                say_csv(self._heads)
            say_csv(map(answer.columns.get, self._heads))
        return status_of(answer.stopped)

    def _note_a_few(self, text: str) -> None:
        alike = self._notes["".join(filter(str.isalpha, text))]
        if text not in alike and len(alike) < MOST_ALIKE:
            alike.add(text)
            remark(text)
