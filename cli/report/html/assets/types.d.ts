// The data that cli/report/html/*.cpp put into a page. ERROR is the state -1.

type Verdict = 'holds'|'violated'|'unknown';

interface PageData {
  format: 1;
  title: string;
  sections: Section[];
  automata: Automaton[];
  /** The output of `dot -Tplain` for each shape, one after the other. */
  layouts: string;
}

interface Sections {
  checks: ChecksSection;
  bars: BarsSection;
  paths: PathsSection;
}
type Section = Sections[keyof Sections];

interface Automaton {
  states: number;
  actions: number;
  alphabet: string[];
  hidesError: boolean;
  end?: number;
  /** Absent if it is too large to show. */
  arrows?: [source: number, target: number, labels: string[]][];
  layout?: number;
}

interface Component {
  name: string;
  kind: string;
  automaton: number;
  target?: string;
}

interface ChecksSection {
  view: 'checks';
  verdict: Verdict;
  notes: string[];
  checks: Check[];
  components: Component[];
  /** The components of the targets themselves. */
  gallery: number[];
}

interface Check {
  kind: string;
  name: string;
  verdict: Verdict;
  remark: string;
  target?: string;
  place?: {file: string, line: number, text: string};
  run?: Run;
  proof?: Lemma[];
  omitted?: boolean;
}

type Move = [lane: number, state: number, name?: string];

interface Run {
  headline: string;
  /** The components that move, and the number of those that do not. */
  lanes: number[];
  resting: number;
  steps: [label: string, moves: Move[]][];
  cycleStart: number;
  starved: string[];
}

/** The root comes last. */
interface Lemma {
  kind: 'component'|'cluster'|'assumption'|'search';
  parts: number[];
  component?: number;
  automaton?: number;
}

interface BarsSection {
  view: 'bars';
  verdict: Verdict;
  notes: string[];
  /** Each chart has a value for each name, and compares it with the first. */
  names: string[];
  charts: {title: string, values: number[]}[];
}

/** A condition, and its place among the rows of the source. */
type SourceMark = [row: number, condition: string];

interface CodePath {
  verdict: 'feasible'|'infeasible'|'unknown';
  count: number;
  isCutOff: boolean;
  outcome: string;
  rows: number[];
  decisions: SourceMark[];
  clash: SourceMark[];
}

interface PathsSection {
  view: 'paths';
  summary: string;
  notes: string[];
  rows: [file: string, line: number, text: string][];
  paths: CodePath[];
  dead: {mark: SourceMark, isProved: boolean}[];
}

interface Layout {
  width: number;
  height: number;
  nodes: {state: number, x: number, y: number, radius: number}[];
  /** By "source target". */
  edges: Map<string, {points: number[][], label: number[]}>;
}

/** A view of a run, as its controls see it. */
interface Stepper {
  position: number;
  go(position: number): void;
  forward(): void;
}

type Attributes = Record<string, string|number>;
type Child = Node|string;
