import type {
  Comparison,
  Diagnosis,
  Environment,
  Event,
  Failure,
  Input,
  LocalizeReport,
  Operation,
  Outline,
  Output,
  Params,
  Planned,
  Quote,
  RerunRecord,
  Result,
  SavedRun,
  SpanSummary,
  TriageReport,
} from '../src/editor/protocol';
import { type Draft, EMPTY_DRAFT } from './findings/draft';
import { FULL_LISTING, type Listing } from './overview/listing';

export type ViewName = 'conversation' | 'graph' | 'timeline' | 'loops' | 'compare';
export type Target = Pick<Params<'rank'>, 'at' | 'wrong'>;

/** An operation with its input, and the plan that the user is shown for it. */
interface Proposal {
  operation: Operation;
  input: Input<Operation>;
  planned: Planned;
}

/** Where an operation stands, from its form to its last re-run. After that, its saved run tells. */
export type Stage =
  | { name: 'idle' | 'ranking' }
  | { name: 'form'; operation: Operation }
  /** `isNew` is set when Start found that the plan on show no longer held. */
  | ({ name: 'plan'; back: Stage; isNew?: boolean } & Proposal)
  | ({ name: 'running'; events: Event<Operation>[]; stop: AbortController } & Proposal);
export type StageNamed<Name> = Extract<Stage, { name: Name }>;

/** What outlives a reload of the window. */
export interface Saved {
  /** The id of the run being shown, and in a folder its file. Unset on the overview. */
  trace?: string;
  file?: string;
  listing: Listing;
  /** Unset means the one that suits the run. */
  view?: ViewName;
  selected?: string;
  /** The groups that the user opened (true) or folded (false). */
  folds: [string, boolean][];
  showPlumbing: boolean;
  /** Show only what fed this span. */
  focus?: string;
  query: string;
  tab: string;
  closedPanes: string[];
  /** In percent of the editor's width. */
  sideWidth: number;
  /** What the findings show. Unset means the latest saved investigation. */
  showing?: { run: string } | { ranking: Target } | 'signals' | 'nothing';
  /** When the newest saved run that was shown last changed. Any later one overrules `showing`. */
  seen?: string;
  draft: Draft;
}

export interface State extends Saved {
  /** The file or folder of this tab. */
  contents: Omit<Result<'contents'>, 'place'>;
  reading?: { done: number; total: number; stop: AbortController };
  /** The triage of all its runs, which is kept while one of them is shown. */
  overview?: TriageReport;
  /** What an overview that cost nothing was given. One that was paid for has its saved run. */
  given?: Params<'overview'>['given'];
  /** The overview's findings, while those of a run take their place. */
  left?: Pick<State, 'result' | 'run'>;
  /** The files have changed since the overview was read. */
  isStale?: boolean;
  outline?: Outline;
  spans: Map<string, SpanSummary>;
  plumbing: Set<string>;
  /** Why the file cannot be read. */
  unreadable?: Failure;
  /** Why the last action failed. */
  problem?: string;
  environment: Environment;
  /** The spans that match the query, once it has been searched for. */
  hits?: string[];
  /** The regular expression that found them. */
  match?: string;
  comparison?: Comparison;
  stage: Stage;
  /** What the findings show, and the saved run that it was read from, if it was paid for. */
  result?: { operation: Operation; output: Output<Operation> };
  run?: SavedRun;
  report?: LocalizeReport;
  /** The span whose output the findings are about. */
  wrongOutput?: string;
  records: RerunRecord[];
  /** The piece being looked at, and the path from its span to the wrong one. */
  pointed?: { piece: string; path: string[] };
  /** The findings show a report or a diagnosis, never both. */
  diagnosis?: Diagnosis;
  /** The span whose finding is open, and the quote being looked at. */
  examined?: string;
  quote?: Quote;
  /** The trace's own score, which the Diagnose form starts from. */
  recordedScore?: number;
  /** What "By Hand" opens ready to edit. `part` is a piece's id, or `addition`. */
  editing?: { span: string; part: string };
  /** The summary of findings that were dropped because the run in the file changed. */
  outdated?: string;
  /** Rises to ask the graph to fit itself to the screen. */
  fitRequests: number;
  /** Rises whenever a file of the workspace changes. */
  sourceChanges: number;
}

export const NO_FINDINGS = {
  result: undefined,
  run: undefined,
  report: undefined,
  wrongOutput: undefined,
  records: [],
  pointed: undefined,
  diagnosis: undefined,
  outdated: undefined,
} satisfies Partial<State>;

/** Everything that belongs to one run of the file. */
export const NEW_RUN = {
  ...NO_FINDINGS,
  selected: undefined,
  folds: [],
  focus: undefined,
  showing: undefined,
  seen: undefined,
  hits: undefined,
  comparison: undefined,
  problem: undefined,
  stage: { name: 'idle' },
} satisfies Partial<State>;

export const INITIAL_STATE: State = {
  ...NEW_RUN,
  contents: { name: '', path: '', isFolder: false },
  listing: FULL_LISTING,
  showPlumbing: false,
  query: '',
  tab: 'content',
  closedPanes: [],
  sideWidth: 42,
  draft: EMPTY_DRAFT,
  spans: new Map(),
  plumbing: new Set(),
  environment: { trusted: false, exampleJudge: undefined },
  fitRequests: 0,
  sourceChanges: 0,
};

export function savedPartOf(state: State): Saved {
  const { trace, file, listing, view, selected, folds, showPlumbing, focus, query } = state;
  const { tab, closedPanes, sideWidth, showing, seen, draft } = state;
  const place = { trace, file, listing, view, selected, folds, showPlumbing, focus, query };
  return { ...place, tab, closedPanes, sideWidth, showing, seen, draft };
}
