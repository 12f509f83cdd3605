// What moves on the board: pieces that travel, and the die.

import { byId, html, svg, update } from "./dom.js";

const TRAVEL = { duration: 240, easing: "ease-out" };
const PIPS = ["4", "26", "246", "0268", "02468", "023568"]; // for each face, on a grid of 3 by 3

/** @param {string} path */
function boxOf(path) {
  const element = /** @type {SVGPathElement} */ (svg("path", { d: path }));
  byId("marks").append(element);
  const box = element.getBBox();
  element.remove();
  return box;
}

/**
 * The elements that show a piece: those on its spot that the other board lacks. They come on top.
 * @type {(spot: Spot, shown: Board, other: Board) => SVGElement[]}
 */
export function marksWithin(spot, shown, other) {
  const [box, unchanged] = [boxOf(spot.outline), new Set(other.marks)];
  const elements = /** @type {SVGGraphicsElement[]} */ ([...byId("marks").children]);
  const found = elements.filter((element, at) => {
    if (unchanged.has(shown.marks[at])) return false;
    const { x, y, width, height } = element.getBBox();
    const [across, down] = [x + width / 2 - box.x, y + height / 2 - box.y];
    return across > 0 && across < box.width && down > 0 && down < box.height;
  });
  byId("marks").append(...found);
  return found;
}

/**
 * A piece comes from its source, or falls from the top of its column. Other changes fade in.
 * @type {(before: Board, move: Move) => void}
 */
export function animateArrival(before, { to, spots, gesture }) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const [source, target = source] = spots;
  const fall = source && gesture === "place" ? boxOf(source.outline).y - boxOf(source.reach).y : 0;
  if (gesture === "carry" || gesture === "slide" || fall > boxOf(source?.outline ?? "").height) {
    const [x, y] = fall ? [0, -fall] : source.middle.map((start, at) => start - target.middle[at]);
    const transform = [`translate(${x}px, ${y}px)`, "none"];
    for (const mark of marksWithin(target, to, before)) mark.animate({ transform }, TRAVEL);
    return;
  }
  const unchanged = new Set(before.marks);
  for (const [at, element] of [...byId("marks").children].entries()) {
    if (!unchanged.has(to.marks[at])) element.animate({ opacity: [0.2, 1] }, TRAVEL);
  }
}

/**
 * The die tumbles while chance is to move, and then shows what came up until the next move.
 * @type {(isRolling?: boolean, rolled?: Move) => void}
 */
export function showDie(isRolling, rolled) {
  const name = isRolling ? "?" : (rolled?.name ?? "");
  const pips = /^[1-6]$/.test(name) ? PIPS[Number(name) - 1] : "";
  const grid = [..."012345678"].map((at) => html("i", { class: pips.includes(at) ? "pip" : "" }));
  const die = byId("die");
  die.hidden = !name;
  die.className = isRolling ? "rolling" : pips ? "pips" : "";
  update(die, pips ? grid : [html("span", {}, name)]);
}
