// The boards that the page knows: all that came in the file, or those that the server has sent.

import { byId } from "./dom.js";

/** @type {Setup} */
export const setup = JSON.parse(byId("setup").textContent);

/** @type {Map<number, Board>} */
export const boards = new Map();

/** @param {number} id */
export const boardAt = (id) => /** @type {Board} */ (boards.get(id));

/** The boards on the map. */
export const nodes = () => [...boards.values()].filter((board) => board.node === board.id);

/** @type {Board | undefined} */
let goal;

export const knownGoal = () => goal;

/** Equal marks are one object, so that a board can be compared with the one before it. */
const knownMarks = new Map();

/** @param {Pack} pack */
export function unpack(pack) {
  const shared = pack.shared.map((thing) => {
    if (!Array.isArray(thing)) return thing;
    const key = JSON.stringify(thing);
    if (!knownMarks.has(key)) knownMarks.set(key, thing);
    return knownMarks.get(key);
  });
  for (const { marks, status = 0, moves, report, reports, ...facts } of pack.boards) {
    if (!marks) continue;
    const looks = { marks: marks.map((at) => shared[at]), status: shared[status] };
    boards.set(facts.id, Object.assign(boards.get(facts.id) ?? {}, facts, looks));
  }
  for (const { id, moves, report, reports = [] } of pack.boards) {
    const board = boards.get(id);
    if (!board) continue;
    board.moves ??= moves?.map(([kind, to, standIn], index) => {
      return { ...shared[kind], index, to: boardAt(to), isStandIn: Boolean(standIn) };
    });
    if (report === undefined || pack.serial < (board.report?.serial ?? 0)) continue;
    const { serial } = pack;
    board.report = { ...shared[report], serial, moves: reports.map((at) => shared[at]) };
  }
  if (pack.goal !== undefined) goal = boardAt(pack.goal);
}

/**
 * The fewest moves to a board, from the start or else from the first board of a component.
 * @type {(target: Board) => {root: Board, moves: Move[]}}
 */
export function wayTo(target) {
  for (const root of nodes().filter((board) => board.depth === 0)) {
    /** @type {Map<Board, Move[]>} */
    const ways = new Map([[root, []]]);
    for (const [board, moves] of ways) {
      if (board === target) return { root, moves };
      for (const move of board.moves ?? []) {
        if (!ways.has(move.to)) ways.set(move.to, [...moves, move]);
      }
    }
  }
  return { root: target, moves: [] };
}

unpack(setup.pack);
