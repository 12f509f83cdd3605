// How things stand, in sentences.

import { hasPoints, isChance, isOver, setup, worthOf } from "./atlas.js";
import { choiceAt, exactly, gradeOf, lossOf, marginOf } from "./judging.js";
import { counted, numeral, percent, signed, words } from "./words.js";

/** @import { Walk } from "./walk.js" */

/** @param {number} seat */
const nameOf = (seat) => setup.players?.[seat] ?? "";

/** @param {number} number */
const inMoves = (number) => counted("moveCount", number);

/** @param {number[]} points */
const totalsText = (points) =>
  points.map((total, seat) => `${nameOf(seat)} ${numeral(total)}`).join(", ");

/** @type {(position: Position, margin: number) => boolean} */
const isScored = ({ points }, margin) =>
  hasPoints() || points.some(Boolean) || Math.abs(margin) > 1;

/** @param {number} margin */
const isPlain = (margin) => setup.payoffs && Math.abs(margin) === 1;

/** @param {Worth} worth */
function boundsText({ lower, upper }) {
  const least = lower === undefined ? [] : [words("atLeast", { bound: numeral(lower) })];
  const most = upper === undefined ? [] : [words("atMost", { bound: numeral(upper) })];
  return [...least, ...most].join(words("and"));
}

/**
 * The totals at the end of a game, where the payoff goes to the player whom it favours.
 * @param {Position} position
 */
function finalPoints({ board: { payoff = 0 }, mover, points }) {
  const favoured = payoff > 0 ? mover : 1 - mover;
  return points.map((total, seat) => total + (seat === favoured ? Math.abs(payoff) : 0));
}

/**
 * A player's chance to win, unless points have been scored: then a win is no longer plain.
 * @type {(position: Position, seat: number) => Record<string, string> | undefined}
 */
function prospectOf({ board, mover, points }, seat) {
  const { wins } = worthOf(board);
  if (wins === undefined || points[0] !== points[1]) return undefined;
  return { player: nameOf(seat), percent: percent(seat === mover ? wins : 1 - wins) };
}

/** @param {Position} position */
function gameVerdict(position) {
  const margin = exactly(marginOf(position));
  if (margin === undefined) {
    const bounds = boundsText(worthOf(position.board));
    return words(bounds ? "bounded" : "unsolved", { player: nameOf(position.mover), bounds });
  }
  const over = isOver(position.board);
  const winner = Number(margin < 0);
  const parts = { player: nameOf(winner), seat: words(winner ? "secondSeat" : "firstSeat") };
  if (setup.chance && !over) {
    const prospect = prospectOf(position, position.mover);
    if (prospect) return words("likely", prospect);
    const points = counted("pointCount", Math.abs(margin));
    return words(margin ? "expected" : "even", { ...parts, margin: points });
  }
  const scored = isScored(position, margin);
  const phrase = margin === 0 ? "draw" : isPlain(margin) ? "win" : "winBy";
  const text = words(phrase, { ...parts, margin: counted("pointCount", Math.abs(margin)) });
  const totals = finalPoints(position);
  return over && scored && totals.some(Boolean) ? `${text}: ${totalsText(totals)}.` : `${text}.`;
}

/** @param {Walk} walk */
function puzzleVerdict({ now: { board, cost }, at }) {
  if (board.goal) {
    const phrase = at ? (setup.costs ? "solvedAt" : "solved") : "goalAlready";
    return words(phrase, { cost: numeral(cost), moves: inMoves(at) });
  }
  const { lower, upper, distance = 0, dead } = worthOf(board);
  if (dead) return words(setup.chance ? "unsure" : "unreachable");
  if (upper === undefined || (setup.chance && lower !== upper)) {
    if (!lower || setup.chance) return words("unsolved");
    const least = { cost: numeral(lower), moves: inMoves(Math.ceil(lower)) };
    return words(setup.costs ? "leastCost" : "leastMoves", least);
  }
  if (setup.chance) {
    const average = { cost: numeral(upper), moves: inMoves(upper) };
    return words(setup.costs ? "expectedCost" : "expectedMoves", average);
  }
  const route = { cost: numeral(upper), moves: inMoves(distance) };
  if (lower === upper) return words(setup.costs ? "cheapest" : "shortest", route);
  return words(setup.costs ? "someCheapRoute" : "someRoute", route);
}

/** @param {Walk} walk */
export const verdictOf = (walk) => (setup.players ? gameVerdict(walk.now) : puzzleVerdict(walk));

/**
 * The few words above the verdict.
 * @param {Walk} walk
 */
export function prefaceOf({ now: { board }, at }) {
  if (isOver(board)) return words("gameOver");
  if (setup.chance) return "";
  if (setup.players) return exactly(worthOf(board)) === undefined ? "" : words("bestPlay");
  return at && !board.goal ? words("fromHere") : "";
}

