// Where the map's cards go: a row for each depth, and the components side by side.

import { setup } from "./boards.js";

const LARGEST_PICTURE = { width: 170, height: 130 };
const NARROWEST_CARD = setup.steps ? 124 : 96;
const GAP = { across: 16, down: 64, lines: 12, components: 90 };
const LONG_ROW = 900; // a longer one does not fit on the screen
export const CARD_PADDING = 7;
export const CARD_HEADING = 22;
export const CARD_FOOTER = setup.steps ? 24 : CARD_PADDING; // in a trace it holds figures

/**
 * The other cards that a board's moves lead to, each with those moves.
 * @param {Board} board
 */
export function successors(board) {
  /** @type {Map<number, Move[]>} */
  const found = new Map();
  for (const move of board.moves ?? []) {
    const { node } = move.to;
    if (node !== undefined && node !== board.node) {
      found.set(node, [...(found.get(node) ?? []), move]);
    }
  }
  return found;
}

/** @type {(cards: Board[], key: "depth" | "component") => Board[][]} */
function groupedBy(cards, key) {
  /** @type {Board[][]} */
  const groups = [];
  for (const card of cards) {
    groups[card[key] ?? 0] ??= [];
    groups[card[key] ?? 0].push(card);
  }
  return groups.filter(Boolean);
}

/** @param {Board[]} cards */
export function cardSize(cards) {
  const [width, height] = [0, 1].map((side) =>
    cards.reduce((most, card) => Math.max(most, card.size[side]), 1),
  );
  const scale = Math.min(1, LARGEST_PICTURE.width / width, LARGEST_PICTURE.height / height);
  return {
    width: Math.max(NARROWEST_CARD, width * scale + 2 * CARD_PADDING),
    height: height * scale + CARD_HEADING + CARD_FOOTER,
  };
}

/**
 * The rows of each component. Sorting a row by where its cards' parents lie undoes most crossings.
 * @type {(cards: Board[]) => number[][][]}
 */
export function rowsOf(cards) {
  /** @type {Map<number, number[]>} */
  const parents = new Map();
  /** @param {Board} card */
  const pull = (card) => {
    const across = parents.get(card.id) ?? [0];
    return across.reduce((sum, x) => sum + x) / across.length;
  };
  /** @param {Board[]} row */
  const sorted = (row) =>
    row
      .sort((a, b) => pull(a) - pull(b))
      .map((card, at) => {
        for (const child of successors(card).keys()) {
          parents.set(child, [...(parents.get(child) ?? []), at - row.length / 2]);
        }
        return card.id;
      });
  return groupedBy(cards, "component").map((members) => groupedBy(members, "depth").map(sorted));
}

/** @type {(row: number[], wanted: Set<number>) => number[]} */
function gathered(row, wanted) {
  const others = row.filter((id) => !wanted.has(id));
  return others.toSpliced(others.length / 2, 0, ...row.filter((id) => wanted.has(id)));
}

/**
 * Rows are centred, and components go in rows of their own. Where rows are long, the wanted cards
 * move to the middle, to be seen together; or for an overview, rows wrap after so many `columns`.
 * @param {number[][][]} components
 * @param {Size} size
 * @param {Set<number>} wanted
 */
export function layOut(components, size, wanted, columns = Infinity) {
  const step = size.width + GAP.across;
  const abreast = Math.ceil(Math.sqrt(components.length));
  /** @type {Map<number, Box>} */
  const places = new Map();
  let [left, top, bottom] = [0, 0, 0];
  for (const [number, rows] of components.entries()) {
    if (number && number % abreast === 0) [left, top] = [0, bottom + 2 * GAP.components];
    const widest = Math.min(columns, Math.max(...rows.map((row) => row.length)));
    let y = top;
    for (const row of rows) {
      const ordered = widest * step > LONG_ROW ? gathered(row, wanted) : row;
      for (let first = 0; first < row.length; first += widest) {
        const line = ordered.slice(first, first + widest);
        for (const [at, id] of line.entries()) {
          places.set(id, { x: left + (at + (widest - line.length) / 2) * step, y, ...size });
        }
        y += size.height + GAP.lines;
      }
      y += GAP.down - GAP.lines;
    }
    [left, bottom] = [left + widest * step + GAP.components, Math.max(bottom, y)];
  }
  return places;
}

/** @type {(boxes: Box[]) => Box} */
export function around(boxes) {
  return boxes.reduce((a, b) => {
    const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
    const width = Math.max(a.x + a.width, b.x + b.width) - x;
    return { x, y, width, height: Math.max(a.y + a.height, b.y + b.height) - y };
  });
}

/**
 * The curve from one card to another, and the place for its label.
 * @type {(from: Box, to: Box) => {path: string, x: number, y: number}}
 */
export function curve(from, to) {
  const [leavesBelow, arrivesAbove] = [to.y >= from.y, to.y > from.y];
  const aside = arrivesAbove ? 0 : 12; // clear of the lines that run down
  const [a, b] = [from.x + from.width / 2 + aside, to.x + to.width / 2 + aside];
  const start = leavesBelow ? from.y + from.height : from.y;
  const end = arrivesAbove ? to.y : to.y + to.height;
  const [out, back] = [leavesBelow ? 0.5 : -0.5, arrivesAbove ? -0.7 : 0.7];
  const path = `M${a},${start}C${a},${start + out * GAP.down} ${b},${end + back * GAP.down} ${b},${end}`;
  return { path, x: b, y: end + (arrivesAbove ? -17 : 27) };
}
