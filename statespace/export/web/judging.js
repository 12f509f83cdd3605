// What moves are worth, and which is best.

import { boardAt, hasPoints, isChance, setup, worthOf } from "./atlas.js";

const ROUNDING = setup.chance ? 1e-7 : 1e-9; // expected values and costs may be floats

/** @param {number} number */
export const tidy = (number) => (Math.abs(number) < ROUNDING ? 0 : number);

/** @type {(worth: Worth) => number | undefined} */
export const exactly = ({ lower, upper }) => (lower === upper ? lower : undefined);

/**
 * What is proved of the first player's final lead.
 * @type {(position: Position) => Worth}
 */
export function marginOf({ board, mover, points }) {
  const { lower, upper } = worthOf(board);
  /** @param {number | undefined} value */
  const lead = (value) =>
    value === undefined ? undefined : tidy(points[0] - points[1] + (mover ? -value : value));
  return { lower: lead(mover ? upper : lower), upper: lead(mover ? lower : upper) };
}

/**
 * The points, or the cost, that a move gives away, if that is proved. A dead end is infinite.
 * @type {(board: Board, move: Move) => number | undefined}
 */
export function lossOf(board, move) {
  const next = worthOf(boardAt(move.to));
  const [value, rest] = [exactly(worthOf(board)), exactly(next)];
  if (value === undefined || isChance(board) || board.goal) return undefined;
  if (next.dead) return Infinity;
  if (rest === undefined) return undefined;
  if (!setup.players) return tidy((move.cost ?? 1) + rest - value);
  return tidy(value - (move.points ?? 0) - (move.again ? rest : -rest));
}

/**
 * A move may keep the value and yet not hurry a win, or not hold out in a loss. A winner who plays
 * only such moves can go round for ever.
 * @type {(board: Board, move: Move) => "best" | "slower" | "sooner" | "worse" | undefined}
 */
export function gradeOf(board, move) {
  const loss = lossOf(board, move);
  if (loss !== 0) return loss === undefined ? undefined : "worse";
  const { distance, lower = 0 } = worthOf(board);
  const left = worthOf(boardAt(move.to)).distance;
  if (distance === undefined || left === undefined) return "best";
  if (!setup.players) return move.cost === 0 && left >= distance ? "slower" : "best";
  if (lower > 0) return left >= distance && !move.points ? "slower" : "best";
  return lower < 0 && left + 1 < distance && !hasPoints() ? "sooner" : "best";
}

/**
 * The move to play: a best one, or else the best so far.
 * @type {(board: Board) => Move | undefined}
 */
export function choiceAt(board) {
  const { moves = [] } = board;
  const { choice, lower = 0, upper, distance = 0 } = worthOf(board);
  const best = moves.filter((move) => gradeOf(board, move) === "best");
  const finishing = best.find((move) => worthOf(boardAt(move.to)).distance === 0);
  if (finishing && lower > 0) return finishing;
  if (choice !== undefined) return moves[choice];
  const inStep = best.find((move) => worthOf(boardAt(move.to)).distance === distance - 1);
  if (inStep || setup.players || board.goal) return inStep ?? best[0];
  /** @param {Move} move */
  const keepsRoute = (move) =>
    tidy((move.cost ?? 1) + (worthOf(boardAt(move.to)).upper ?? NaN) - (upper ?? NaN)) === 0;
  return best[0] ?? moves.find(keepsRoute);
}

let dice = setup.seed ?? Math.floor(Math.random() * 2 ** 32);

/**
 * Let chance move. The numbers come from a Weyl sequence through MurmurHash3's mixer.
 * @param {Move[]} moves
 */
export function roll(moves) {
  dice = (dice + 0x9e3779b9) | 0;
  let bits = Math.imul(dice ^ (dice >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  let left = ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  for (const move of moves) {
    left -= move.odds ?? 0;
    if (left < 0) return move;
  }
  return moves.findLast((move) => move.odds);
}
