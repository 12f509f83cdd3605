// Seeded random actions on the state machine of web/game.js, whose text comes before this.

/** Boards with extra turns, chance, cycles and ends, in no order. */
function randomBoards(below) {
  const boards = Array.from({ length: 12 }, (_, id) => {
    return { id, player: below(2), chance: below(5) === 0, over: id > 0 && below(8) === 0 };
  });
  for (const board of boards) {
    const length = board.over ? 0 : 1 + below(3);
    board.moves = Array.from({ length }, (_, index) => ({ index, to: boards[below(12)] }));
  }
  return boards;
}

function randomAction(game, boards, below) {
  const pick = (things) => things[below(things.length)];
  const board = below(10) ? boardOf(game) : pick(boards); // now and then, a move that comes too late
  const move = {
    type: "move",
    move: pick(board.moves),
    by: pick(["person", "computer", "chance"]),
  };
  const others = [
    { type: pick(["undo", "undo", "restart", "resume"]) },
    { type: "seat", computer: pick([0, 1, undefined]) },
    { type: "look", at: below(game.moves.length + 3) - 1 },
    { type: "jump", root: game.root, moves: game.moves.slice(0, below(game.moves.length + 1)) },
  ];
  return below(5) ? move : pick(others);
}

function* brokenPromises(before, action, game) {
  const [was, board] = [boardOf(before), boardOf(game)];
  const moverOf = ({ chance, player }) =>
    chance ? "chance" : player === before.computer ? "computer" : "person";
  if (action.type === "move") {
    const isLegal = was.moves.includes(action.move) && action.by === moverOf(was);
    const isDue = isLegal && (action.by === "person" || !before.paused);
    if (isDue !== (game !== before)) yield "a move is taken if and only if it is due";
    if (isDue && (board !== action.move.to || game.at !== before.at + 1)) yield "a move is made";
  }
  const goesOn = game !== before && !["look", "jump"].includes(action.type);
  if (goesOn && turnOf(game) === "paused") yield "the computer and the dice never fall silent";
  if (!game.paused && game.at !== game.moves.length) yield "play goes on from the last move";
  if (action.type === "undo" && game !== before) {
    const undone = before.moves
      .slice(game.at, before.at)
      .map((_, at) => boardOf(before, game.at + at));
    const own = undone.map((one) => moverOf(one) === "person");
    if (own.lastIndexOf(true) !== 0) yield "undo takes back one move of a person, and the replies";
  }
  if (action.type !== "seat" && game.computer !== before.computer) yield "the sides stay";
  const rolled = game !== before && action.by === "chance";
  if (game.rolls !== before.rolls + rolled) yield "the dice go on, one roll at a time";
  if (game.moves.some((move, at) => !boardOf(game, at).moves.includes(move))) yield "all is legal";
}

/** Returns how often each kind of action was taken. */
async function tryRandomActions(games, actions) {
  const taken = {};
  for (let seed = 1; seed <= games; seed++) {
    let state = seed * 7919;
    const below = (bound) => {
      state = (state * 48271) % 2147483647;
      return state % bound;
    };
    const boards = randomBoards(below);
    const usual = newGame(boards[0], [0, 1, undefined][seed % 3]);
    let game = usual;
    for (let count = 0; count < actions; count++) {
      const [before, action] = [game, randomAction(game, boards, below)];
      game = advance(before, action);
      const broken = [...brokenPromises(before, action, game)];
      const reloaded = await gameFrom(partsOf(game, usual.computer), usual, async () => {});
      const isSame = (name) =>
        name === "moves"
          ? reloaded.moves.length === game.moves.length &&
            game.moves.every((m, at) => m === reloaded.moves[at])
          : reloaded[name] === game[name];
      if (!Object.keys(game).every(isSame)) broken.push("a reload changes nothing");
      if (broken.length)
        throw new Error(`seed ${seed}, action ${count}, ${action.type}: ${broken}`);
      const kind = action.by ?? action.type;
      if (game !== before) taken[kind] = (taken[kind] ?? 0) + 1;
    }
  }
  return taken;
}
