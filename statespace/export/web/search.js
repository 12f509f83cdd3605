// Finding a position, or moves, from what is typed.

import { boards, setup } from "./boards.js";
import { byId, control, html, pictureOf } from "./dom.js";
import { boardOf, turnOf } from "./game.js";
import { Play } from "./play.js";
import { complain, expand } from "./server.js";
import { words } from "./words.js";

/** @import { Trace } from "./trace.js" */

const MOST_MATCHES = 8;

/**
 * Spaces, commas, slashes, brackets and case may be left out.
 * @param {string} text
 */
const squashed = (text) => text.toLowerCase().replace(/[\s,/|()[\]]/g, "");

/**
 * The boards that fit, best first. `#12` is the state of that number.
 * @param {string} query
 */
function boardsLike(query) {
  const numbered = boards.get(Number(query.trim().match(/^#(\d+)$/)?.[1]));
  if (numbered) return [numbered];
  const wanted = squashed(query);
  if (!wanted) return [];
  const pieces = query.toLowerCase().split(/\s+/).filter(Boolean);
  /** @type {Board[][]} */
  const [equal, containing, scattered] = [[], [], []];
  for (const board of boards.values()) {
    const text = squashed(board.text);
    if (text === wanted) equal.push(board);
    else if (text.includes(wanted)) containing.push(board);
    else if (holdsGroups(board.text, pieces)) scattered.push(board);
  }
  const shortest = [...containing, ...scattered].sort((a, b) => a.text.length - b.text.length);
  return [...equal, ...shortest].slice(0, MOST_MATCHES);
}

/**
 * Bracketed parts, such as a graph's edges, may come in any order.
 * @type {(text: string, pieces: string[]) => boolean}
 */
const holdsGroups = (text, pieces) =>
  pieces.every((piece) => piece.startsWith("(") && text.toLowerCase().includes(piece));

/**
 * As in the terminal, brackets, commas and case may be left out, but `1 12` is not `11 2`.
 * @param {string} text
 */
function bare(text) {
  const terms = text.toLowerCase().split(/[\s,;()[\]]+|\b-\b/);
  return terms.filter(Boolean).join(" ");
}

/**
 * The move that these words begin with, and how many of them name it. The longest exact name
 * counts, or else the fewest words that fit just one move.
 * @type {(moves: Move[], typed: string[]) => [Move, number] | undefined}
 */
function firstMove(moves, typed) {
  const texts = typed.map((_, at) => typed.slice(0, at + 1).join(" "));
  for (const [at, text] of [...texts.entries()].reverse()) {
    const move = moves.find(({ name }) => name === text);
    if (move) return [move, at + 1];
  }
  for (const [at, text] of texts.map(bare).entries()) {
    const alike = moves.filter(({ name, aliases }) => [name, ...aliases].map(bare).includes(text));
    if (text && alike.length === 1) return [alike[0], at + 1];
  }
  return undefined;
}

/**
 * The moves that the query names, played from a board; none unless it names nothing else.
 * @type {(start: Board, query: string) => Promise<Move[]>}
 */
async function movesLike(start, query) {
  const moves = [];
  let [board, rest] = [start, query.split(/\s+/).filter(Boolean)];
  while (rest.length) {
    await expand(board);
    const [move, count] = firstMove(board.moves ?? [], rest) ?? [];
    if (!move) return [];
    moves.push(move);
    [board, rest] = [move.to, rest.slice(count)];
  }
  return moves;
}

/**
 * What a query could mean, each with what to show and what to do. Moves come before positions.
 * @type {(view: Play | Trace, query: string) => Promise<[(Node | string)[], () => void][]>}
 */
async function meaningsOf(view, query) {
  /** @type {[(Node | string)[], () => void][]} */
  const meanings = (setup.server ? [] : boardsLike(query)).map((board) => [
    [pictureOf(board, { "aria-hidden": "true" }), board.text],
    () => view.goTo(board),
  ]);
  if (!(view instanceof Play) || turnOf(view.game) !== "person") return meanings;
  const typed = await movesLike(boardOf(view.game), query);
  const others = typed.findIndex(({ to }) => to.chance || to.player === view.game.computer);
  const moves = others < 0 ? typed : typed.slice(0, others + 1);
  const text = words("Play {moves}", { moves: moves.map((move) => move.name).join(" ") });
  const playAll = () => {
    for (const move of moves) view.move(move);
  };
  return moves.length ? [[[text], playAll], ...meanings] : meanings;
}

/** @param {Play | Trace} view */
export function wireSearch(view) {
  const [field, list] = [control("search"), byId("matches")];
  const close = () => {
    field.value = "";
    field.blur();
    list.replaceChildren();
  };
  const suggest = async () => {
    const query = field.value;
    const meanings = await meaningsOf(view, query);
    if (query !== field.value) return;
    const buttons = meanings.map(([content, action]) => {
      const button = html("button", { type: "button" }, ...content);
      button.onclick = () => {
        close();
        action();
      };
      return button;
    });
    const nothing = query.trim()
      ? [html("p", {}, words("No such position or move on this page."))]
      : [];
    list.replaceChildren(...(buttons.length ? buttons : nothing));
  };
  field.oninput = () => suggest().catch(complain);
  byId("finder").onkeydown = (event) => {
    const stops = [field, ...list.querySelectorAll("button")];
    const at = stops.findIndex((stop) => stop.matches(":focus"));
    if (event.key === "Escape") close();
    else if (event.key === "ArrowDown") stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else if (event.key !== "Enter" || at > 0) return;
    else suggest().then(() => list.querySelector("button")?.click(), complain);
    event.preventDefault();
    event.stopPropagation();
  };
}
