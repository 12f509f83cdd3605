// A game in progress, as a state machine. It knows nothing of the page, the clock or the server.
//
// `turnOf` says who may move, and `advance` refuses a move from anyone else. The computer and the
// dice go on whenever it is their turn, unless the game is paused to look at a position.

/** @type {(root: Board, computer?: number) => Game} */
export const newGame = (root, computer) => ({
  root,
  moves: [],
  at: 0,
  given: 0,
  paused: false,
  computer,
  rolls: 0,
});

/**
 * The board after this many moves; by default the one that is shown.
 * @type {(game: Game, at?: number) => Board}
 */
export const boardOf = (game, at = game.at) => (at ? game.moves[at - 1].to : game.root);

/** @type {(game: Game, at: number) => Mover | undefined} */
export function moverAt(game, at) {
  const board = boardOf(game, at);
  if (board.over) return undefined;
  if (board.chance) return "chance";
  return board.player === game.computer ? "computer" : "person";
}

/** @type {(game: Game) => Mover | "paused" | "over"} */
export function turnOf(game) {
  const mover = moverAt(game, game.at) ?? "over";
  return game.paused && (mover === "chance" || mover === "computer") ? "paused" : mover;
}

/**
 * Where Undo goes: to the last position in which a person had to choose, or -1 if there is none.
 * @param {Game} game
 */
export const undoPoint = (game) =>
  game.moves.slice(0, game.at).findLastIndex((_, at) => moverAt(game, at) === "person");

/**
 * Play goes on after this many moves, and those that followed are forgotten.
 * @type {(game: Game, at: number) => Game}
 */
const cutTo = (game, at) => ({
  ...game,
  moves: game.moves.slice(0, at),
  at,
  given: Math.min(game.given, at),
  paused: false,
});

/**
 * The next state, or the same one if the action is refused. As in the terminal, nothing turns the
 * dice back.
 * @type {(game: Game, action: Action) => Game}
 */
export function advance(game, action) {
  switch (action.type) {
    case "move": {
      const { move, by } = action;
      if (turnOf(game) !== by || !boardOf(game).moves?.includes(move)) return game;
      const { moves, at, rolls, ...rest } = cutTo(game, game.at);
      return { ...rest, moves: [...moves, move], at: at + 1, rolls: rolls + +(by === "chance") };
    }
    case "undo":
      return undoPoint(game) < 0 ? game : cutTo(game, undoPoint(game));
    case "restart":
      return game.moves.length ? cutTo(game, 0) : game;
    case "resume":
      return game.paused ? cutTo(game, game.at) : game;
    case "seat":
      return { ...cutTo(game, game.at), computer: action.computer };
    case "look":
      if (!(action.at >= 0 && action.at <= game.moves.length)) return game;
      return { ...game, at: action.at, paused: action.at < game.moves.length };
    case "jump": {
      const { root, moves } = action;
      return { ...game, root, moves, at: moves.length, given: moves.length, paused: true };
    }
  }
}

/**
 * All of a game, as the parts of a link. `usual` is the computer's seat if none is named.
 * @type {(game: Game, usual?: number) => Record<string, string>}
 */
export function partsOf({ root, moves, at, given, paused, computer, rolls }, usual) {
  const parts = {
    from: root.id || "",
    moves: moves.map((move) => move.index).join("."),
    at: paused ? at : "",
    given: given || "",
    computer: computer === usual ? "" : (computer ?? "none"),
    rolls: rolls || "",
  };
  const texts = Object.entries(parts).map(([name, part]) => [name, `${part}`]);
  return Object.fromEntries(texts.filter(([, text]) => text));
}

/**
 * The game that a link describes, as far as its moves are legal.
 * @param {Record<string, string>} parts
 * @param {Game} usual What a link without parts stands for.
 * @param {(board: Board) => Promise<void>} expand
 * @returns {Promise<Game>}
 */
export async function gameFrom(parts, usual, expand) {
  /** @type {(text: string | undefined, most: number) => number} */
  const upTo = (text, most) => Math.min(Math.max(Math.floor(Number(text)) || 0, 0), most);
  /** @type {Move[]} */
  const moves = [];
  for (const index of parts.moves?.split(".") ?? []) {
    const board = moves.at(-1)?.to ?? usual.root;
    await expand(board);
    const move = board.over ? undefined : board.moves?.[Number(index)];
    if (!move) break;
    moves.push(move);
  }
  const seat = ["0", "1"].includes(parts.computer) ? Number(parts.computer) : undefined;
  return {
    root: usual.root,
    moves,
    at: "at" in parts ? upTo(parts.at, moves.length) : moves.length,
    given: upTo(parts.given, moves.length),
    paused: "at" in parts,
    computer: "computer" in parts ? seat : usual.computer,
    rolls: upTo(parts.rolls, 999_999),
  };
}