/** @param {Walk} walk */
export function statusOf({ now, at }) {
  const { board, mover, points, cost } = now;
  if (!setup.players) {
    const parts = { moves: inMoves(at), cost: numeral(cost) };
    return at && !board.goal ? words(setup.costs ? "soFarAt" : "soFar", parts) : "";
  }
  if (isOver(board)) return "";
  const { distance } = worthOf(board);
  return [
    distance ? words("ends", { moves: inMoves(distance) }) : "",
    isScored(now, 0) ? words("score", { totals: totalsText(points) }) : "",
    words(isChance(board) ? "chanceTurn" : "turn", { player: nameOf(mover) }),
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * What the move from one position to the next cost, if anything.
 * @type {(before: Position, next: Position) => string}
 */
export function mistakeOf(before, { move }) {
  const loss = move && lossOf(before.board, move);
  if (!loss) return "";
  const parts = { move: move.name, player: nameOf(before.mover), loss: numeral(loss) };
  const best = choiceAt(before.board);
  const advice = best ? words("better", { move: best.name }) : "";
  if (!setup.players) {
    if (loss === Infinity) return words(setup.chance ? "unsure" : "deadEnd", parts) + advice;
    if (setup.costs) return words("dearer", parts) + advice;
    return words("longer", { ...parts, loss: inMoves(loss) }) + advice;
  }
  const value = exactly(worthOf(before.board)) ?? 0;
  const { wins } = worthOf(before.board);
  if (wins !== undefined) {
    const chances = { before: percent(wins), after: percent(wins - loss / 2) };
    return words("lessLikely", { ...parts, ...chances }) + advice;
  }
  if (setup.chance || isScored(before, value) || isScored(before, value - loss)) {
    return words("gaveAway", { ...parts, loss: counted("pointCount", loss) }) + advice;
  }
  /** @param {number} result */
  const fate = (result) => words(result > 0 ? "aWin" : result < 0 ? "aLoss" : "aDraw");
  return words("changed", { ...parts, before: fate(value), after: fate(value - loss) }) + advice;
}

/**
 * Where a move leads under best play, in a line or two.
 * @type {(next: Position, seat: number) => string[]}
 */
export function outcomeOf(next, seat) {
  const worth = worthOf(next.board);
  const { lower, upper, distance = 0, dead } = worth;
  if (!setup.players) {
    if (next.board.goal || dead) return [words(dead ? "dead" : "goal")];
    if (upper === undefined) return [words("unproved")];
    const parts = { cost: numeral(upper), moves: inMoves(distance) };
    const doubt = lower === upper ? [] : [words("unproved")];
    if (setup.chance) return [words("shortAverage", parts), ...doubt];
    return [words(setup.costs ? "costToGo" : "toGo", parts), ...doubt];
  }
  const margin = exactly(marginOf(next));
  if (margin === undefined) return [words("unproved")];
  const parts = { player: nameOf(Number(margin < 0)), margin: numeral(Math.abs(margin)) };
  if (setup.chance && !isOver(next.board)) {
    const prospect = prospectOf(next, seat);
    if (prospect) return [words("shortLikely", prospect)];
    return [words("shortExpected", { ...parts, margin: signed(Math.abs(margin)) })];
  }
  const phrase = margin === 0 ? "shortDraw" : isPlain(margin) ? "shortWin" : "shortWinBy";
  const ending = distance ? [words("within", { moves: inMoves(distance + 1) })] : [];
  return [words(phrase, parts), ...ending];
}

/**
 * A sign and a word, so that no grade depends on colour.
 * @type {(before: Position, move: Move) => string}
 */
export function gradeText(before, move) {
  const grade = gradeOf(before.board, move);
  if (!grade) {
    const { choice, guessed } = worthOf(before.board);
    return choice === move.index ? words(guessed ? "gradeGuess" : "gradeBest") : "";
  }
  if (grade === "best") return words("gradeBest");
  if (grade !== "worse") return words(grade === "slower" ? "gradeSlower" : "gradeSooner");
  const loss = lossOf(before.board, move) ?? 0;
  const { wins } = worthOf(before.board);
  if (wins !== undefined) return words("gradeRisk", { percent: percent(loss / 2) });
  const countable = setup.players ? setup.chance || isScored(before, 0) : loss < Infinity;
  if (!countable) return words("gradeWorse");
  return words(setup.players ? "gradeLoss" : "gradeMore", { loss: numeral(loss) });
}

/**
 * A board's value in a word, for the map.
 * @param {Board} board
 */
export function valueText(board) {
  const worth = worthOf(board);
  const value = exactly(worth);
  if (!setup.players) {
    if (board.goal || worth.dead) return board.goal ? words("goal") : "∞";
    return worth.upper === undefined ? "" : (value === undefined ? "≤" : "") + numeral(worth.upper);
  }
  if (value === undefined) return "";
  if (hasPoints() || setup.chance || Math.abs(value) > 1) return signed(value);
  return words(value > 0 ? "won" : value < 0 ? "lost" : "shortDraw");
}
