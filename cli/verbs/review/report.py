"""A review in words, as JSON keys, and as a row in a table."""

from math import inf

from cli.notation.moves import spelled
from cli.printing.output import effort_of, line_label
from cli.verbs.review.judging import Judgement, Review
from statespace.core.messages.wording import Wording


def sentences(review: Review, words: Wording) -> list[str]:
    """The verdict, and then each move that gave something away."""
    text = [verdict(review, words)]
    if review.played.fault:
        text.append(f"{line_label(words, review.played.fault_line)}: {review.played.fault}")
    text += [_mistake(number, step, words) for number, step in review.mistakes]
    if review.unjudged:
        moves, cause = words.moves(review.unjudged), words.cause(review.effort.stopped)
        text.append(words("Not judged, since {cause}: {moves}.", cause=cause, moves=moves))
    return text


def verdict(review: Review, words: Wording) -> str:
    if not review.legal:
        return words("The line is not legal at move {number}.", number=len(review.steps) + 1)
    if not review.complete:
        return words("The line is legal, but it stops before the end.")
    if review.optimal is None:
        return words("The line is legal, and not proved optimal.")
    if review.optimal:
        return words("The line is legal and optimal.")
    return words("The line is legal, but not optimal.")


def keys(review: Review, players: tuple[str, str]) -> dict[str, object]:
    steps = [
        {
            "move": str(step.move),
            "player": players[step.position.player] if step.position.model.two_players else None,
            "loss": None if step.loss == inf else step.loss,
            "better": _better(step),
        }
        for step in review.steps
    ]
    verdicts = {"legal": review.legal, "optimal": review.optimal, "complete": review.complete}
    return verdicts | {"fault": review.played.fault, "steps": steps} | effort_of(review.effort)


def columns(review: Review) -> dict[str, object]:
    return {
        "legal": review.legal,
        "optimal": review.optimal,
        "complete": review.complete,
        "moves": len(review.steps),
        "mistakes": len(review.mistakes),
        "loss": review.loss,
        "first_mistake": review.mistakes[0][0] if review.mistakes else None,
        "fault": review.played.fault,
    }


def summary(review: Review, words: Wording) -> list[object]:
    """The moves, the mistakes, the loss and the verdict, for a table of many files."""
    loss = "?" if review.loss is None else words.number(review.loss)
    return [len(review.steps), len(review.mistakes), loss, verdict(review, words)]


def _better(step: Judgement) -> str | None:
    """In a puzzle there is no better move if the goal was reached already."""
    if not step.loss or (not step.position.model.two_players and step.position.state.solved()):
        return None
    return " ".join(spelled(step.position, [step.better])[1])


def _mistake(number: int, step: Judgement, words: Wording) -> str:
    position, move = step.position, str(step.move)
    if not position.model.two_players:
        move = " ".join(spelled(position, [step.move])[1])
    return words.mistake(number, position, move, step.loss or 0, _better(step))
