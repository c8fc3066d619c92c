// The data that osek_page.cpp puts into a page. The file -1 stands for no place.

interface Sections {
  osek: OsekSection;
}

interface OsekSection {
  view: 'osek';
  verdict: Verdict;
  notes: string[];
  assumptions: string[];
  checks: OsekCheck[];
  actors: OsekActor[];
  files: OsekFile[];
}

interface OsekCheck {
  kind: string;
  name: string;
  verdict: Verdict;
  message: string;
  file: number;
  line: number;
  unreached: boolean;
  steps?: OsekStep[];
  proof?: string;
  omitted?: boolean;
}

type OsekStep = [type: string, actor: number, file: number, line: number, text: string];

interface OsekActor {
  name: string;
  role: string;
  priority?: number;
}

interface OsekFile {
  name: string;
  text: string;
  /** Split when first shown. */
  lines?: string[];
}
