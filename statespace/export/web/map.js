// The map: the whole graph, or with a server behind the page as much as has been seen.

import { boardAt, nodes, setup } from "./boards.js";
import { labelCards, makeCard, showOnCard, showTitles } from "./cards.js";
import { byId, svg } from "./dom.js";
import { around, cardSize, curve, layOut, rowsOf, successors } from "./layout.js";
import { Viewport } from "./viewport.js";

const CROWDED = 600; // with more arrows, only those of the current position can be told apart
// The least and the greatest scale at which the map opens. A search needs more in view.
const [READABLE, COMFORTABLE] = setup.steps ? [0.7, 0.9] : [0.85, 1.35];
const DETAILED = 0.3; // below this scale, a card's picture is a speck
const LONGEST_LABEL = 12;
const LETTER = 8; // about the width of one in a label
const RECENT = 8; // states of the game so far that stay in the middle of a wide map

/** @param {Move[]} moves */
function arrowLabel(moves) {
  const all = moves.map((move) => move.name).join(" ");
  return all.length <= LONGEST_LABEL ? all : `${moves[0].name.slice(0, LONGEST_LABEL)}…`;
}

export class StateMap {
  /** @type {MapScene} */
  #scene = { trail: [boardAt(0)], values: false };
  /** @type {Map<number, Box>} */
  #places = new Map();
  /** @type {Map<number, SVGElement>} */
  #cards = new Map();
  /** The board on each card. Cards get one as they come into view. */
  #drawn = new Map();
  /** The game's own boards, which take the place of equivalent ones. */
  #own = new Map();
  /** @type {number[][][]} */
  #rows = [];
  /** @type {[from: number, to: number, kind: string][]} */
  #pairs = [];
  #size = { width: 0, height: 0 };
  #extent = "";
  #arrangement = "";
  /** In the overview of a wide map: how many cards lie abreast. */
  #columns = Infinity;
  #here = 0;
  /** @type {number[]} */
  #replies = [];
  view = new Viewport(byId("map"), byId("sheet"), () => this.#drawPictures());

  get #isHidden() {
    return !document.body.classList.contains("with-map");
  }

