"""Print the answers. Among many, a bad position is reported and the rest are answered."""

from collections import defaultdict
from typing import Literal

from cli.output import say, say_csv, say_json
from cli.solve.answer import Answer
from cli.solve.cases import Case
from cli.solve.session import Session
from cli.terminal import BAD_INPUT, INTERRUPTED, remark, status_of
from cli.wording import Wording
from statespace import InputError, Stopped, listening

MOST_ALIKE = 3  # notes that differ only in their numbers; a batch would give one for every line


class Reporter:
    def __init__(self, words: Wording, form: Literal["text", "json", "csv"]) -> None:
        self._words, self._form = words, form
        self._heads: list[str] = []
        self._notes: defaultdict[str, set[str]] = defaultdict(set)

    def one(self, session: Session, case: Case) -> int:
        try:
            answer = session.answer(case, keep=False)
        except Stopped as stop:
            answer = self._unanswered(stop)
        return self._report(answer, {}, "")

    def many(self, session: Session, cases: list[Case]) -> int:
        """Returns the worst exit status."""
        worst = 0
        for case in cases:
            try:
                with listening(self._note_a_few):
                    answer = session.answer(case, keep=True)
            except Stopped as stop:
                answer = self._unanswered(stop)
            except InputError as problem:
                remark(f"Error: {case.located(problem)}")
                if self._form == "json":
                    say_json(case.keys | {"error": case.located(problem)})
                worst = max(worst, BAD_INPUT)
                continue
            line = case.line and self._words.line(case.line.first_line)
            if (
                worst := max(worst, self._report(answer, case.keys, line or case.name))
            ) == INTERRUPTED:
                break
        return worst

    def _report(self, answer: Answer, place: dict[str, object], title: str) -> int:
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

    def _unanswered(self, stop: Stopped) -> Answer:
        """A limit was met before any search began."""
        keys = {"engine": None, "visited": 0, "seconds": None, "stopped": stop.reason}
        return Answer(dict(keys), [self._words("Not solved.")], {}, stop)

    def _note_a_few(self, text: str) -> None:
        alike = self._notes["".join(filter(str.isalpha, text))]
        if text not in alike and len(alike) < MOST_ALIKE:
            alike.add(text)
            remark(text)
