// The board itself: its picture, and moves made on it by click, tap or drag.

import { boardAt, setup } from "./boards.js";
import { byId, marksOf, svg, update } from "./dom.js";
import { isDoubleClick } from "./double.js";
import { isSameSpot, optionsAfter, withClick } from "./gestures.js";
import { animateArrival, marksWithin, showDie } from "./motion.js";
import { showOverlay } from "./overlay.js";

const MARGIN = 5; // round the picture, in its own units
const SCALES = { least: 4.5, most: 8 }; // pixels to such a unit, where there is room
const SIDE = 500; // pixels, for a small board
const BADGE = { pixels: 12, units: 5 }; // its font: legible, but small beside a cell
const SLIP = 8; // pixels that a click may move before it is a drag

/** @type {(board: Board) => string} */
const centred = ({ size }) => `translate(${-size[0] / 2} ${-size[1] / 2})`;

export class Stage {
  /** @type {Scene} */
  #scene = { board: boardAt(0) };
  /** @type {Board | undefined} */
  #drawn;
  /** The clicks so far, of a move that needs more. @type {Spot[]} */
  #clicks = [];
  /** All spots that can be clicked now. @type {Spot[]} */
  #spots = [];
  /** @type {Spot | undefined} */
  #hovered;
  /** @type {Move | undefined} */
  #previewed;
  /** @type {Press | undefined} */
  #press;
  #wasDragged = false;
  #frame = /** @type {SVGSVGElement} */ (document.querySelector("#board svg"));

