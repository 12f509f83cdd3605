// The current position: its picture, the verdict, every move, and the moves so far.

import { boardAt, isChance, isOver, setup, worthOf } from "./atlas.js";
import { byId, control, html, pictureOf, say } from "./dom.js";
import { choiceAt, exactly, gradeOf, lossOf } from "./judging.js";
import { gradeText, mistakeOf, outcomeOf, prefaceOf, statusOf, verdictOf } from "./verdicts.js";
import { after } from "./walk.js";
import { counted, numeral, signed, words } from "./words.js";

/** @import { Walk } from "./walk.js" */

const FEW = 4; // moves, which leave room for larger pictures

/**
 * @typedef {object} Sitting
 * @property {boolean} values Whether the moves' values are shown.
 * @property {number} [computer] The seat that the computer takes.
 */

/** @param {Board} board */
const isAwaited = (board) => setup.live && !board.worth;

/** @param {Move} move */
function effectsOf({ points, again, cost, oddsText, to }) {
  return [
    oddsText && words("odds", { odds: oddsText }),
    points && words("scores", { points: signed(points) }),
    again && !oddsText && !isOver(boardAt(to)) && words("again"),
    cost !== undefined && words("costs", { cost: numeral(cost) }),
  ].filter(Boolean);
}

/** @type {(now: Position, move: Move, values: boolean) => HTMLElement} */
function moveButton(now, move, values) {
  const next = after(now, move);
  const outcome = isAwaited(next.board) ? ["…"] : outcomeOf(next, now.mover);
  const grade = values ? (gradeOf(now.board, move) ?? "") : "";
  return html(
    "button",
    { class: `move ${grade}`, "data-move": move.index },
    html("b", {}, move.name),
    pictureOf(next.board, { "aria-hidden": "true" }),
    html("small", { class: "effects" }, effectsOf(move).join(", ")),
    ...(values ? outcome.map((line) => html("span", { class: "outcome" }, line)) : []),
    html("span", { class: "grade" }, values ? gradeText(now, move) : ""),
  );
}

/**
 * The last move of a person, and the computer's replies to it.
 * @type {(walk: Walk, sitting: Sitting) => [Position, Position][]}
 */
export function lastTurn({ past }, { computer }) {
  /** @type {[Position, Position][]} */
  const steps = past.slice(1).map((next, at) => [past[at], next]);
  const own = steps.findLastIndex(([{ mover, board }]) => mover !== computer && !isChance(board));
  return steps.slice(computer === undefined ? -1 : Math.max(own, 0));
}

/** @type {(walk: Walk, sitting: Sitting) => string[]} */
function remarksOn(walk, sitting) {
  const { now, firstSeen } = walk;
  const remarks = [];
  for (const [{ board, mover }, { move, turned }] of lastTurn(walk, sitting)) {
    const parts = { player: setup.players?.[mover] ?? "", move: move?.name ?? "" };
    if (mover === sitting.computer && worthOf(board).guessed) remarks.push(words("guessed", parts));
    if (turned) remarks.push(words("turned"));
  }
  if (firstSeen < walk.at) {
    const moves = counted("moveCount", firstSeen);
    remarks.push(words(firstSeen ? "repeated" : "repeatedStart", { moves }));
  }
  const { note } = boardAt(now.board.node ?? now.board.id);
  if (!now.board.moves) remarks.push(note ? words("undrawnSince", { note }) : words("undrawn"));
  return remarks;
}

/** @param {Walk} walk */
function walkButtons({ positions, at }) {
  return positions.slice(1).map(({ move }, before) => {
    const { board, mover } = positions[before];
    const name = `${move?.name}${move && lossOf(board, move) ? " ✗" : ""}`;
    const look = { "data-at": before + 1, "aria-current": before + 1 === at ? "step" : "false" };
    const who = setup.players && !isChance(board) ? [html("small", {}, setup.players[mover])] : [];
    return html("li", {}, html("button", look, ...who, name));
  });
}

/**
 * Replace a list's buttons, and keep the keyboard's place among them.
 * @type {(list: HTMLElement, items: HTMLElement[]) => void}
 */
function refill(list, items) {
  const focused = [...list.querySelectorAll("button")].findIndex((one) => one.matches(":focus"));
  list.replaceChildren(...items);
  const buttons = list.querySelectorAll("button");
  if (focused >= 0) buttons[Math.min(focused, buttons.length - 1)]?.focus({ preventScroll: true });
}

/** @type {(walk: Walk, sitting: Sitting) => void} */
export function showPosition(walk, sitting) {
  const { now } = walk;
  const { board } = now;
  const [width, height] = board.size;
  document.body.style.setProperty("--shape", `${width / height || 1}`);
  document.body.classList.toggle("wide", width > 2.2 * height);
  byId("board").replaceChildren(pictureOf(board, { role: "img", "aria-label": board.text }));
  const isText = board.marks.every(([tag]) => tag === "text");
  say("text", isText || board.text.includes("\n") ? "" : board.text);
  say("preface", prefaceOf(walk));
  say("verdict", isAwaited(board) ? words("thinking") : verdictOf(walk));
  say("status", statusOf(walk));
  const mistakes = lastTurn(walk, sitting).map((step) => mistakeOf(...step));
  say("mistake", mistakes.filter(Boolean).join(" "));
  say("remarks", remarksOn(walk, sitting).join(" "));
  const buttons = (board.moves ?? []).map((move) => moveButton(now, move, sitting.values));
  byId("moves").classList.toggle("few", buttons.length <= FEW);
  refill(byId("moves"), buttons);
  refill(byId("walk"), walkButtons(walk));

  const choice = choiceAt(board);
  const worth = worthOf(board);
  const unproved = choice && (worth.guessed || exactly(worth) === undefined);
  say("next", words(isChance(board) ? "roll" : unproved ? "bestSoFar" : "best"));
  say("back", words(sitting.computer === undefined ? "back" : "undo"));
  control("components").value = `${walk.positions[0].board.id}`;
  control("next").disabled = !choice && !isChance(board);
  control("back").disabled = control("start").disabled = walk.at === 0;
}
