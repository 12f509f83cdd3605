// What can be done on the page, and the computer's part in it.

import { boardAt, isChance, isOver, setup, think, wayTo } from "./atlas.js";
import { say } from "./dom.js";
import { choiceAt, roll } from "./judging.js";
import { successors } from "./layout.js";
import { StateMap } from "./map.js";
import { lastTurn, showPosition } from "./panel.js";
import { showStep, wayToStep } from "./trace.js";
import { Walk } from "./walk.js";
import { words } from "./words.js";

const PAUSE = 450; // milliseconds before the computer moves, to let the eye keep up

/** @param {unknown} problem */
export function complain(problem) {
  if (!setup.live) throw problem;
  say("problem", problem instanceof TypeError ? words("noServer") : `${problem}`);
}

export class Session {
  map = new StateMap();
  values = setup.values;
  computer = setup.computer;
  /** The step of the search that is shown, from 1; 0 shows them all. */
  step = 0;
  #queue = Promise.resolve();
  #thinking = false;
  #timer = 0;
  /** The boards that the solver has been asked for a move in. */
  #solved = new Set();

  /** @param {Walk} walk */
  constructor(walk) {
    this.walk = walk;
    this.#show();
    this.map.open();
    this.#carryOn();
  }

  /**
   * Do something once all earlier things are done, since each may wait for the server.
   * @param {() => unknown} action
   */
  act(action) {
    const run = async () => {
      const { link } = this.walk;
      clearTimeout(this.#timer);
      await action();
      say("problem", "");
      this.#show();
      if (this.walk.link !== link) {
        this.map.follow();
        if ((location.hash || "#") !== this.walk.link) history.pushState(null, "", this.walk.link);
      }
      this.#carryOn();
    };
    this.#queue = this.#queue.then(run).catch(complain);
  }

  /** Play the best move, or let chance move. */
  async forward() {
    const { board } = this.walk.now;
    const move = isChance(board) ? roll(board.moves ?? []) : choiceAt(board);
    if (move) await this.walk.play(move);
  }

  /** Against the computer, its replies are taken back too. */
  back() {
    this.walk.at -= lastTurn(this.walk, this).length;
  }

  /**
   * A successor is reached by its move, and a state on the walk by going back or forth along it.
   * @param {number} node
   */
  async select(node) {
    const { now, past, positions } = this.walk;
    /** @param {Position} position */
    const isThere = (position) => position.board.node === node;
    const [move] = successors(now.board).get(node) ?? [];
    const passed = past.findLastIndex(isThere);
    const at = passed >= 0 ? passed : positions.findIndex(isThere);
    if (move) await this.walk.play(move);
    else if (at >= 0) this.walk.at = at;
    else await this.goTo(boardAt(node));
  }

  /**
   * Play the move along a line of the map. A two-way line may be taken from either end.
   * @type {(from: number, to: number) => Promise<void>}
   */
  async cross(from, to) {
    const { board } = this.walk.now;
    if (board.node === to && successors(board).has(from)) return this.select(from);
    await this.select(from);
    await this.select(to);
  }

  /** @param {Board} board */
  async goTo(board) {
    if (board !== this.walk.now.board) this.walk = await Walk.along(wayTo(board));
  }

  /** @param {number} step */
  async goToStep(step) {
    this.step = Math.max(0, Math.min(step, setup.trace.length));
    this.walk = await Walk.along(this.step ? wayToStep(this.step) : { root: 0, moves: [] });
  }

  #show() {
    showPosition(this.walk, this);
    if (setup.trace.length) showStep(this.step);
    this.map.show(this.walk, this.values, this.step || Infinity);
  }

  #carryOn() {
    if (setup.live && !this.#thinking) this.#think().catch(complain);
    this.#planReply();
  }

  /** The computer waits while an earlier position is being looked at. */
  #planReply() {
    clearTimeout(this.#timer);
    const { now, at, positions } = this.walk;
    const chance = isChance(now.board);
    if (this.computer === undefined || now.mover !== this.computer) return;
    if (at < positions.length - 1 || !(chance || choiceAt(now.board))) return;
    const reply = () => this.walk.now === now && this.forward();
    this.#timer = setTimeout(() => this.act(reply), PAUSE);
  }

  /** Ask about the current position, then those just before it, and then its moves. */
  async #think() {
    this.#thinking = true;
    try {
      for (let question = this.#question(); question; question = this.#question()) {
        await think(...question);
        if (question[0] === "solve") this.#solved.add(question[1]);
        this.#show();
        this.#planReply();
      }
    } finally {
      this.#thinking = false;
    }
  }

  /** @returns {["solve" | "glance", Board] | undefined} */
  #question() {
    const { board } = this.walk.now;
    const recent = [board, ...lastTurn(this.walk, this).map(([before]) => before.board)];
    const open = recent.find((one) => !this.#solved.has(one) && !isOver(one) && !one.goal);
    if (open) return ["solve", open];
    const replies = this.values ? (board.moves ?? []).map((move) => boardAt(move.to)) : [];
    const unseen = replies.find((reply) => !reply.worth);
    return unseen && ["glance", unseen];
  }
}
