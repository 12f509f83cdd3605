// The moves made so far. Going back keeps those that follow, until another move is made.

import { boardAt, boards, expand, setup } from "./atlas.js";

/** @type {(before: Position, move: Move) => Position} */
export function after(before, move) {
  /** @type {[number, number]} */
  const points = [...before.points];
  points[before.mover] += move.points ?? 0;
  const mover = move.again ? before.mover : 1 - before.mover;
  return { board: boardAt(move.to), mover, points, cost: before.cost + (move.cost ?? 1), move };
}

/**
 * A file cannot hold every symmetric twin. Past the last, the walk goes on from the map's own.
 * @type {(position: Position) => Promise<Position>}
 */
async function opened(position) {
  await expand(position.board);
  const twin = boardAt(position.board.node ?? position.board.id);
  return position.board.moves || !twin.moves?.length
    ? position
    : { ...position, board: twin, turned: true };
}

export class Walk {
  /** @param {Position[]} positions */
  constructor(positions) {
    this.positions = positions;
    this.at = positions.length - 1;
  }

  /**
   * The walk along these moves, as far as they are legal.
   * @param {{root: number, moves: number[]}} way
   */
  static async along({ root, moves }) {
    const { mover, points } = setup;
    const board = boardAt(boards.has(root) ? root : 0);
    const walk = new Walk([await opened({ board, mover, points, cost: 0 })]);
    for (const index of moves) {
      const move = walk.now.board.moves?.[index];
      if (!move) break;
      await walk.play(move);
    }
    return walk;
  }

  /** @param {string} link */
  static linked(link) {
    const parts = new URLSearchParams(link.slice(1));
    const moves = parts.get("moves")?.split(".").map(Number) ?? [];
    return Walk.along({ root: Number(parts.get("from")), moves });
  }

  get now() {
    return this.positions[this.at];
  }

  /** The positions up to the present one. */
  get past() {
    return this.positions.slice(0, this.at + 1);
  }

  get link() {
    const [first, ...rest] = this.past;
    const moves = rest.map((position) => position.move?.index).join(".");
    const parts = [first.board.id && `from=${first.board.id}`, moves && `moves=${moves}`];
    return `#${parts.filter(Boolean).join("&")}`;
  }

  /** How many moves had been made when the present position first occurred. */
  get firstSeen() {
    const { board, mover } = this.now;
    const same = (/** @type {Position} */ earlier) =>
      earlier.board === board && (!setup.players || earlier.mover === mover);
    return this.positions.findIndex(same);
  }

  /** @param {Move} move */
  async play(move) {
    if (this.positions[this.at + 1]?.move !== move) {
      this.positions = [...this.past, await opened(after(this.now, move))];
    }
    this.at += 1;
  }
}