  /** @param {(move: Move) => void} onMove */
  constructor(onMove) {
    this.onMove = onMove;
    const board = byId("board");
    board.addEventListener("click", (event) => this.#click(event));
    board.addEventListener("pointerdown", (event) => this.#grab(event));
    board.addEventListener("pointerleave", () => this.#hover(undefined));
    addEventListener("pointermove", (event) => this.#pointTo(event));
    addEventListener("pointerup", (event) => this.#release(event));
    addEventListener("pointercancel", (event) => this.#release(event));
  }

  /** @param {Scene} scene */
  show(scene) {
    const { board, last } = scene;
    if (!scene.isPlayable || board !== this.#drawn) {
      [this.#clicks, this.#press, this.#hovered, this.#previewed] = [
        [],
        undefined,
        undefined,
        undefined,
      ];
    }
    this.#scene = scene;
    const ends = last && !last[1].isStandIn ? last[1].spots : [];
    byId("last").setAttribute("transform", centred(last?.[0] ?? board));
    update(
      byId("last"),
      ends.map((spot) => svg("path", { d: spot.outline })),
    );
    if (board !== this.#drawn) this.#draw(board, last?.[0] === this.#drawn ? last : undefined);
    showDie(scene.isRolling, last?.[0].chance ? last[1] : undefined);
    this.#paint();
  }

  /**
   * Point out the place of a move in the list.
   * @param {Move | undefined} move
   */
  preview(move) {
    this.#previewed = move;
    this.#paint();
  }

  /** Forget the first click of a move. */
  cancel() {
    this.#clicks = [];
    this.#paint();
  }

  get #moves() {
    return this.#scene.isPlayable ? (this.#scene.board.moves ?? []) : [];
  }

  /** @type {(board: Board, arrival?: [Board, Move]) => void} */
  #draw(board, arrival) {
    // A picture may shrink as pieces go. It keeps the start's room, so that nothing jumps.
    const [width, height] = board.size.map(
      (side, at) => Math.max(side, boardAt(0).size[at]) + 2 * MARGIN,
    );
    this.#frame.setAttribute("viewBox", `${-width / 2} ${-height / 2} ${width} ${height}`);
    this.#frame.ariaLabel = board.text;
    const scale = Math.min(Math.max(SIDE / Math.sqrt(width * height), SCALES.least), SCALES.most);
    const { style } = byId("stage");
    style.setProperty("--widest", `${width * scale}px`);
    style.setProperty("--shape", `${width / height}`);
    const pixels = this.#frame.getScreenCTM()?.a || scale;
    const font = Math.max(
      Math.min(Math.max(width, height) / 26, BADGE.units),
      BADGE.pixels / pixels,
    );
    style.setProperty("--badge", `${font}px`);
    style.setProperty("--mover", setup.colours[board.player]);
    for (const id of ["marks", "paint", "reach"]) {
      byId(id).setAttribute("transform", centred(board));
    }
    byId("marks").replaceChildren(...marksOf(board));
    if (arrival && !this.#wasDragged) animateArrival(...arrival);
    this.#drawn = board;
  }

  #paint() {
    const attention = { hovered: this.#hovered, previewed: this.#previewed };
    this.#spots = showOverlay(this.#scene, this.#clicks, attention);
  }

  /** @type {(element: EventTarget | null) => Spot | undefined} */
  #spotOf(element) {
    const at = element instanceof Element ? element.getAttribute("data-spot") : null;
    return at === null ? undefined : this.#spots[Number(at)];
  }

  /** @param {Spot | undefined} spot */
  #hover(spot) {
    if (isSameSpot(spot, this.#hovered)) return;
    this.#hovered = spot;
    this.#paint();
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const choice = /** @type {Element} */ (event.target).getAttribute("data-move");
    const spot = this.#spotOf(event.target);
    if (this.#wasDragged) return;
    if (choice !== null) {
      if (!isDoubleClick(event)) this.onMove(this.#moves[Number(choice)]);
    } else if (spot) this.#choose(spot, isDoubleClick(event));
    else this.cancel();
  }

  /**
   * The second half of a double click makes no move: it was not meant for the next position.
   * @type {(spot: Spot, isRepeat?: boolean) => void}
   */
  #choose(spot, isRepeat = false) {
    const clicks = withClick(this.#moves, this.#clicks, spot);
    const { complete, offers } = optionsAfter(this.#moves, clicks);
    if (complete.length === 1 && !offers.length) {
      if (!isRepeat) this.onMove(complete[0]);
      return;
    }
    this.#clicks = clicks;
    this.#paint();
  }

  /** @param {PointerEvent} event */
  #within({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.#frame.getScreenCTM()?.inverse());
  }

  /** @param {PointerEvent} event */
  #grab(event) {
    const [spot, { clientX: x, clientY: y }] = [this.#spotOf(event.target), event];
    this.#press =
      spot && event.button === 0 ? { spot, from: this.#within(event), x, y } : undefined;
  }

  /** @param {PointerEvent} event */
  #pointTo(event) {
    const press = this.#press;
    if (event.pointerType === "mouse") this.#hover(this.#spotOf(event.target));
    if (
      !press ||
      (!press.marks && Math.hypot(event.clientX - press.x, event.clientY - press.y) < SLIP)
    )
      return;
    if (!press.marks) {
      const { offers } = optionsAfter(this.#moves, []);
      const [move] = offers.find(({ spot }) => isSameSpot(spot, press.spot))?.moves ?? [];
      if (!move || move.spots.length < 2) return;
      byId("board").setPointerCapture(event.pointerId);
      press.marks = marksWithin(move.spots[0], this.#scene.board, move.to);
      this.#clicks = move.gesture === "slide" ? [] : [press.spot];
      this.#paint();
    }
    const { x, y } = this.#within(event);
    const shift = `translate(${x - press.from.x} ${y - press.from.y})`;
    for (const mark of press.marks) mark.setAttribute("transform", shift);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const press = this.#press;
    this.#press = undefined;
    if (!press?.marks) return;
    byId("marks").replaceChildren(...marksOf(this.#scene.board));
    this.#wasDragged = true; // until the click that may follow has passed
    setTimeout(() => {
      this.#wasDragged = false;
    });
    if (event.type === "pointercancel") return this.cancel();
    const target = this.#spotOf(document.elementFromPoint(event.clientX, event.clientY));
    const [slide] = this.#clicks.length ? [] : optionsAfter(this.#moves, [press.spot]).complete;
    if (slide) {
      const [[x, y], [toX, toY]] = slide.spots.map((spot) => spot.middle);
      const end = this.#within(event);
      const headway = (end.x - press.from.x) * (toX - x) + (end.y - press.from.y) * (toY - y);
      if (headway > 0) this.#choose(press.spot);
    } else if (!target) this.cancel();
    else if (!isSameSpot(target, press.spot)) this.#choose(target);
  }
}
