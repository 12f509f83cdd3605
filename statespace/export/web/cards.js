// A state's card on the map, and the titles above the components.

import { boardAt, nodes, setup } from "./boards.js";
import { byId, pictureOf, svg, update } from "./dom.js";
import { around, CARD_FOOTER, CARD_HEADING, CARD_PADDING } from "./layout.js";
import { words } from "./words.js";

const LEADING = 1.2; // the height of a title's line, in font sizes

/** @param {Board} root */
export function componentName(root) {
  const members = nodes().filter((board) => board.component === root.component);
  const count = members.length;
  const states = count === 1 ? words("1 state") : words("{count} states", { count });
  const name = `${words("Component {number}", { number: (root.component ?? 0) + 1 })}: ${states}`;
  return members.some((board) => board.goal) ? words("{name}, with a goal", { name }) : name;
}

/**
 * A card's colour, given the greatest value on the map.
 * @type {(report: BoardReport | undefined, greatest: number) => string}
 */
function colourOf(report, greatest) {
  if (report?.shade === undefined) return "";
  const share = Math.abs(report.shade) / (greatest || 1);
  if (!setup.players) return `color-mix(in oklch, var(--far) ${100 * share}%, var(--near))`;
  const [hue, least] = [
    report.shade > 0 ? "--good" : "--bad",
    report.shade && !setup.chance ? 55 : 0,
  ];
  return `color-mix(in oklab, var(${hue}) ${least + (100 - least) * share}%, var(--even))`;
}

/** @type {(board: Board, size: Size) => SVGElement} */
export const makeCard = (board, { width, height }) =>
  svg(
    "g",
    { id: `state-${board.id}` },
    svg("rect", { width, height, rx: board.chance ? 18 : 7 }),
    svg("text", { x: CARD_PADDING, y: 16, class: "number" }),
    svg("text", { x: width - CARD_PADDING, y: 16, class: "value" }),
    svg("text", { x: width / 2, y: height - 7, class: "footer" }),
  );

/** @type {(card: SVGElement, board: Board, size: Size) => void} */
export function showOnCard(card, board, { width, height }) {
  const room = { width: width - 2 * CARD_PADDING, height: height - CARD_HEADING - CARD_FOOTER };
  for (const old of card.querySelectorAll("svg, title")) old.remove();
  card.append(pictureOf(board, { x: CARD_PADDING, y: CARD_HEADING, ...room }));
  card.append(svg("title", {}, board.text));
}

/** @type {(cards: Map<number, SVGElement>, scene: MapScene) => void} */
export function labelCards(cards, { trail, values, search }) {
  const greatest = Math.max(...nodes().map(({ report }) => Math.abs(report?.shade ?? 0)));
  const passed = new Set(trail.map(({ node }) => node));
  for (const [id, card] of cards) {
    const [board, note] = [boardAt(id), search?.cards.get(id)];
    const report = values ? board.report : undefined;
    const applies = {
      card: true,
      goal: board.goal,
      dead: values && board.dead,
      chance: board.chance,
      obvious: board.note,
      [note?.kind ?? "unsearched"]: search,
      next: id === search?.next,
      passed: passed.has(id),
      current: id === trail.at(-1)?.node,
    };
    const kinds = Object.keys(applies).filter((kind) => applies[kind]);
    card.classList.value = kinds.join(" ");
    card.style.setProperty("--colour", colourOf(report, greatest));
    const { number = `#${id}`, value = report?.label ?? "", footer = "" } = note ?? {};
    for (const [at, text] of [number, value, footer].entries()) {
      const label = card.children[at + 1];
      if (label.textContent !== text) label.textContent = text;
    }
  }
}

/**
 * Name each component, in letters as large as fit above it. Returns the room that they take.
 * @type {(components: number[][][], placeOf: (id: number) => Box) => Box[]}
 */
export function showTitles(components, placeOf) {
  /** @type {SVGElement[]} */
  const texts = [];
  const boxes = components.map((rows) => {
    const { x, y, width } = around(rows.flat().map(placeOf));
    const lines = componentName(boardAt(rows[0][0])).split(/(?<=[:,]) /);
    const size = Math.max(14, Math.min(width / 12, 48 + width / 40));
    const height = LEADING * size * lines.length;
    for (const [at, line] of lines.entries()) {
      const place = { x: x + width / 2, y: y - height + (at + 0.5) * LEADING * size };
      texts.push(svg("text", { ...place, "font-size": size }, line));
    }
    return { x, y: y - height - size / 2, width, height };
  });
  update(byId("titles"), texts);
  return boxes;
}
