// All the words round the board in play: the status, the verdict, the moves, and the moves so far.

import { boardAt, knownGoal, setup } from "./boards.js";
import { byId, control, html, pictureOf, say, update } from "./dom.js";
import { boardOf, moverAt, turnOf, undoPoint } from "./game.js";
import { comparisonOf, costOf, showReview } from "./review.js";
import { inMoves, numeral, words } from "./words.js";

/** @type {(board: Board, computer?: number) => void} */
export function showPlayers(board, computer) {
  for (const [seat, name] of (setup.players ?? []).entries()) {
    const points = board.points?.[seat] ?? (setup.scored ? 0 : "");
    const role = seat === computer ? words("computer") : words("you");
    const chip = byId(`player-${seat}`);
    chip.classList.toggle("moving", seat === board.player && !board.over);
    chip.classList.toggle("computer", seat === computer);
    update(chip, [
      html("span", {}, name, html("small", {}, computer === undefined ? "" : role)),
      html("b", {}, `${points}`),
    ]);
  }
}

export function showGoal() {
  const goal = knownGoal();
  byId("goal").hidden = !goal;
  if (goal)
    update(byId("goal-picture"), [pictureOf(goal, { role: "img", "aria-label": goal.text })]);
}

/** @type {(board: Board, reports: MoveReport[], isPlayable: boolean) => void} */
export function showMoves({ moves = [] }, reports, isPlayable) {
  const buttons = moves.map(({ index, name, effects = "" }) => {
    const { tone = "", grade = "", outcome = "", remark = "" } = reports[index] ?? {};
    const look = { type: "button", class: `move ${tone} ${grade}`, "data-move": index };
    return html(
      "button",
      { ...look, "aria-disabled": `${!isPlayable}` },
      html("b", {}, name),
      html(
        "span",
        {},
        html("span", { class: "outcome" }, outcome),
        html("small", { class: "effects" }, effects),
        html("span", { class: "remark" }, remark),
      ),
    );
  });
  byId("moves").classList.toggle("valued", reports.length > 0);
  update(byId("moves"), buttons);
}

/** @param {Game} game */
function statusOf(game) {
  const { goal, status } = boardOf(game);
  if (setup.players) return status;
  const parts = { moves: inMoves(game.at), count: game.at, cost: numeral(costOf(game)) };
  const count =
    goal && game.at ? words("Solved in {moves}.", parts) : words("Moves: {count}.", parts);
  return [count, setup.costs && words("Cost: {cost}.", parts), status].filter(Boolean).join(" ");
}

/** @param {Game} game */
function lastMoveOf(game) {
  if (!game.at) return "";
  const isGuess =
    moverAt(game, game.at - 1) === "computer" && boardOf(game, game.at - 1).report?.guessed;
  const { said = "" } = game.moves[game.at - 1];
  return isGuess ? `${said} ${words("(not proved best)")}` : said;
}

/**
 * The line below the status: a hint, or how the route compares, or else the last move.
 * @type {(game: Game, showing: Showing) => string}
 */
function messageOf(game, { isHinted, isWaiting }) {
  const { goal, report } = boardOf(game);
  const thinking = isWaiting && report?.choice === undefined ? words("Thinking…") : "";
  if (isHinted) return thinking || (report?.hint ?? "");
  if (goal && game.at) return comparisonOf(game);
  return [lastMoveOf(game), turnOf(game) === "computer" && thinking].filter(Boolean).join(" · ");
}

/** @param {Game} game */
function* remarksOn(game) {
  const board = boardOf(game);
  if (game.moves[game.at - 1]?.isStandIn) {
    yield words("This page cannot hold every board, so it goes on from one that plays the same.");
  }
  const first = game.moves.findIndex((_, at) => boardOf(game, at) === board);
  if (first >= 0 && first < game.at) {
    yield first
      ? words("This position has occurred before, after {moves}.", { moves: inMoves(first) })
      : words("This position has occurred before, at the start.");
  }
  if (board.moves || setup.server) return;
  const { note } = boardAt(board.node ?? board.id);
  yield note
    ? words("Its moves are not in this drawing ({note}).", { note })
    : words("Its moves are not in this drawing.");
}

/** @type {(game: Game, mistakes: number[]) => void} */
function showLine(game, mistakes) {
  const buttons = game.moves.map((move, at) => {
    const by = moverAt(game, at) === "chance" ? "chance" : `seat-${boardOf(game, at).player}`;
    const look = { type: "button", class: setup.players || by === "chance" ? by : "" };
    const place = { "data-at": at + 1, "aria-current": at + 1 === game.at ? "step" : "false" };
    return html("button", { ...look, ...place }, move.name + (mistakes.includes(at) ? " ✗" : ""));
  });
  update(byId("line"), buttons);
}

/** @type {(game: Game, values: boolean) => void} */
function showControls(game, values) {
  const [turn, { report }] = [turnOf(game), boardOf(game)];
  let next = words("Hint");
  if (values) next = report?.guessed ? words("Best so far") : words("Best move");
  say("next", turn === "paused" ? words("Go on") : next);
  const hasAdvice = setup.judged && turn === "person" && (!values || report?.choice !== undefined);
  control("next").disabled = !hasAdvice && turn !== "paused";
  control("undo").disabled = undoPoint(game) < 0;
  control("restart").disabled = !game.moves.length;
  control("values").checked = values;
  control("side").value = `${game.computer ?? ""}`;
  control("components").value = `${game.root.id}`;
}

/** @type {(game: Game, showing: Showing) => void} */
export function showPanel(game, showing) {
  const [board, turn, { values }] = [boardOf(game), turnOf(game), showing];
  const isJudged = values && !(board.over && setup.players);
  document.body.dataset.turn = board.moves || !setup.server ? turn : "loading";
  showPlayers(board, game.computer);
  showGoal();
  say("status", statusOf(game));
  say("message", messageOf(game, showing));
  say("verdict", isJudged ? (board.report?.verdict ?? words("Thinking…")) : "");
  say("detail", isJudged ? (board.report?.detail ?? "") : "");
  say("remarks", [...remarksOn(game)].join(" "));
  showMoves(board, values ? (board.report?.moves ?? []) : [], turn === "person");
  showLine(game, showReview(game, showing));
  showControls(game, values);
}
