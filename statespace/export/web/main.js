// Buttons, keys and clicks outside the board.

import { boardAt, nodes, setup } from "./boards.js";
import { componentName } from "./cards.js";
import { byId, control, say } from "./dom.js";
import { isDoubleClick } from "./double.js";
import { boardOf } from "./game.js";
import { StateMap } from "./map.js";
import { Play } from "./play.js";
import { wireSearch } from "./search.js";
import { complain } from "./server.js";
import { Trace } from "./trace.js";
import { ZOOM_STEP } from "./viewport.js";
import { words } from "./words.js";

/** @typedef {[button: string, keys: string[], action: () => unknown]} Command */

/** @type {(element: Element, name: string) => number} */
const dataOf = (element, name) => Number(element.getAttribute(`data-${name}`));

/**
 * @param {string} id
 * @param {string} selector
 * @param {(element: Element, event: MouseEvent) => void} handle
 */
function onClickWithin(id, selector, handle) {
  byId(id).addEventListener("click", (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element) handle(element, event);
  });
}

/** @param {number} by */
function focusMove(by) {
  const buttons = [...byId("moves").querySelectorAll("button")];
  const at = buttons.findIndex((button) => button.matches(":focus"));
  buttons.at((at < 0 ? Math.min(by, 0) : at + by) % buttons.length)?.focus();
}

async function copyLink() {
  const label = byId("link").textContent;
  try {
    await navigator.clipboard.writeText(location.href);
    say("link", words("Copied"));
  } catch {
    say("link", words("Copy the address bar"));
  }
  control("link").disabled = true;
  setTimeout(() => Object.assign(byId("link"), { textContent: label, disabled: false }), 2000);
}

/** @type {(play: Play) => Command[]} */
function wirePlay(play) {
  /** @type {(element: EventTarget | null) => Move | undefined} */
  const moveOf = (element) => {
    const button = element instanceof Element && element.closest(".move");
    return button ? boardOf(play.game).moves?.[dataOf(button, "move")] : undefined;
  };
  onClickWithin("moves", "button", (button, event) => {
    const move = moveOf(button);
    if (move && !isDoubleClick(event)) play.move(move);
  });
  for (const type of ["pointerover", "focusin"]) {
    byId("moves").addEventListener(type, ({ target }) => play.stage.preview(moveOf(target)));
  }
  for (const type of ["pointerleave", "focusout"]) {
    byId("moves").addEventListener(type, () => play.stage.preview(undefined));
  }
  onClickWithin("line", "button", (button) =>
    play.dispatch({ type: "look", at: dataOf(button, "at") }),
  );
  onClickWithin("mistakes", "button", (button) => {
    play.dispatch({ type: "look", at: dataOf(button, "at") });
    play.hint();
  });

  const [values, side] = ["values", "side"].map(control);
  values.onchange = () => play.showValues(values.checked);
  const seats = (setup.players ?? []).map((name, seat) => new Option(name, `${1 - seat}`));
  side.append(...seats, new Option(words("both sides"), ""));
  side.onchange = () =>
    play.dispatch({ type: "seat", computer: side.value ? Number(side.value) : undefined });

  // Where the arrow keys slide tiles they do nothing else, not even against a wall.
  const slides = boardAt(0).moves?.some((move) => move.key);
  /** @type {(way: string, otherwise: () => unknown) => () => unknown} */
  const arrow = (way, otherwise) => () => {
    const move = boardOf(play.game).moves?.find(({ key }) => key === way);
    if (move) play.move(move);
    else if (!slides) otherwise();
  };
  const undo = () => play.dispatch({ type: "undo" });
  document.body.classList.toggle("sliding", Boolean(slides));
  return [
    ["undo", ["u", "Backspace"], undo],
    ["next", ["n"], () => play.next()],
    ["restart", ["Home"], () => play.dispatch({ type: "restart" })],
    ["", ["?"], () => play.hint()],
    ["", ["v"], () => play.showValues(!play.values)],
    ["", ["Escape"], () => play.stage.cancel()],
    ["", ["ArrowLeft"], arrow("left", undo)],
    ["", ["ArrowRight"], arrow("right", () => play.next())],
    ["", ["ArrowUp"], arrow("up", () => focusMove(-1))],
    ["", ["ArrowDown"], arrow("down", () => focusMove(1))],
  ];
}

