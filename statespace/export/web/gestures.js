// Which moves a click, or two, can mean. Python has said where each move is made.

/**
 * Spots are the same if the same clicks reach them.
 * @type {(one?: Spot, other?: Spot) => boolean}
 */
export const isSameSpot = (one, other) => one?.reach === other?.reach;

/**
 * The rows of clicks that make a move.
 * @type {(move: Move) => Spot[][]}
 */
function waysOf({ spots, gesture }) {
  if (gesture === "pair") return [spots, spots.toReversed()];
  return gesture ? [gesture === "slide" ? spots.slice(0, 1) : spots] : [];
}

/**
 * After these clicks: the moves that are complete, and each spot that could come next.
 * @type {(moves: Move[], clicks: Spot[]) => {complete: Move[], offers: Offer[]}}
 */
export function optionsAfter(moves, clicks) {
  /** @type {Map<string, Offer>} */
  const offers = new Map();
  const complete = [];
  for (const move of moves) {
    for (const way of waysOf(move)) {
      if (!clicks.every((click, at) => isSameSpot(click, way[at]))) continue;
      const spot = way[clicks.length];
      if (!spot) complete.push(move);
      else
        offers.set(spot.reach, { spot, moves: [...(offers.get(spot.reach)?.moves ?? []), move] });
    }
  }
  return { complete, offers: [...offers.values()] };
}

/**
 * The clicks that count after one more. It goes on from the others if it can, or else starts anew;
 * a second click on the same spot lets go of it.
 * @type {(moves: Move[], clicks: Spot[], spot: Spot) => Spot[]}
 */
export function withClick(moves, clicks, spot) {
  /** @param {Spot[]} earlier */
  const follows = (earlier) =>
    optionsAfter(moves, earlier).offers.some((offer) => isSameSpot(offer.spot, spot));
  if (follows(clicks)) return [...clicks, spot];
  return follows([]) && !isSameSpot(clicks[0], spot) ? [spot] : [];
}
