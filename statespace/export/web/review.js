// Looking back on the moves that were made.

import { setup } from "./boards.js";
import { byId, html, say, update } from "./dom.js";
import { boardOf, moverAt, undoPoint } from "./game.js";
import { filled, inMoves, words } from "./words.js";

const ROUNDING = 1e-9; // costs may be floats

/**
 * Whether the moves, all of them, lead to the end of the game or to a goal.
 * @param {Game} game
 */
export function isFinished(game) {
  const end = boardOf(game, game.moves.length);
  return game.moves.length > game.given && Boolean(end.goal || (end.over && setup.players));
}

/**
 * The moves whose worth is shown: all of a finished game, and before that, with the values in view,
 * the last turn. What chance or the page chose is nobody's mistake.
 * @type {(game: Game, values: boolean) => PlayedMove[]}
 */
export function judgedMoves(game, values) {
  const isWhole = isFinished(game) && setup.judged;
  const first = Math.max(game.given, isWhole ? 0 : undoPoint(game));
  return game.moves.flatMap((move, at) => {
    const isShown = at >= first && (isWhole || (values && at < game.at));
    if (!isShown || moverAt(game, at) === "chance") return [];
    const before = boardOf(game, at);
    return [{ at, before, move, report: before.report?.moves[move.index] }];
  });
}

/** @type {(game: Game, at?: number) => number} */
export const costOf = (game, at = game.at) =>
  game.moves.slice(0, at).reduce((sum, move) => sum + (move.cost ?? 0), 0);

/**
 * How a route that has reached a goal compares with the best.
 * @param {Game} game
 */
export function comparisonOf(game) {
  const { least, verdict = "" } = game.root.report ?? {};
  if (least === undefined || setup.chance || costOf(game) > least * (1 + ROUNDING)) return verdict;
  return setup.costs ? words("That is the cheapest route.") : words("That is the shortest route.");
}

/**
 * Each mistake is a button that leads to its position. Returns the places of the mistakes.
 * @type {(game: Game, showing: Showing) => number[]}
 */
export function showReview(game, { values, isWaiting }) {
  const judged = judgedMoves(game, values);
  const mistakes = judged.filter(({ report }) => report?.mistake);
  const open = judged.filter(({ report }) => (report?.grade ?? "worse") === "worse").length;
  const moves = inMoves(open - mistakes.length);
  const items = mistakes.map(({ at, report }) => {
    const text = filled(report?.mistake ?? "", { number: at + 1 });
    return html("button", { type: "button", "data-at": at }, text);
  });
  update(byId("mistakes"), items);
  byId("review").hidden = !(isFinished(game) && setup.judged);
  let summary = mistakes.length ? words("Choose a mistake to see its position.") : "";
  if (open > mistakes.length) {
    summary = isWaiting
      ? words("Still to judge: {moves}.", { moves })
      : words("Not proved right or wrong: {moves}.", { moves });
  }
  say("summary", summary || words("No move gave anything away."));
  return mistakes.map(({ at }) => at);
}