/** @type {(trace: Trace) => Command[]} */
function wireTrace(trace) {
  control("slider").oninput = () => trace.goToStep(control("slider").valueAsNumber);
  return [
    ["earlier", ["ArrowLeft", "["], () => trace.goToStep(trace.step - 1)],
    ["later", ["ArrowRight", "]"], () => trace.goToStep(trace.step + 1)],
    ["", ["Home"], () => trace.goToStep(1)],
    ["", ["End"], () => trace.goToStep(Infinity)],
  ];
}

/** @type {(view: Play | Trace) => Command[]} */
function wireMap(view) {
  const { map } = view;
  onClickWithin("map", ".card, .arrow", (element, event) => {
    byId("map").blur(); // the arrow keys pan it only for those who come by keyboard
    if (map.view.dragged || isDoubleClick(event)) return;
    if (element.id) view.select(Number(element.id.replace("state-", "")));
    else view.cross(dataOf(element, "from"), dataOf(element, "to"));
  });
  const components = control("components");
  const roots = nodes().filter((board) => board.depth === 0);
  components.hidden = roots.length < 2;
  components.append(...roots.map((root) => new Option(componentName(root), `${root.id}`)));
  components.onchange = () => view.goTo(boardAt(Number(components.value)));

  const toggle = () => {
    byId("toggle-map").ariaPressed = `${document.body.classList.toggle("with-map")}`;
    view.refresh();
    map.open();
  };
  let width = innerWidth; // a phone's height changes with every scroll
  addEventListener("resize", () => {
    if (innerWidth !== width) map.open();
    width = innerWidth;
  });
  return [
    ["toggle-map", ["m"], toggle],
    ["zoom-in", ["+", "="], () => map.view.zoom(ZOOM_STEP)],
    ["zoom-out", ["-"], () => map.view.zoom(1 / ZOOM_STEP)],
    ["fit", ["f"], () => map.fit()],
    ["here", ["h"], () => map.open()],
  ];
}

/** @param {Command[]} commands */
function wireCommands(commands) {
  for (const [id, , action] of commands) if (id) byId(id).onclick = action;
  addEventListener("keydown", (event) => {
    const key = event.key.length > 1 ? event.key : event.key.toLowerCase();
    const [, , action] = commands.find(([, keys]) => keys.includes(key)) ?? [];
    const typing = document.activeElement?.closest("#finder, select, #slider");
    const chord = event.metaKey || event.ctrlKey !== event.altKey; // both together are AltGr
    if (!action || typing || chord) return;
    event.preventDefault();
    action();
  });
}

async function main() {
  const { classList, style } = document.body;
  classList.add(setup.steps ? "tracing" : "playing", setup.players ? "game" : "puzzle");
  classList.toggle("judged", Boolean(setup.judged));
  classList.toggle("with-map", !setup.server);
  byId("toggle-map").ariaPressed = `${!setup.server}`;
  for (const [seat, colour] of setup.colours.entries()) style.setProperty(`--seat-${seat}`, colour);
  say("about", setup.about ?? "");
  const view = setup.steps ? new Trace(new StateMap()) : new Play(new StateMap());
  wireCommands([
    ...(view instanceof Trace ? wireTrace(view) : wirePlay(view)),
    ...wireMap(view),
    ["link", [], copyLink],
    ["", ["/"], () => control("search").select()],
  ]);
  wireSearch(view);
  addEventListener("hashchange", () => view.open().catch(complain));
  await view.open();
  view.map.open();
}

main().catch(complain);
