"""All that the page says of a position's value and of its moves. The script only shows it."""

from collections.abc import Sequence
from math import inf
from typing import Literal, NamedTuple

from statespace.core.messages.wording import Wording, cost_text
from statespace.core.position import Position
from statespace.core.values import TOLERANCE
from statespace.export.numerals import numeral, signed
from statespace.export.page.judging import Grade, JudgedMove, ProvedValue, best_move, judge_moves

Tone = Literal["good", "even", "bad", "open", "cut"]


class MoveReport(NamedTuple):
    """`tone` and `badge` go on the board, `outcome` and `remark` in the list of moves.

    In `mistake`, the script puts the move's number in place of `{number}`.
    """

    tone: Tone | None = None
    badge: str = ""
    outcome: str = ""
    remark: str = ""
    grade: Grade | None = None
    loss: float | None = None
    mistake: str = ""


class BoardReport(NamedTuple):
    """`label` and `shade` are the value in a word and as a colour's strength, for the map.

    No route costs less than `least`, and `hint` names the move `choice`.
    """

    verdict: str
    detail: str
    label: str
    shade: float | None
    least: float | None
    choice: int | None
    guessed: bool
    hint: str
    moves: tuple[MoveReport, ...]


def status_of(position: Position, words: Wording) -> str:
    """Whose turn it is, or how the game has ended. It gives nothing away."""
    model, mover = position.model, words.players[position.player]
    if not model.two_players:
        is_stuck = position.is_over and not model.is_goal(position.state)
        return words("No move is left.") * is_stuck
    if position.is_over:
        if not any(position.points):
            return words.verdict(position, model.final_value(position.state))
        return words.verdict(position._replace(points=points_of(position)), 0)
    if position.odds:
        return words("Chance moves, in {player}'s turn.", player=mover)
    return words("{player} to move.", player=mover)


def points_of(position: Position) -> tuple[int, int]:
    """At the end of a game for points, the payoff goes to the player whom it favours."""
    first, second = position.points
    if not ((first or second) and position.is_over):
        return first, second
    lead = position.model.final_value(position.state) * (-1 if position.player else 1)
    return first + max(lead, 0), second + max(-lead, 0)


def report_on(
    position: Position, own: ProvedValue, afters: Sequence[ProvedValue], words: Wording
) -> BoardReport:
    """`afters` holds what is proved of the state after each move, if the page has the moves."""
    moves = judge_moves(position, own, afters)
    choice = best_move(position, own, moves)
    is_proved = choice is not None and (
        moves[choice].grade == "best" or (own.value is not None and not own.is_guess)
    )
    name = "" if choice is None else str(moves[choice].move)
    hint = words("Hint: {move}.", move=name)
    if not is_proved:
        hint = words("Hint, not proved best: {move}.", move=name)
    kind = _GameReporter if position.model.two_players else _PuzzleReporter
    reporter = kind(position, own, words)

    def on_move(at: int, move: JudgedMove) -> MoveReport:
        loss = None if move.loss == inf else move.loss
        report = reporter.on_move(move)._replace(grade=move.grade, loss=loss)
        if move.grade == "worse" and move.loss and is_proved:
            harm = reporter.harm(move.loss)
            text = words.mistake("{number}", position, str(move.move), move.loss, name, harm)
            return report._replace(mistake=text)
        if move.grade == "best" or (at == choice and is_proved):
            report = report._replace(tone=report.tone or "open", badge=f"★{report.badge}")
            return report._replace(remark=words("★ best"), grade="best")
        if at == choice:
            report = report._replace(tone=report.tone or "open", badge=f"?{report.badge}")
            return report._replace(remark=words("? best so far"))
        paces = {"slower": words("○ slower"), "sooner": words("○ loses sooner")}
        return report._replace(remark=paces.get(move.grade or "", report.remark))

    return BoardReport(
        *reporter.verdict(),
        *reporter.label(),
        least=None if position.model.two_players or own.lower == inf else own.lower,
        choice=choice,
        guessed=choice is not None and not is_proved,
        hint=words("There is no hint here.") if choice is None else hint,
        moves=tuple(on_move(at, move) for at, move in enumerate(moves)),
    )


class _Reporter:
    def __init__(self, position: Position, own: ProvedValue, words: Wording) -> None:
        self.position, self.model, self.own, self.words = position, position.model, own, words

    def harm(self, loss: float) -> str:
        """What a mistake does, where that is better not counted in points."""
        return ""