  /** @param {MapScene} scene */
  show(scene) {
    this.#scene = scene;
    if (this.#isHidden) return;
    this.#grow();
    const board = scene.trail[scene.trail.length - 1];
    const trail = scene.trail.flatMap(({ node }) => node ?? []);
    const replies = successors(board);
    this.#here = trail.at(-1) ?? 0;
    this.#replies = [...replies.keys()];
    const own = [...[...replies.values()].map(([move]) => move.to), ...scene.trail];
    this.#own = new Map(own.map((one) => [one.node, one]));
    this.#arrange([...trail.slice(-RECENT), ...this.#replies]);
    labelCards(this.#cards, scene);
    this.#drawPath(
      "trail",
      trail.slice(1).map((target, at) => ({ source: trail[at], target })),
    );
    for (const kind of ["followed", "cut"]) {
      this.#drawPath(kind, scene.search?.arrows.filter((arrow) => arrow.kind === kind) ?? []);
    }
    byId("replies").replaceChildren(
      ...[...replies].map(([id, moves]) => this.#reply(board, id, moves)),
    );
    document.body.classList.toggle("valued", scene.values);
    this.#drawPictures();
  }

  /** Show the current position and its replies, at a size that can be read. */
  open() {
    if (this.#isHidden) return;
    this.#wrapAt(Infinity);
    const unit = Number.parseFloat(getComputedStyle(document.body).fontSize) / 16;
    const fits = (/** @type {Box} */ box) => this.view.scaleToFit(box) >= READABLE * unit;
    const box = [this.view.whole, this.#neighbourhood()].find(fits) ?? this.#place(this.#here);
    const most = box === this.#place(this.#here) ? READABLE : COMFORTABLE;
    this.view.centre(box, Math.min(this.view.scaleToFit(box), most * unit));
    if (box !== this.view.whole) this.view.raise();
    this.follow();
  }

  follow() {
    if (this.#isHidden || this.#columns < Infinity) return;
    const [near, here] = [this.#neighbourhood(), this.#place(this.#here)];
    const { width } = this.view.visible;
    const fits = this.view.scaleToFit(near) >= this.view.scale;
    const below = { ...here, x: here.x + here.width / 2 - 0.4 * width, width: 0.8 * width };
    this.view.reveal(fits ? near : { ...below, height: near.y + near.height - here.y });
    this.view.reveal(here);
  }

  /** Show all of it. Where that would make a thin strip, the rows wrap to fill the frame. */
  fit() {
    if (this.#isHidden) return;
    /** @param {number} columns */
    const scaleFor = (columns) =>
      this.view.scaleToFit(
        around([...layOut(this.#rows, this.#size, new Set(), columns).values()]),
      );
    const tries = scaleFor(Infinity) < DETAILED ? [96, 64, 48, 36, 28, 20, 14, 10] : [];
    const gains = [Infinity, ...tries].map((columns) => [columns, scaleFor(columns)]);
    const [[columns, scale]] = gains.sort((a, b) => b[1] - a[1]);
    this.#wrapAt(columns);
    this.view.centre(
      this.view.whole,
      Math.min(scale, this.view.scaleToFit(this.view.whole), 2 * COMFORTABLE),
    );
  }

  /** @param {number} columns */
  #wrapAt(columns) {
    if (columns === this.#columns) return;
    this.#columns = columns;
    byId("map").classList.toggle("overview", columns < Infinity);
    this.show(this.#scene);
  }

  /** @param {number} id */
  #place(id) {
    return /** @type {Box} */ (this.#places.get(id));
  }

  #neighbourhood() {
    return around([this.#here, ...this.#replies].map((id) => this.#place(id)));
  }

  /** @type {(from: number, to: number) => ReturnType<typeof curve>} */
  #curve(from, to) {
    return curve(this.#place(from), this.#place(to));
  }

  /** @type {(id: string, arrows: {source: number, target: number}[]) => void} */
  #drawPath(id, arrows) {
    byId(id).setAttribute(
      "d",
      arrows.map(({ source, target }) => this.#curve(source, target).path).join(""),
    );
  }

  /** @type {(from: number, to: number, kind: string) => SVGElement} */
  #arrow(from, to, kind) {
    const d = this.#curve(from, to).path;
    const look = { class: `arrow ${kind}`, "data-from": from, "data-to": to };
    return svg("g", look, svg("path", { d, class: "reach" }), svg("path", { d, class: "line" }));
  }

  /** @type {(board: Board, id: number, moves: Move[]) => SVGElement} */
  #reply(board, id, moves) {
    const { values, search } = this.#scene;
    const isBest =
      values && moves.some(({ index }) => board.report?.moves[index]?.grade === "best");
    const isCut = search?.arrows.some(
      ({ source, target, kind }) => source === this.#here && target === id && kind === "cut",
    );
    const arrow = this.#arrow(this.#here, id, isBest ? "best" : isCut ? "cut" : "");
    const { x, y } = this.#curve(this.#here, id);
    const label = (isBest ? "★ " : isCut ? "✂ " : "") + arrowLabel(moves);
    const width = label.length * LETTER;
    arrow.append(
      svg("rect", { x: x - width / 2, y: y - 12, width, height: 15 }),
      svg("text", { x, y }, label),
    );
    return arrow;
  }

  /** Make the cards, unless nothing has been added to the map. */
  #grow() {
    const cards = nodes();
    const extent = `${cards.length} ${cards.filter((card) => card.moves).length}`;
    if (extent === this.#extent) return;
    [this.#extent, this.#arrangement] = [extent, ""];
    [this.#rows, this.#size] = [rowsOf(cards), cardSize(cards)];
    this.#cards = new Map(cards.map((card) => [card.id, makeCard(card, this.#size)]));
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

  /**
   * In the overview, each row is sorted by value, and nothing moves.
   * @param {number[]} wanted
   */
  #arrange(wanted) {
    const isOverview = this.#columns < Infinity;
    const arrangement = isOverview ? `${this.#columns} ${this.#scene.values}` : `${wanted}`;
    if (arrangement === this.#arrangement) return;
    this.#arrangement = arrangement;
    const shade = (/** @type {number} */ id) =>
      (this.#scene.values && boardAt(id).report?.shade) || 0;
    const byValue = this.#rows.map((rows) =>
      rows.map((row) => row.toSorted((a, b) => shade(b) - shade(a))),
    );
    this.#places = isOverview
      ? layOut(byValue, this.#size, new Set(), this.#columns)
      : layOut(this.#rows, this.#size, new Set(wanted));
    for (const [id, { x, y }] of this.#places) {
      this.#cards.get(id)?.setAttribute("transform", `translate(${x},${y})`);
    }
    const titles = this.#rows.length > 1 ? showTitles(this.#rows, (id) => this.#place(id)) : [];
    this.view.whole = around([...this.#places.values(), ...titles]);
    const pairs = isOverview ? [] : this.#pairs;
    const [few, many] = pairs.length > CROWDED ? [[], pairs] : [pairs, []];
    this.#drawPath(
      "web",
      many.map(([source, target]) => ({ source, target })),
    );
    byId("arrows").replaceChildren(...few.map((pair) => this.#arrow(...pair)));
  }

  #drawPictures() {
    byId("map").classList.toggle("near", this.view.scale > 2 * DETAILED);
    byId("map").classList.toggle("far", this.view.scale < DETAILED);
    if (this.view.scale < DETAILED) return;
    const seen = this.view.visible;
    for (const [id, card] of this.#cards) {
      const board = this.#own.get(id) ?? boardAt(id);
      if (this.#drawn.get(id) === board) continue;
      const { x, y, width, height } = this.#place(id);
      const across = x + width > seen.x && x < seen.x + seen.width;
      if (!across || y + height < seen.y || y > seen.y + seen.height) continue;
      showOnCard(card, board, this.#size);
      this.#drawn.set(id, board);
    }
  }
}
