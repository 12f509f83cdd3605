// The map: the whole graph, or with a server behind the page as much as has been seen.

import { boardAt, isChance, nodes, setup } from "./atlas.js";
import { byId, pictureOf, svg } from "./dom.js";
import { gradeOf } from "./judging.js";
import {
  around,
  CARD_HEADING,
  CARD_PADDING,
  cardSize,
  curve,
  layOut,
  rowsOf,
  successors,
} from "./layout.js";
import { valueText } from "./verdicts.js";
import { Viewport } from "./viewport.js";

/** @import { Walk } from "./walk.js" */

const CROWDED = 600; // with more arrows, only those of the current position can be told apart
const READABLE = 0.85; // the least scale at which the map opens, for a font of 16 pixels
const COMFORTABLE = 1.35;
const DETAILED = 0.25; // below this scale, a card's picture is a speck
const LONGEST_LABEL = 12;
const LETTER = 8; // about the width of one in a label
const RECENT = 8; // states of the walk that stay in the middle of a wide map

/** For each state that a search visited, the numbers of those steps. */
const stepsAt = new Map(nodes().map(({ id }) => [id, /** @type {number[]} */ ([])]));
for (const [step, { board }] of setup.trace.entries()) stepsAt.get(board)?.push(step + 1);

/** @type {(board: Board, moves: Move[]) => string} */
function arrowLabel(board, moves) {
  const names = moves.map((move) => move.name);
  const all = isChance(board) ? moves.map((move) => move.oddsText).join("+") : names.join(" ");
  if (all.length <= LONGEST_LABEL) return all;
  return `${names[0].slice(0, LONGEST_LABEL)}…`;
}

