// Stepping through a search.

import { boardAt, setup, wayTo } from "./atlas.js";
import { byId, control, html, say } from "./dom.js";
import { counted, words } from "./words.js";

/**
 * The moves by which the search came to a step. In a game they settle the turn and the score.
 * @param {number} step Counted from 1.
 */
export function wayToStep(step) {
  let { board, depth } = setup.trace[step - 1];
  const shortest = wayTo(boardAt(board));
  const moves = [];
  for (const visit of setup.trace.slice(0, step).reverse()) {
    if (!depth || visit.depth !== depth - 1) continue;
    const move = boardAt(visit.board).moves?.find(({ to }) => to === board);
    if (!move) return shortest;
    moves.unshift(move.index);
    ({ board, depth } = visit);
  }
  return depth === 0 ? { root: board, moves } : shortest;
}

/** @param {number} step 0 shows the whole search. */
export function showStep(step) {
  const count = setup.trace.length;
  const { figures = [], cut = [] } = setup.trace[step - 1] ?? {};
  const steps = counted("stepCount", count);
  say("step", step ? words("step", { number: step, count }) : words("steps", { steps }));
  const cells = figures.map(([name, figure]) =>
    html("div", {}, html("dt", {}, name), html("dd", {}, figure)),
  );
  byId("figures").replaceChildren(...cells);
  say("cut", cut.length ? words("cut", { moves: cut.join(", ") }) : "");
  Object.assign(control("slider"), { max: count, value: step });
  control("earlier").disabled = step === 0;
  control("later").disabled = step === count;
}