class _GameReporter(_Reporter):
    def harm(self, loss: float) -> str:
        value, chance, words = self.own.value or 0, self.own.win_chance, self.words
        if chance is not None:
            chances = {"old": words.percent(chance), "new": words.percent(chance - loss / 2)}
            return words("lowers the chance to win from {old} to {new}", **chances)
        if self.model.odds or not (self._is_plain(value) and self._is_plain(value - loss)):
            return ""
        results = {1.0: words("a win"), 0.0: words("a draw"), -1.0: words("a loss")}
        return words("turns {old} into {new}", old=results[value], new=results[value - loss])

    def verdict(self) -> tuple[str, str]:
        position, own, words = self.position, self.own, self.words
        if position.is_over:
            return status_of(position, words), ""
        if own.value is None:
            fields = {"player": words.players[position.player]}
            fields["value"] = words.bounds(own.lower, own.upper) or words("unknown")
            return words("Not solved."), words("For {player}, the value is {value}.", **fields)
        if self.model.odds:
            return words.expected_outcome(position, own.value, own.win_chance), ""
        detail = words.length_of_game(own.distance) or [words("With best play from here.")]
        return words.verdict(position, own.value, with_totals=False), detail[0]

    def label(self) -> tuple[str, float | None]:
        value, chance, words = self.own.value, self.own.win_chance, self.words
        if value is None:
            return "", None
        if chance is not None:
            return words.percent(chance, 1), value
        if self.model.odds or not self._is_plain(value):
            return signed(value), value
        return (words("wins") if value > 0 else words("loses") if value else words("draw")), value

    def on_move(self, move: JudgedMove) -> MoveReport:
        position, words = self.position, self.words
        if move.worth is None:
            return MoveReport(outcome=words("not proved"))
        lead = position.margin(move.worth)
        own_lead, winner = -lead if position.player else lead, words.players[lead < 0]
        if self.model.odds:
            return self._on_move_with_chance(move, own_lead)
        is_plain = self._is_plain(lead) and self._is_plain(self.own.value or 0)
        if not lead:
            outcome = words("draw")
        elif is_plain:
            outcome = words("{player} wins", player=winner)
        else:
            outcome = words("{player} wins by {margin}", player=winner, margin=numeral(abs(lead)))
        if move.after.distance:
            outcome += " " + words("in {moves}", moves=words.moves(move.after.distance + 1))
        tone: Tone = "good" if own_lead > 0 else "bad" if own_lead < 0 else "even"
        badge = {"good": "+", "even": "=", "bad": "−"}[tone] if is_plain else signed(own_lead)
        remark = words("✗ gives away {loss}", loss=numeral(move.loss or 0))
        remark = words("✗ worse") if is_plain else remark
        return MoveReport(tone, badge, outcome, remark * bool(move.loss))

    def _on_move_with_chance(self, move: JudgedMove, lead: float) -> MoveReport:
        """With chance there is no sure result, so the tone says whether the move is best."""
        words, mover = self.words, self.words.players[self.position.player]
        tone: Tone | None = None if move.loss is None else "bad" if move.loss else "good"
        if self.own.win_chance is None or self.position.margin(0):
            lead = 0 if abs(lead) < TOLERANCE else lead
            badge, loss = signed(lead), numeral(move.loss or 0)
            outcome = words("{player} {margin} on average", player=mover, margin=badge)
        else:
            chance = (lead + 1) / 2
            badge, loss = words.percent(chance, 0), words.percent((move.loss or 0) / 2)
            outcome = words("{player} wins {chance}", player=mover, chance=words.percent(chance))
        remark = words("✗ gives away {loss}", loss=loss)
        return MoveReport(tone, badge, outcome, remark * bool(move.loss))

    def _is_plain(self, value: float) -> bool:
        """Whether this is a win, a draw or a loss, rather than a number of points."""
        return bool(self.model.payoff) and abs(value) <= 1 and not any(self.position.points)


class _PuzzleReporter(_Reporter):
    def verdict(self) -> tuple[str, str]:
        own, words, has_costs = self.own, self.words, bool(self.model.cost)
        if self.model.is_goal(self.position.state):
            return words("This is a goal."), ""
        if own.lower == inf:
            reason = "no reachable state is a goal"
            if self.model.odds:
                reason = "no way of playing is sure to reach a goal"
            return words.unreachable(own.reason or reason), ""
        if own.upper is None or (self.model.odds and own.value is None):
            least = words.least(own.lower or 0, has_costs)
            return words("Not solved."), words("Any route {least}.", least=least) * bool(own.lower)
        length = None if self.model.odds else own.distance
        route = words.route(own.upper, length, own.value is not None, has_costs)
        return route, words("Counted from here.")

    def label(self) -> tuple[str, float | None]:
        own = self.own
        if self.model.is_goal(self.position.state):
            return self.words("goal"), 0
        if own.upper is None or own.upper == inf:
            return "∞" * (own.upper == inf), None
        return "≤" * (own.value is None) + numeral(own.upper), own.upper

    def on_move(self, move: JudgedMove) -> MoveReport:
        after, words = move.after, self.words
        tone: Tone | None = None if move.loss is None else "bad" if move.loss else "good"
        if after.upper is None:
            return MoveReport(outcome=words("not proved"))
        if after.upper == inf:
            return MoveReport("bad", "✗", words("dead end"), words("✗ worse") * bool(move.loss))
        if self.model.odds:
            outcome = words("{cost} to go on average", cost=numeral(after.upper))
        elif after.distance == 0:
            outcome = words("goal")
        else:
            left = cost_text(after.upper) if self.model.cost else words.moves(after.distance or 0)
            outcome = words("{cost} to go", cost=left)
        outcome += f", {words('not proved')}" * (after.value is None)
        if not move.loss:
            return MoveReport(tone, "", outcome)
        remark = words("✗ {loss} more", loss=numeral(move.loss))
        return MoveReport(tone, signed(move.loss), outcome, remark)
