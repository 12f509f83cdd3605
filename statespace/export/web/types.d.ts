// What Python sends: see page/pack.py, page/reports.py and page/steps.py.

/** An SVG element: its tag, its attributes and its text. */
type Mark = [string, Record<string, string>, string];

/** A place on a picture. `outline` is the path that marks it, and a click counts within `reach`. */
interface Spot {
  outline: string;
  reach: string;
  middle: [number, number];
  badge: [number, number];
}

interface MoveKind {
  name: string;
  aliases: string[];
  /** A sentence that says who makes the move. */
  said?: string;
  effects?: string;
  cost?: number;
  odds?: number;
  /** Where it is made: one spot, or a source and a target. None if it has no place. */
  spots: Spot[];
  gesture?: "place" | "carry" | "slide" | "pair";
  /** The arrow key that makes it. */
  key?: string;
}

interface MoveReport {
  tone?: string;
  badge?: string;
  outcome?: string;
  remark?: string;
  /** Absent unless it is proved. */
  grade?: "best" | "slower" | "sooner" | "worse";
  /** What it gives away, if that is proved and finite. */
  loss?: number;
  /** A sentence, with a hole for the move's number. */
  mistake?: string;
}

interface BoardReport {
  /** That of its pack. */
  serial: number;
  verdict: string;
  detail?: string;
  label?: string;
  /** The value for the mover, or the cost to a goal. */
  shade?: number;
  /** No route costs less. */
  least?: number;
  /** The move to play, as a place in the list; `guessed` if it is only the best so far. */
  choice?: number;
  guessed?: boolean;
  hint: string;
  moves: MoveReport[];
}

interface BoardFacts {
  id: number;
  text: string;
  size: [number, number];
  player: number;
  points?: [number, number];
  /** The board that stands for this one on the map: itself, or an equivalent one. */
  node?: number;
  depth?: number;
  component?: number;
  goal?: boolean;
  /** No goal can be reached from it. */
  dead?: boolean;
  chance?: boolean;
  over?: boolean;
  note?: string;
}

/** Numbers stand for things in `shared`. A board without marks adds to one that was sent before. */
interface Pack {
  /** Of two packs, the one with the higher number was made later. */
  serial: number;
  // biome-ignore lint/suspicious/noExplicitAny: marks, sentences, moves and reports
  shared: any[];
  boards: (BoardFacts & {
    marks?: number[];
    status?: number;
    moves?: [kind: number, to: number, standIn?: 1][];
    report?: number;
    reports?: number[];
  })[];
  goal?: number;
}

interface CardNote {
  node: number;
  kind: string;
  number?: string;
  value?: string;
  footer?: string;
}

interface ArrowNote {
  source: number;
  target: number;
  kind: "followed" | "cut";
}

interface FrontierEntry {
  key: string;
  node: number;
  rank: number;
  figures: string[];
}

/** One step of a search, and what it changes on the map and the frontier. */
interface Step {
  board: number;
  trail: number[];
  text: string;
  figures: [string, string][];
  moves: number[];
  cards: CardNote[];
  arrows: ArrowNote[];
  taken?: string;
  added: FrontierEntry[];
  last?: [board: number, move: number];
}

interface Setup {
  phrases: Record<string, string>;
  /** Absent in a puzzle. */
  players?: [string, string];
  colours: [string, string];
  /** Whether only points decide the game. */
  scored?: boolean;
  costs?: boolean;
  chance?: boolean;
  /** Whether there are values to show. A worksheet and a trace have none. */
  judged?: boolean;
  about?: string;
  /** The token of the server behind the page, and the options that start it again. */
  server?: string;
  restart?: string;
  /** The seat that the computer takes at first. */
  computer?: number;
  steps?: Step[];
  glossary?: [string, string][];
  pack: Pack;
}

// What the script makes of it.

interface Move extends MoveKind {
  index: number;
  to: Board;
  /** Set if `to` is only equivalent to the true board. */
  isStandIn: boolean;
}

interface Board extends BoardFacts {
  marks: Mark[];
  status: string;
  moves?: Move[];
  report?: BoardReport;
}

/** A game in progress. It is never changed: each action gives a new one. */
interface Game {
  root: Board;
  moves: Move[];
  /** How many of the moves lead to the board that is shown. Less than all only while paused. */
  at: number;
  /** How many of the first moves the page chose, on its way to a position that was asked for. */
  given: number;
  paused: boolean;
  /** The computer's seat. */
  computer: number | undefined;
  /** How often the dice have been rolled. */
  rolls: number;
}

type Mover = "person" | "computer" | "chance";

type Action =
  | { type: "move"; move: Move; by: Mover }
  | { type: "undo" | "restart" | "resume" }
  | { type: "seat"; computer: number | undefined }
  | { type: "look"; at: number }
  | { type: "jump"; root: Board; moves: Move[] };

type Question = "moves" | "solve" | "value";

interface PlayedMove {
  at: number;
  before: Board;
  move: Move;
  report: MoveReport | undefined;
}

/** What the reader has asked to see, and whether the solver is still at work on it. */
interface Showing {
  values: boolean;
  isHinted: boolean;
  isWaiting: boolean;
}

/** A spot, and the moves that a click on it could be part of. */
interface Offer {
  spot: Spot;
  moves: Move[];
}

/** A pointer that went down on a spot: where in the picture, and where on the screen. */
interface Press {
  spot: Spot;
  from: DOMPoint;
  x: number;
  y: number;
  /** The piece's elements, once it is dragged. */
  marks?: SVGElement[];
}

/** What the board shows. */
interface Scene {
  board: Board;
  last?: [Board, Move];
  isPlayable?: boolean;
  isRolling?: boolean;
  reports?: MoveReport[];
  hint?: Move;
}

/** What the map shows: the boards up to the current one, and with a trace the search so far. */
interface MapScene {
  trail: Board[];
  values: boolean;
  search?: { cards: Map<number, CardNote>; arrows: ArrowNote[]; next?: number };
}

interface Size {
  width: number;
  height: number;
}

interface Box extends Size {
  x: number;
  y: number;
}
