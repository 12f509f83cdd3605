// The boards that the page knows: all that came in the file, or those that the server has sent.

import { byId } from "./dom.js";

/** @type {Setup} */
export const setup = JSON.parse(byId("setup").textContent);

/** @type {Map<number, Board>} */
export const boards = new Map();

/** @param {number} id */
export const boardAt = (id) => /** @type {Board} */ (boards.get(id));

/** @type {(board: Board) => Worth} */
export const worthOf = (board) => boardAt(board.node ?? board.id).worth ?? {};

/** @param {Board} board */
export const isOver = (board) => board.payoff !== undefined;

/** @param {Board} board */
export const isChance = (board) => board.moves?.[0]?.odds !== undefined;

let scored = !setup.payoffs;

/** Whether the game is played for points, as far as can be told from the moves seen. */
export const hasPoints = () => scored;

/** The boards on the map. */
export const nodes = () => [...boards.values()].filter((board) => board.node === board.id);

/** @param {Pack} pack */
function unpack(pack) {
  scored ||= pack.kinds.some((kind) => kind.points);
  for (const { marks, moves, ...facts } of pack.boards) {
    const board = boards.get(facts.id) ?? { ...facts, marks: marks.map((at) => pack.marks[at]) };
    board.moves ??= moves?.map(([kind, to], index) => ({ ...pack.kinds[kind], index, to }));
    boards.set(board.id, board);
  }
}

/** @type {(question: string, board: Board) => Promise<unknown>} */
async function askServer(question, board) {
  const response = await fetch(`${question}/${board.id}`, { method: "POST" });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * Make sure of a board's moves, if they can be had.
 * @param {Board} board
 */
export async function expand(board) {
  if (setup.live && !board.moves) unpack(/** @type {Pack} */ (await askServer("moves", board)));
}

/**
 * Have the solver think about a board: `solve` also asks for a move, and `glance` is quicker.
 * @type {(question: "solve" | "glance", board: Board) => Promise<void>}
 */
export async function think(question, board) {
  board.worth = { ...board.worth, .../** @type {Worth} */ (await askServer(question, board)) };
}

/**
 * The fewest moves to a board, from the start or else from the first board of a component.
 * @type {(target: Board) => {root: number, moves: number[]}}
 */
export function wayTo(target) {
  const roots = nodes().filter((board) => board.depth === 0);
  /** @type {Map<number, [parent: number, move: number] | null>} */
  const reached = new Map();
  for (const root of roots) {
    reached.set(root.id, null);
    const frontier = [root.id];
    for (const id of frontier) {
      for (const move of boardAt(id).moves ?? []) {
        if (reached.has(move.to)) continue;
        reached.set(move.to, [id, move.index]);
        frontier.push(move.to);
      }
    }
    if (!reached.has(target.id)) continue;
    const moves = [];
    for (let link = reached.get(target.id); link; link = reached.get(link[0])) moves.push(link[1]);
    return { root: root.id, moves: moves.reverse() };
  }
  return { root: target.id, moves: [] };
}

unpack(setup.pack);
