// Finding a position, or moves, from what is typed.

import { boardAt, boards, expand } from "./atlas.js";

const MOST_MATCHES = 8;

/**
 * Spaces, commas, slashes, brackets and case may be left out.
 * @param {string} text
 */
const squashed = (text) => text.toLowerCase().replace(/[\s,/|()[\]]/g, "");

/**
 * The boards that fit, best first. `#12` is the state of that number.
 * @param {string} query
 */
export function boardsLike(query) {
  const numbered = boards.get(Number(query.trim().match(/^#(\d+)$/)?.[1]));
  if (numbered) return [numbered];
  const wanted = squashed(query);
  if (!wanted) return [];
  const pieces = query.toLowerCase().split(/\s+/).filter(Boolean);
  /** @type {Board[][]} */
  const [equal, containing, scattered] = [[], [], []];
  for (const board of boards.values()) {
    const text = squashed(board.text);
    if (text === wanted) equal.push(board);
    else if (text.includes(wanted)) containing.push(board);
    else if (holdsGroups(board.text, pieces)) scattered.push(board);
  }
  const shortest = [...containing, ...scattered].sort((a, b) => a.text.length - b.text.length);
  return [...equal, ...shortest].slice(0, MOST_MATCHES);
}

/**
 * Bracketed parts, such as a graph's edges, may come in any order.
 * @type {(text: string, pieces: string[]) => boolean}
 */
const holdsGroups = (text, pieces) =>
  pieces.every((piece) => piece.startsWith("(") && text.toLowerCase().includes(piece));

/** @type {(board: Board, query: string) => boolean} */
export const isSpelt = (board, query) => squashed(board.text) === squashed(query);

/**
 * The moves that the query names, played from a board; none unless it names nothing else.
 * @type {(start: Board, query: string) => Promise<Move[]>}
 */
export async function movesLike(start, query) {
  const moves = [];
  let [board, rest] = [start, query.split(/\s+/).filter(Boolean)];
  while (rest.length) {
    await expand(board);
    const options = board.moves ?? [];
    /** @param {number} count A move's name may itself hold spaces. */
    const named = (count) => {
      const text = rest.slice(0, count).join(" ");
      const loose = options.find((move) => squashed(move.name) === squashed(text));
      return options.find((move) => move.name === text) ?? loose;
    };
    const count = rest.findIndex((_, at) => named(at + 1)) + 1;
    const move = count && named(count);
    if (!move) return [];
    moves.push(move);
    [board, rest] = [boardAt(move.to), rest.slice(count)];
  }
  return moves;
}
