// What lies over the board's picture: where one can click, the moves' values, and a hint.

import { byId, html, svg, update } from "./dom.js";
import { isSameSpot, optionsAfter } from "./gestures.js";

/** @type {(spot: Spot, ...kinds: string[]) => SVGElement} */
const outlineOf = (spot, ...kinds) => svg("path", { d: spot.outline, class: kinds.join(" ") });

/** @type {(move: Move) => SVGElement[]} */
function pointerTo({ spots, gesture }) {
  const outlines = spots.map((spot) => outlineOf(spot, "pointed"));
  if (gesture !== "carry" && gesture !== "slide") return outlines;
  return [
    ...outlines,
    svg("path", { class: "arrow", d: `M${spots[0].middle}L${spots[1].middle}` }),
  ];
}

/**
 * A spot where several moves begin is worth as much as the best of them.
 * @type {(moves: Move[], reports: MoveReport[]) => MoveReport}
 */
function bestOf(moves, reports) {
  const known = moves.map((move) => reports[move.index]).filter((report) => report?.tone);
  /** @param {MoveReport} report */
  const rank = ({ grade, loss = Number.MAX_VALUE }) => (grade === "best" ? -1 : loss);
  const [best] = known.sort((a, b) => rank(a) - rank(b));
  return best && (best.grade === "best" || known.length === moves.length) ? best : {};
}

/** @type {(valued: MoveReport & {spot: Spot}) => SVGElement} */
function badgeOf({ spot, tone = "", badge = "" }) {
  const reach = `${0.31 * (badge.length - 1)}em`;
  return svg(
    "g",
    { class: `badge ${tone}`, transform: `translate(${spot.badge})` },
    svg("line", { x1: `-${reach}`, x2: reach }),
    svg("text", {}, badge),
  );
}

/**
 * Buttons for the moves that the clicks so far could all mean; before any, for those with no place.
 * @type {(scene: Scene, choices: Move[], isFloating: boolean) => void}
 */
function showChoices({ reports = [], hint }, choices, isFloating) {
  const buttons = choices.map((move) => {
    const { tone = "", badge = "" } = reports[move.index] ?? {};
    const look = { type: "button", class: `${tone} ${move === hint ? "pointed" : ""}` };
    return html("button", { ...look, "data-move": move.index }, `${move.name} ${badge}`.trim());
  });
  byId("choices").classList.toggle("floating", isFloating);
  update(byId("choices"), buttons);
}

/**
 * Returns the spots that can be clicked. Their elements have their places in that list.
 * @type {(scene: Scene, clicks: Spot[], attention: {hovered?: Spot, previewed?: Move}) => Spot[]}
 */
export function showOverlay(scene, clicks, { hovered, previewed }) {
  const { board, isPlayable, reports = [], hint } = scene;
  const { moves = [] } = board;
  const { complete, offers } = optionsAfter(moves, clicks);
  const valued = offers.map(({ spot, moves }) => ({ spot, ...bestOf(moves, reports) }));
  const kind = clicks.length ? "target" : isPlayable ? "offer" : "";
  const pointed = previewed ?? hint;
  update(byId("paint"), [
    ...valued.map(({ spot, tone = "" }) =>
      outlineOf(spot, kind, tone, isSameSpot(spot, hovered) ? "hovered" : ""),
    ),
    ...clicks.map((spot) => outlineOf(spot, "picked")),
    ...(pointed ? pointerTo(pointed) : []),
    ...valued.filter(({ badge }) => badge).map(badgeOf),
  ]);
  const placeless = moves.filter((move) => isPlayable && !move.gesture);
  showChoices(scene, clicks.length ? complete : placeless, clicks.length > 0);

  const otherFirsts = clicks.length ? optionsAfter(moves, []).offers : [];
  const spots = isPlayable ? [...otherFirsts, ...offers].map(({ spot }) => spot) : [];
  /** @param {"reach" | "outline"} part */
  const paths = (part) =>
    spots.map((spot, at) => svg("path", { d: spot[part], class: part, "data-spot": at }));
  // An edge's own line lies on top, so that the room round its neighbours does not hide it.
  update(byId("reach"), [...paths("reach"), ...paths("outline")]);
  return spots;
}