export class StateMap {
  /** @type {Map<number, Box>} */
  #places = new Map();
  /** @type {Map<number, SVGElement>} */
  #cards = new Map();
  /** The board on each card. Cards get one as they come into view. */
  #drawn = new Map();
  /** The walk's own boards, which take the place of their symmetric twins. */
  #own = new Map();
  /** @type {number[][][]} */
  #rows = [];
  /** @type {[from: number, to: number, kind: string][]} */
  #pairs = [];
  #size = { width: 0, height: 0 };
  #extent = "";
  #gathered = "";
  #here = 0;
  /** @type {number[]} */
  #replies = [];
  view = new Viewport(byId("map"), byId("sheet"), () => this.#drawPictures());

  /** @type {(walk: Walk, values: boolean, step: number) => void} */
  show(walk, values, step) {
    this.#grow();
    const { board } = walk.now;
    const trail = walk.past.flatMap((position) => position.board.node ?? []);
    const replies = successors(board);
    this.#here = trail.at(-1) ?? 0;
    this.#replies = [...replies.keys()];
    const ahead = [...replies.values()].map(([move]) => boardAt(move.to));
    const own = [...ahead, ...walk.past.map((position) => position.board)];
    this.#own = new Map(own.map((one) => [one.node, one]));
    this.#arrange([...trail.slice(-RECENT), ...this.#replies]);
    const passed = new Set(trail);
    for (const [id, card] of this.#cards) {
      const steps = stepsAt.get(id)?.filter((number) => number <= step) ?? [];
      card.classList.toggle("current", id === board.node);
      card.classList.toggle("passed", passed.has(id));
      card.classList.toggle("waiting", setup.trace[step - 1]?.waiting.includes(id) ?? false);
      card.classList.toggle("unsearched", setup.trace.length > 0 && !steps.length);
      const order = steps.length > 2 ? `${steps[0]}…${steps.at(-1)}` : steps.join(", ");
      const texts = [setup.trace.length ? order : `#${id}`, values ? valueText(boardAt(id)) : ""];
      texts.forEach((text, at) => {
        const label = card.children[at + 1];
        if (label.textContent !== text) label.textContent = text;
      });
    }
    const steps = trail.slice(1).map((id, at) => this.#curve(trail[at], id).path);
    byId("trail").setAttribute("d", steps.join(""));
    const arrows = [...replies].map(([id, moves]) => {
      const best = values && moves.some((move) => gradeOf(board, move) === "best");
      const arrow = this.#arrow(this.#here, id, best ? "best" : "");
      const { x, y } = this.#curve(this.#here, id);
      const label = (best ? "★ " : "") + arrowLabel(board, moves);
      const width = label.length * LETTER;
      const backing = svg("rect", { x: x - width / 2, y: y - 12, width, height: 15 });
      arrow.append(backing, svg("text", { x, y }, label));
      return arrow;
    });
    byId("replies").replaceChildren(...arrows);
    this.#drawPictures();
  }

  /** Show the current position and its replies, at a size that can be read. */
  open() {
    const unit = Number.parseFloat(getComputedStyle(document.body).fontSize) / 16;
    const fits = (/** @type {Box} */ box) => this.view.scaleToFit(box) >= READABLE * unit;
    const box = [this.view.whole, this.#family()].find(fits) ?? this.#place(this.#here);
    const most = box === this.#place(this.#here) ? READABLE : COMFORTABLE;
    this.view.centre(box, Math.min(this.view.scaleToFit(box), most * unit));
    if (box !== this.view.whole) this.view.raise();
    this.follow();
  }

  follow() {
    const [family, here] = [this.#family(), this.#place(this.#here)];
    const { width } = this.view.visible;
    const fits = this.view.scaleToFit(family) >= this.view.scale;
    const below = { ...here, x: here.x + here.width / 2 - 0.4 * width, width: 0.8 * width };
    this.view.reveal(fits ? family : { ...below, height: family.y + family.height - here.y });
    this.view.reveal(here);
  }

  fit() {
    const { whole } = this.view;
    this.view.centre(whole, Math.min(this.view.scaleToFit(whole), 2 * COMFORTABLE));
  }

  /** @param {number} id */
  #place(id) {
    return /** @type {Box} */ (this.#places.get(id));
  }

  #family() {
    return around([this.#here, ...this.#replies].map((id) => this.#place(id)));
  }

  /** @type {(from: number, to: number) => ReturnType<typeof curve>} */
  #curve(from, to) {
    return curve(this.#place(from), this.#place(to));
  }

  /** @type {(from: number, to: number, kind: string) => SVGElement} */
  #arrow(from, to, kind) {
    const d = this.#curve(from, to).path;
    const look = { class: `arrow ${kind}`, "data-from": from, "data-to": to };
    return svg("g", look, svg("path", { d, class: "reach" }), svg("path", { d, class: "line" }));
  }

  /** Make the cards, unless nothing has been added to the map. */
  #grow() {
    const cards = nodes();
    const extent = `${cards.length} ${cards.filter((card) => card.moves).length}`;
    if (extent === this.#extent) return;
    [this.#extent, this.#gathered] = [extent, ""];
    [this.#rows, this.#size] = [rowsOf(cards), cardSize(cards)];
    this.#cards = new Map(cards.map((card) => [card.id, this.#card(card)]));
    this.#drawn.clear();
    byId("cards").replaceChildren(...this.#cards.values());
    const leads = new Map(cards.map((card) => [card.id, successors(card)]));
    this.#pairs = [];
    for (const [from, targets] of leads) {
      for (const to of targets.keys()) {
        const twoWay = leads.get(to)?.has(from);
        if (from < to || !twoWay) this.#pairs.push([from, to, twoWay ? "" : "one-way"]);
      }
    }
  }

  /** @param {number[]} wanted */
  #arrange(wanted) {
    if (`${wanted}` === this.#gathered) return;
    this.#gathered = `${wanted}`;
    this.#places = layOut(this.#rows, this.#size, new Set(wanted));
    this.view.whole = around([...this.#places.values()]);
    for (const [id, { x, y }] of this.#places) {
      this.#cards.get(id)?.setAttribute("transform", `translate(${x},${y})`);
    }
    const [few, many] = this.#pairs.length > CROWDED ? [[], this.#pairs] : [this.#pairs, []];
    byId("web").setAttribute("d", many.map(([from, to]) => this.#curve(from, to).path).join(""));
    byId("arrows").replaceChildren(...few.map((pair) => this.#arrow(...pair)));
  }

  /** @param {Board} board */
  #card(board) {
    const { width, height } = this.#size;
    const kind = board.goal ? "goal" : isChance(board) ? "chance" : board.note ? "obvious" : "";
    return svg(
      "g",
      { id: `state-${board.id}`, class: `card ${kind}` },
      svg("rect", { width, height, rx: kind === "chance" ? 18 : 7 }),
      svg("text", { x: CARD_PADDING, y: 16, class: "number" }),
      svg("text", { x: width - CARD_PADDING, y: 16, class: "value" }),
    );
  }

  #drawPictures() {
    byId("web").classList.toggle("near", this.view.scale > 2 * DETAILED);
    if (this.view.scale < DETAILED) return;
    const seen = this.view.visible;
    for (const [id, card] of this.#cards) {
      const board = this.#own.get(id) ?? boardAt(id);
      if (this.#drawn.get(id) === board) continue;
      const { x, y, width, height } = this.#place(id);
      const across = x + width > seen.x && x < seen.x + seen.width;
      if (!across || y + height < seen.y || y > seen.y + seen.height) continue;
      const room = {
        width: width - 2 * CARD_PADDING,
        height: height - CARD_HEADING - CARD_PADDING,
      };
      const picture = pictureOf(board, { x: CARD_PADDING, y: CARD_HEADING, ...room });
      const [frame, number, value] = card.children;
      card.replaceChildren(frame, number, value, picture, svg("title", {}, board.text));
      this.#drawn.set(id, board);
    }
  }
}
