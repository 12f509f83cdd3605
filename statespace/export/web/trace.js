// Stepping through a search. Each step says what it changes, and the map shows their sum.

import { boardAt, setup } from "./boards.js";
import { byId, control, html, linkParts, pictureOf, say, setLink, update } from "./dom.js";
import { showGoal, showMoves, showPlayers } from "./panel.js";
import { Stage } from "./stage.js";
import { words } from "./words.js";

/** @import { StateMap } from "./map.js" */

const PICTURED = 40; // states of the frontier; the rest are shown as text
const SETTLE = 150; // milliseconds before the link follows, since browsers limit its changes

/**
 * How things stand after these steps.
 * @param {Step[]} steps
 */
function replay(steps) {
  /** @type {Map<number, CardNote>} */
  const cards = new Map();
  /** @type {Map<string, ArrowNote>} */
  const arrows = new Map();
  /** @type {Map<string, FrontierEntry>} */
  const waiting = new Map();
  for (const step of steps) {
    for (const card of step.cards) cards.set(card.node, card);
    for (const arrow of step.arrows) arrows.set(`${arrow.source} ${arrow.target}`, arrow);
    waiting.delete(step.taken ?? "");
    for (const entry of step.added) waiting.set(entry.key, entry);
  }
  const frontier = [...waiting.values()].sort((a, b) => a.rank - b.rank);
  return { cards, arrows: [...arrows.values()], frontier };
}

/** @type {(pairs: [string, string][]) => HTMLElement[]} */
const definitions = (pairs) =>
  pairs.map(([name, text]) => html("div", {}, html("dt", {}, name), html("dd", {}, text)));

/** @type {(frontier: FrontierEntry[], names: string[], next?: string) => void} */
function showFrontier(frontier, names, next) {
  const rows = frontier.map(({ key, node, figures }, at) => {
    const board = boardAt(node);
    const look = at < PICTURED ? pictureOf(board, { "aria-label": board.text }) : board.text;
    const cells = [`#${node}`, look, ...figures].map((cell) => html("td", {}, cell));
    return html("tr", { class: key === next ? "next" : "" }, ...cells);
  });
  const heads = ["", words("state"), ...names].map((name) => html("th", {}, name));
  say("frontier-title", words("The frontier, in order: {count}", { count: frontier.length }));
  update(byId("frontier-rows"), [html("tr", {}, ...heads), ...rows]);
}

export class Trace {
  /** Counted from 1. */
  step = 1;
  stage = new Stage(() => {});
  #steps = setup.steps ?? [];
  #timer = 0;

  /** @param {StateMap} map */
  constructor(map) {
    this.map = map;
    update(byId("glossary"), definitions(setup.glossary ?? []));
    byId("frontier").hidden = !this.#steps.some((step) => step.added.length);
    control("slider").max = `${this.#steps.length}`;
  }

  /** Show the step in the address bar. */
  async open() {
    this.goToStep(Math.floor(Number(linkParts().step)) || 1);
  }

  /** @param {number} step */
  goToStep(step) {
    this.step = Math.max(1, Math.min(step, this.#steps.length));
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => setLink({ step: `${this.step}` }, "replace"), SETTLE);
    this.refresh();
    this.map.follow();
  }

  /**
   * Go to the next step that is about a state, or else to the first.
   * @param {number | undefined} node
   */
  select(node) {
    const own = this.#steps.flatMap(({ board }, at) =>
      boardAt(board).node === node ? at + 1 : [],
    );
    if (own.length) this.goToStep(own.find((step) => step > this.step) ?? own[0]);
  }

  /** @type {(from: number, to: number) => void} */
  cross(_, to) {
    this.select(to);
  }

  /** @param {Board} board */
  goTo(board) {
    this.select(board.node);
  }

  refresh() {
    const [count, step] = [this.#steps.length, this.#steps[this.step - 1]];
    const board = boardAt(step.board);
    const reports = step.moves.map((at) => setup.pack.shared[at]);
    const before = step.last && boardAt(step.last[0]);
    const move = step.last && before?.moves?.[step.last[1]];
    const { cards, arrows, frontier } = replay(this.#steps.slice(0, this.step));
    const next = frontier.find(({ key }) => key === this.#steps[this.step]?.taken);
    this.stage.show({ board, last: before && move ? [before, move] : undefined, reports });
    showPlayers(board);
    showGoal();
    showMoves(board, reports, false);
    say("status", words("Step {number} of {count}", { number: this.step, count }));
    say("message", step.text);
    update(byId("figures"), definitions(step.figures));
    showFrontier(
      frontier,
      step.figures.map(([name]) => name),
      next?.key,
    );
    control("slider").value = `${this.step}`;
    control("earlier").disabled = this.step === 1;
    control("later").disabled = this.step === count;
    const trail = step.trail.map(boardAt);
    this.map.show({ trail, values: false, search: { cards, arrows, next: next?.node } });
  }
}
