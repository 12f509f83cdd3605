// What Python sends: see boards.py and page.py.

/** An SVG element: its tag, its attributes and its text. */
type Mark = [string, Record<string, string>, string];

/** What is proved of a game's value for the mover, or of the cost from here to a puzzle's goal. */
interface Worth {
  lower?: number;
  upper?: number;
  /** Moves to the end of the game, or along the route that costs `upper`. */
  distance?: number;
  /** With chance: how likely the mover is to win, if the game must end in a plain win or loss. */
  wins?: number;
  /** The solver's move, as a place in the board's list. */
  choice?: number;
  /** Set when `choice` is only the best so far. */
  guessed?: boolean;
  /** Set when no goal can be reached. */
  dead?: boolean;
}

interface MoveKind {
  name: string;
  points?: number;
  again?: boolean;
  cost?: number;
  odds?: number;
  oddsText?: string;
}

interface Move extends MoveKind {
  index: number;
  to: number;
}

interface BoardFacts {
  id: number;
  text: string;
  size: [number, number];
  /** The board that stands for this one on the map: itself, or a symmetric twin. */
  node?: number;
  depth?: number;
  component?: number;
  goal?: boolean;
  /** Set when there are no moves left. */
  payoff?: number;
  note?: string;
  worth?: Worth;
}

/** Boards name their marks and moves by their places in the pack's lists. */
interface Pack {
  marks: Mark[];
  kinds: MoveKind[];
  boards: (BoardFacts & { marks: number[]; moves?: [kind: number, to: number][] })[];
}

interface Board extends BoardFacts {
  marks: Mark[];
  moves?: Move[];
}

/** One step of a search. `figures` are its names and numbers, ready to show. */
interface Visit {
  board: number;
  depth?: number;
  figures: [string, string][];
  cut: string[];
  /** The boards that are next in line. */
  waiting: number[];
}

interface Setup {
  title: string;
  lang: "en" | "nl";
  /** Absent in a puzzle. */
  players?: [string, string];
  mover: number;
  points: [number, number];
  /** Whether the end of a game has a value of its own. */
  payoffs: boolean;
  costs: boolean;
  chance: boolean;
  values: boolean;
  /** Whether a server is behind the page. */
  live: boolean;
  /** The seat that the computer takes at first. */
  computer?: number;
  seed?: number;
  trace: Visit[];
  pack: Pack;
}

// What the script makes of it.

/** A board, with what the walk to it has settled. */
interface Position {
  board: Board;
  mover: number;
  points: [number, number];
  cost: number;
  /** The move that led here. */
  move?: Move;
  /** Set when the walk had to go on from a symmetric twin. */
  turned?: boolean;
}

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}
