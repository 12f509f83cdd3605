// Buttons, keys and clicks.

import { boardAt, nodes, setup } from "./atlas.js";
import { byId, control, html, pictureOf, say } from "./dom.js";
import { boardsLike, isSpelt, movesLike } from "./search.js";
import { complain, Session } from "./session.js";
import { ZOOM_STEP } from "./viewport.js";
import { Walk } from "./walk.js";
import { counted, words } from "./words.js";

/** @import { Phrase } from "./words.js" */

function label() {
  document.documentElement.lang = setup.lang;
  say("title", setup.title);
  for (const element of document.querySelectorAll("[data-says]")) {
    element.textContent = words(/** @type {Phrase} */ (element.getAttribute("data-says")));
  }
  for (const element of document.querySelectorAll("[data-named]")) {
    element.ariaLabel = words(/** @type {Phrase} */ (element.getAttribute("data-named")));
  }
  control("search").placeholder = words("search");
  say("key", words(setup.trace.length ? "traceKey" : setup.players ? "gameKey" : "puzzleKey"));
  byId("trace").hidden = !setup.trace.length;
}

/** @type {(id: string, selector: string, handle: (element: Element) => void) => void} */
function onClickWithin(id, selector, handle) {
  byId(id).addEventListener("click", ({ target }) => {
    const element = target instanceof Element && target.closest(selector);
    if (element) handle(element);
  });
}

/** @param {number} by */
function focusMove(by) {
  const buttons = [...byId("moves").querySelectorAll("button")];
  const at = buttons.findIndex((button) => button.matches(":focus"));
  buttons.at((at < 0 ? Math.min(by, 0) : at + by) % buttons.length)?.focus();
}

/** @param {Session} session */
function wireButtons(session) {
  const { map } = session;
  /** @type {(action: () => unknown) => () => void} */
  const acting = (action) => () => session.act(action);
  /** @type {[id: string, keys: string[], action: () => unknown][]} */
  const controls = [
    ["start", ["Home"], acting(() => Object.assign(session.walk, { at: 0 }))],
    ["back", ["ArrowLeft"], acting(() => session.back())],
    ["next", ["ArrowRight"], acting(() => session.forward())],
    ["earlier", ["["], acting(() => session.step && session.goToStep(session.step - 1))],
    ["later", ["]"], acting(() => setup.trace.length && session.goToStep(session.step + 1))],
    ["zoom-in", ["+", "="], () => map.view.zoom(ZOOM_STEP)],
    ["zoom-out", ["-"], () => map.view.zoom(1 / ZOOM_STEP)],
    ["fit", ["f", "F"], () => map.fit()],
    ["here", ["h", "H"], () => map.open()],
    ["link", [], copyLink],
    ["", ["ArrowDown"], () => focusMove(1)],
    ["", ["ArrowUp"], () => focusMove(-1)],
    ["", ["/"], () => control("search").select()],
    ["", ["v", "V"], () => control("values").click()],
  ];
  for (const [id, , action] of controls) if (id) byId(id).onclick = action;
  addEventListener("keydown", (event) => {
    const [, , action] = controls.find(([, keys]) => keys.includes(event.key)) ?? [];
    const typing = document.activeElement?.closest("#finder, select, #slider");
    const chord = event.metaKey || event.ctrlKey !== event.altKey; // both together are AltGr
    if (!action || typing || chord) return;
    event.preventDefault();
    action();
  });
}

async function copyLink() {
  try {
    await navigator.clipboard.writeText(location.href);
    say("link", words("copied"));
  } catch {
    say("link", words("copyByHand"));
  }
  setTimeout(() => say("link", words("link")), 2000);
}

/** @param {Session} session */
function wireClicks(session) {
  /** @type {(element: Element, name: string) => number} */
  const data = (element, name) => Number(element.getAttribute(`data-${name}`));
  onClickWithin("moves", "button", (button) => {
    const { now } = session.walk;
    const move = now.board.moves?.[data(button, "move")];
    session.act(() => move && session.walk.now === now && session.walk.play(move));
  });
  onClickWithin("walk", "button", (button) =>
    session.act(() => Object.assign(session.walk, { at: data(button, "at") })),
  );
  onClickWithin("map", ".card, .arrow", (element) => {
    byId("map").blur(); // the arrow keys pan it only for those who come by keyboard
    if (session.map.view.dragged) return;
    if (element.id) session.act(() => session.select(Number(element.id.replace("state-", ""))));
    else session.act(() => session.cross(data(element, "from"), data(element, "to")));
  });
  addEventListener("hashchange", () =>
    session.act(async () => {
      session.walk = await Walk.linked(location.hash);
    }),
  );
}

/** @param {Session} session */
function wireChoices(session) {
  const [values, side, slider] = ["values", "side", "slider"].map(control);
  values.checked = session.values;
  values.onchange = () => session.act(() => Object.assign(session, { values: values.checked }));
  slider.oninput = () => session.act(() => session.goToStep(slider.valueAsNumber));

  const seats = (setup.players ?? []).map((name, seat) => new Option(name, `${1 - seat}`));
  side.append(...seats, new Option(words("both"), ""));
  side.value = `${session.computer ?? ""}`;
  byId("sides").hidden = !setup.players;
  side.onchange = () =>
    session.act(() => {
      session.computer = side.value ? Number(side.value) : undefined;
      session.walk.positions = session.walk.past;
    });

  const roots = nodes().filter((board) => board.depth === 0);
  const components = control("components");
  components.hidden = roots.length < 2;
  for (const [at, root] of roots.entries()) {
    const members = nodes().filter((board) => board.component === root.component);
    const parts = { number: at + 1, states: counted("stateCount", members.length) };
    const goal = members.some((board) => board.goal) ? words("withGoal") : "";
    components.append(new Option(words("component", parts) + goal, `${root.id}`));
  }
  components.value = `${session.walk.positions[0].board.id}`;
  components.onchange = () => session.act(() => session.goTo(boardAt(Number(components.value))));
}

/** @param {Session} session */
function wireSearch(session) {
  const [field, list] = [control("search"), byId("matches")];
  const close = () => {
    field.value = "";
    field.blur();
    list.replaceChildren();
  };
  /** @type {(action: () => unknown, ...content: (Node | string)[]) => HTMLElement} */
  const offer = (action, ...content) => {
    const button = html("button", { type: "button" }, ...content);
    button.onclick = () => {
      close();
      session.act(action);
    };
    return button;
  };
  const suggest = async () => {
    const query = field.value;
    const moves = await movesLike(session.walk.now.board, query);
    if (query !== field.value) return;
    const found = boardsLike(query);
    const offers = found.map((board) =>
      offer(() => session.goTo(board), pictureOf(board, { "aria-hidden": "true" }), board.text),
    );
    const playAll = async () => {
      for (const move of moves) await session.walk.play(move);
    };
    const names = moves.map((move) => move.name).join(" ");
    const rank = Number(moves.length > 1 && found.length > 0 && isSpelt(found[0], query));
    if (moves.length) offers.splice(rank, 0, offer(playAll, words("playTyped", { moves: names })));
    const nothing = query.trim() ? [html("p", {}, words("notFound"))] : [];
    list.replaceChildren(...(offers.length ? offers : nothing));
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

async function main() {
  label();
  const session = new Session(await Walk.linked(location.hash));
  for (const wire of [wireButtons, wireClicks, wireChoices, wireSearch]) wire(session);
  let width = innerWidth; // a phone's height changes with every scroll
  addEventListener("resize", () => {
    if (innerWidth !== width) session.map.open();
    width = innerWidth;
  });
}

main().catch(complain);
