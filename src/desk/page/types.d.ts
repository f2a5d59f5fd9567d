// What the desk tells the page. state.rs, work.rs, document.rs, groups.rs and routes.rs write it.

interface Place {
  file: string;
  cell: number | null;
  line: number;
}
/** A row of a marks file, by its headings. */
type Cells = Record<string, string>;

interface Check {
  name: string;
  points: number;
  gate: boolean;
  manual: boolean;
  rule: string;
}
interface Problem {
  name: string;
  max: number;
  cases: number;
  checks: Check[];
}
interface BankComment {
  id: string;
  problem: string | null;
  check: string | null;
  points: number | null;
  text: string;
}
interface Group {
  problem: number;
  kind: "fix" | "cause" | "code";
  title: string;
  members: number[];
}

interface Row {
  cells: Cells;
  problem: string | null;
  check: string | null;
  case: string | null;
  comment_id: string | null;
  at: Place | null;
  provisional: boolean;
  stale: boolean;
  mine: boolean;
  marker: string;
  source: string;
}
interface Work {
  verdict: string;
  uploaded: boolean;
  isSet: boolean;
  score: number | null;
  casesScore: number | null;
  passed: number;
  hash: string;
  /** Empty, if the work could not be judged. */
  checks: { score: number | null; passed: boolean | null; undecided: boolean; message: string | null }[];
}
interface Wanted {
  kind: string;
  problem: string;
  check: string;
}
interface Decision {
  kind: string;
  what: string;
  remedy: string | null;
  wanted: Wanted[];
}
interface Student {
  index: number;
  label: string;
  name: string | null;
  total: number | null;
  max: number;
  corrections: [string, string, string | null][];
  remarks: string[];
  works: Work[];
  rows: Row[];
  decisions: Decision[];
}
interface Marks {
  revision: number;
  trouble: string | null;
  bank: BankComment[];
  students: Student[];
}
interface Overview {
  assignment: string | null;
  marker: string;
  ownFile: string;
  hasDeadline: boolean;
  targets: string[];
  hasGradebook: boolean;
  problems: Problem[];
  groups: Group[];
  marks: Marks;
}

interface CodeLine {
  pieces: [string | null, string][];
  starter?: boolean;
}
type Block =
  | { kind: "code"; cell: number | null; lines: CodeLine[] }
  | { kind: "prose"; cell: number | null; html: string }
  | { kind: "output"; text: string }
  | { kind: "image" | "pdf"; src: string }
  | { kind: "absent"; why: string };
interface Note {
  at: Place;
  kind: string;
  title: string;
  text?: string;
  before?: string;
  after?: string;
}
interface Failure {
  title: string;
  case: string;
  verdict: string;
  max: number;
  html: string | null;
}
interface Findings {
  message: string | null;
  notes: Note[];
  smallest: string | null;
  failures: Failure[];
}
interface Material {
  files: { file: string; problem: string | null; blocks: Block[] | null }[];
  works: Findings[];
}
interface Member {
  student: number;
  places: Place[];
  lines: { at: Place; line: CodeLine }[];
  after: string[];
}

interface RowEdit {
  student: number;
  from: Cells | null;
  to: Cells | null;
}
interface Change {
  rows: RowEdit[];
  comment?: { from: BankComment | null; to: BankComment | null };
}
/** Where a comment would land now. */
interface Aim {
  problem: number;
  check: string | null;
  spots: { student: number; at: Place | null }[];
  provisional: boolean;
}
/** One check of one student's work. A `check` of -1 is the work as a whole. */
interface Task {
  student: number;
  problem: number;
  check: number;
}
