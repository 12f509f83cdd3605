// Playing: the game's state machine, joined to the page, the link, the clock and the solver.

import { boardAt, boards, setup, wayTo } from "./boards.js";
import { linkParts, setLink } from "./dom.js";
import { advance, boardOf, gameFrom, newGame, partsOf, turnOf } from "./game.js";
import { successors } from "./layout.js";
import { showPanel } from "./panel.js";
import { judgedMoves } from "./review.js";
import { ask, complain, expand, roll, wasAsked } from "./server.js";
import { Stage } from "./stage.js";

/** @import { StateMap } from "./map.js" */

const PAUSE = 650; // milliseconds for each move of the computer or the dice, so that it is seen
const SHOWS_VALUES = Boolean(setup.judged && !setup.server); // at first

export class Play {
  game = newGame(boardAt(0), setup.computer);
  values = SHOWS_VALUES;
  stage = new Stage((move) => this.move(move));
  /** @type {Board | undefined} */
  #hinted;
  #changedAt = 0;
  #timer = 0;
  #isThinking = false;
  /** The link that is being opened, which holds up all else. */
  #opening = {};
  #isOpen = false;

  /** @param {StateMap} map */
  constructor(map) {
    this.map = map;
  }

  /** Take up the game in the address bar. */
  async open() {
    const parts = linkParts();
    [this.#opening, this.#isOpen] = [parts, false];
    const usual = newGame(boards.get(Number(parts.from)) ?? boardAt(0), setup.computer);
    const game = await gameFrom(parts, usual, expand);
    if (this.#opening !== parts) return;
    this.#isOpen = true;
    this.values =
      Boolean(setup.judged) && ("values" in parts ? parts.values === "1" : SHOWS_VALUES);
    const computer = setup.players && setup.judged ? game.computer : undefined;
    this.#enter({ ...game, computer, rolls: Math.max(game.rolls, this.game.rolls) }, "replace");
  }

  /**
   * Only what a person does is an entry in the browser's history, so Back undoes just that.
   * @param {Action} action
   */
  dispatch(action) {
    const game = advance(this.game, action);
    if (game === this.game || !this.#isOpen) return;
    this.#enter(game, action.type === "move" && action.by !== "person" ? "replace" : "push");
  }

  /** @param {Move} move */
  move(move) {
    this.dispatch({ type: "move", move, by: "person" });
  }

  /** Go on from a pause; or else give a hint, or with the values in view play the best move. */
  next() {
    const board = boardOf(this.game);
    const best = board.moves?.[board.report?.choice ?? -1];
    if (turnOf(this.game) === "paused") this.dispatch({ type: "resume" });
    else if (!this.values) this.hint();
    else if (best) this.move(best);
  }

  hint() {
    if (!setup.judged || turnOf(this.game) !== "person") return;
    this.#hinted = boardOf(this.game);
    this.refresh();
  }

  /** @param {boolean} values */
  showValues(values) {
    this.values = values && Boolean(setup.judged);
    this.#record("replace");
    this.refresh();
  }

  /**
   * A successor is reached by its move, and a state of this game by looking back or forth.
   * @param {number} node
   */
  select(node) {
    const { game } = this;
    const [move] = successors(boardOf(game)).get(node) ?? [];
    const line = [game.root, ...game.moves.map(({ to }) => to)].map((board) => board.node);
    const at = line.includes(node) ? line.lastIndexOf(node, game.at) : undefined;
    if (move && turnOf(game) === "person") this.move(move);
    else if (at === undefined) this.goTo(boardAt(node));
    else this.dispatch({ type: "look", at: at < 0 ? line.indexOf(node) : at });
  }

  /**
   * Play the move along a line of the map. A two-way line may be taken from either end.
   * @type {(from: number, to: number) => void}
   */
  cross(from, to) {
    const board = boardOf(this.game);
    this.select(from);
    if (board.node !== to || !successors(board).has(from)) this.select(to);
  }

  /**
   * Against the solver there is no jumping, which would choose its moves and the dice.
   * @param {Board} board
   */
  goTo(board) {
    if (setup.server || board === boardOf(this.game)) return;
    this.dispatch({ type: "jump", ...wayTo(board) });
  }

  /** Show how things stand, and start on whatever is needed next. */
  refresh() {
    const { game, values } = this;
    const board = boardOf(game);
    const turn = turnOf(game);
    const isHinted = this.#hinted === board;
    this.stage.show({
      board,
      last: game.at ? [boardOf(game, game.at - 1), game.moves[game.at - 1]] : undefined,
      isPlayable: turn === "person",
      isRolling: turn === "chance",
      reports: values ? board.report?.moves : undefined,
      hint: isHinted ? board.moves?.[board.report?.choice ?? -1] : undefined,
    });
    const isWaiting = this.#isThinking || Boolean(this.#question());
    showPanel(game, { values, isHinted, isWaiting });
    const trail = [game.root, ...game.moves.slice(0, game.at).map(({ to }) => to)];
    this.map.show({ trail, values });
    if (!setup.server || board.moves) this.#planReply();
    else if (!wasAsked("moves", board)) expand(board).then(() => this.#update());
    this.#think();
  }

  /** @type {(game: Game, entry: "push" | "replace") => void} */
  #enter(game, entry) {
    [this.game, this.#hinted, this.#changedAt] = [game, undefined, performance.now()];
    this.#record(entry);
    this.#update();
  }

  #update() {
    this.refresh();
    this.map.follow();
  }

  /** @param {"push" | "replace"} entry */
  #record(entry) {
    const parts = partsOf(this.game, setup.computer);
    if (!setup.server) delete parts.rolls;
    if (this.values !== SHOWS_VALUES) parts.values = `${+this.values}`;
    setLink(parts, entry);
  }

  #planReply() {
    clearTimeout(this.#timer);
    const { game } = this;
    const [board, by] = [boardOf(game), turnOf(game)];
    if (by !== "chance" && by !== "computer") return;
    const { moves = [], report } = board;
    const reply = async () => {
      const choice = moves[moves.length === 1 ? 0 : (report?.choice ?? -1)];
      const move = by === "chance" ? await roll(board, game.rolls) : choice;
      if (move && this.game === game) this.dispatch({ type: "move", move, by });
    };
    const wait = this.#changedAt + PAUSE - performance.now();
    this.#timer = setTimeout(() => reply().catch(complain), wait);
  }

  /** The solver gets one question at a time, so that the most urgent one never has long to wait. */
  async #think() {
    const question = this.#isThinking ? undefined : this.#question();
    if (!question) return;
    this.#isThinking = true;
    await ask(...question);
    this.#isThinking = false;
    this.refresh();
  }

  /** @returns {[Question, Board] | undefined} */
  #question() {
    if (!setup.server) return undefined;
    const { game, values } = this;
    const board = boardOf(game);
    const isChoosing = turnOf(game) === "computer" && board.moves?.length !== 1;
    /** @type {(question: Question, boards: Board[]) => [Question, Board][]} */
    const each = (question, boards) => boards.map((one) => [question, one]);
    const reviewed = judgedMoves(game, values).reverse();
    const mistakes = reviewed.filter(({ report }) => report?.grade === "worse" && !report.mistake);
    const ends = reviewed.flatMap(({ before, move }) => [move.to, before]);
    const replies = values ? (board.moves ?? []).map(({ to }) => to) : [];
    const questions = [
      ...each("solve", isChoosing || values || this.#hinted ? [board] : []),
      ...each("solve", setup.players ? [] : [game.root]),
      ...each(
        "solve",
        mistakes.map(({ before }) => before),
      ),
      ...each("value", [...replies, ...ends]),
    ];
    return questions.find(
      ([question, one]) => !one.over && !wasAsked(question, one) && !wasAsked("solve", one),
    );
  }
}
