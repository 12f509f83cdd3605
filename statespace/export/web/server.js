// Questions to the solver behind the page, and what to do when it does not answer.

import { setup, unpack } from "./boards.js";
import { say } from "./dom.js";
import { words } from "./words.js";

const RETRY = 1000; // milliseconds
const GONE = 410; // the answer of a server that has been started again

/** @type {Map<string, Promise<void>>} */
const asked = new Map();

/**
 * A question waits for a lost server to come back. A new run of it has numbered its boards anew,
 * so then the page is loaded again, and finds its game in the link.
 * @type {(question: string, board: Board) => Promise<any>}
 */
async function post(question, board) {
  const address = `${setup.server}/${question}/${board.id}`;
  for (let isLost = false; ; isLost = true) {
    const response = await fetch(address, { method: "POST" }).catch(() => undefined);
    if (response?.status === GONE) {
      location.reload();
      return new Promise(() => {});
    }
    if (response && isLost) say("problem", "");
    if (response?.ok) return response.json();
    if (response) throw new Error(await response.text());
    const advice = words("Start it again with {options}, and this game goes on.", {
      options: setup.restart ?? "",
    });
    say("problem", `${words("The solver does not answer.")} ${advice}`);
    await new Promise((resolve) => setTimeout(resolve, RETRY));
  }
}

/** @param {unknown} problem */
export function complain(problem) {
  if (!setup.server) throw problem;
  say("problem", problem instanceof Error ? problem.message : `${problem}`);
}

/** @type {(question: Question, board: Board) => boolean} */
export const wasAsked = (question, board) => asked.has(`${question}/${board.id}`);

/**
 * Each question is asked once. `solve` also asks for a move, and `value` is quicker.
 * @type {(question: Question, board: Board) => Promise<void>}
 */
export function ask(question, board) {
  const key = `${question}/${board.id}`;
  const answer = asked.get(key) ?? post(question, board).then(unpack, complain);
  asked.set(key, answer);
  return answer;
}

/**
 * Make sure of a board's moves, if they can be had.
 * @param {Board} board
 */
export async function expand(board) {
  if (setup.server && !board.moves) await ask("moves", board);
}

/**
 * The move that chance makes. A server rolls the dice that its seed gives in the terminal.
 * @type {(board: Board, earlierRolls: number) => Promise<Move | undefined>}
 */
export async function roll(board, earlierRolls) {
  const { moves = [] } = board;
  if (setup.server) return moves[(await post(`roll-${earlierRolls}`, board)).move];
  let left = Math.random();
  for (const move of moves) {
    left -= move.odds ?? 0;
    if (left < 0) return move;
  }
  return moves.findLast((move) => move.odds);
}
