// What each verdict is called. The editor's page imports this file, so it imports only types.
import type { AblationResult, Diagnosis, FaultKind, Standing } from './diagnosis';
import type { Reach, Spent } from './finding';
import type {
  Conclusion,
  LocalizeReport,
  ReportedFault,
  RootCause,
  Suspect,
  Tally,
  TriggerReport,
} from './localize';
import type { VerifyReason } from './verification';
import type { TriageGroup, TriageRow } from './triage';
import type { Attempt, FixConclusion } from './fix';
import type { FlippedRun, RunCounts } from './other-runs';

export const totalOf = ({ same, fixed, other }: Tally) => same + fixed + other;

/** How the id of a piece begins that stands for a context fault. */
export const FAULT_ID = 'fault:';

export const FAULT_LABELS: Record<ReportedFault['kind'], string> = {
  parameter: 'Parameter',
  missing_context: 'Missing context',
  template_hole: 'Unfilled template',
  bad_value: 'Garbled value',
  schema: 'Schema',
};

export function faultStanding({ verdict, testable }: ReportedFault): string {
  if (verdict === 'confirmed') return 'confirmed';
  if (verdict === 'not_confirmed') return 'the failure stayed when it was corrected';
  return testable ? 'a guess, unproven' : 'a guess: the trace lacks the value to test it with';
}

/** A piece's id starts with that of the piece around it. */
export const isWithin = (piece: string, outer: string) =>
  piece === outer || piece.startsWith(`${outer}.`);

/** The words inside a suspect that re-runs have confirmed, with their cause. */
export const confirmedIn = (suspect: Suspect, { root_causes }: LocalizeReport) =>
  root_causes
    .flatMap((cause) => cause.pieces.map((piece) => ({ cause, piece })))
    .find(({ piece }) => isWithin(piece.id, suspect.id));

const LEADING_GUESSES = 3;

/** The suspects to point at: those confirmed, or with no cause found the first few guesses. */
export const leadingSuspects = ({ root_causes, suspects }: LocalizeReport) =>
  suspects.filter(({ verdict }, index) =>
    root_causes.length > 0
      ? verdict === 'confirmed'
      : verdict !== 'not_confirmed' && index < LEADING_GUESSES,
  );

export const rulesTitle = (step = 'this step') => `Rules that bear on ${step} (a guess)`;

/** What the re-runs with a cause's change, and those without it, are called. */
export function armsOf({ intervention, pieces }: RootCause): [changed: string, unchanged: string] {
  if (intervention === 'cure') return ['corrected', 'as recorded'];
  const it = new Set(pieces.map(({ text }) => text)).size > 1 ? 'them' : 'it';
  return intervention === 'remove'
    ? [`without ${it}`, `with ${it}`]
    : [`with ${it}`, `without ${it}`];
}

/** Only a cause that fixes the output is "proven". */
export function causeTitle(cause: RootCause): string {
  const [fault] = cause.faults ?? [];
  if (cause.effect === 'fixes' && fault)
    return `Proven cause: ${FAULT_LABELS[fault.kind].toLowerCase()}`;
  if (cause.effect === 'fixes')
    return cause.intervention === 'restore' ? 'Proven cause: missing context' : 'Proven cause';
  if (cause.source_of_claim) return 'Source of the wrong claim';
  return cause.judged_on === 'choice' ? "Changes an earlier call's choice" : 'Changes the outcome';
}

/** A cause's title where it stands on a line of source, away from its report. */
export function findingTitle(
  {
    proven,
    approximate,
    group,
  }: { proven: boolean; approximate: boolean; group?: { runs: number; failed: number } },
  traceName: string,
  isIntact: boolean,
): string {
  const ofOneRun = proven ? 'Caused the failure' : 'Changes the outcome';
  const claim = group ? causesShare(group.runs, group.failed) : ofOneRun;
  const caveats = `${approximate ? ' on an approximation' : ''}${isIntact ? '' : ' · edited since'}`;
  return `${claim} in ${traceName} · ${proven ? 'proven' : 're-run'}${caveats}`;
}

/** For the conclusions that name no cause and are more than a ranking. */
export const CONCLUSION_TITLES: Partial<Record<Conclusion, string>> = {
  nothing_removable: 'Nothing removable causes it',
  not_reproduced: 'The failure did not come back',
  undecided: 'The re-runs could not decide',
  unstable: 'The prompt does not settle this case',
  budget_spent: 'The budget is spent',
  cancelled: 'Not finished',
  not_provable: 'This call cannot prove anything',
};

export const GROUP_BASES: Record<TriageGroup['basis'], string> = {
  step: 'alike by their wrong step',
  model: "a model's guess",
  proof: 'proven, and tested on each run',
};

/** The runs that a group is contrasted with. */
export const otherRuns = (good: number) =>
  good > 0 ? 'that did not fail' : 'with no known outcome';

export const untestedOn = (failures: number) =>
  `Untested on ${failures} other ${failures === 1 ? 'failure' : 'failures'}`;

export const causesShare = (runs: number, failed: number) =>
  `Causes ${runs} of ${failed} ${failed === 1 ? 'failure' : 'failures'}`;

/** A run that names no task stands for its own. */
export const taskName = ({ task, name }: Pick<TriageRow, 'task' | 'name'>) =>
  task === undefined ? name : /^\d+$/.test(task) ? `task ${task}` : task;

export const REACHES: Record<Reach, string> = {
  call: 'this call replayed',
  run: 'the whole run repeated',
};

export const TRIGGER_REASONS: Record<TriggerReport['source'], string> = {
  explicit: 'as asked',
  rule: 'picked by your rule',
  score: 'for the lowest score',
  symptom: 'the earliest output that shows the fault',
  reported_action: 'which chose the action that the reply reports',
  expected: 'the first departure from what was expected',
  signal: 'the likeliest wrong step',
  last_reply: 'the last reply that says anything',
  last_call: 'the last model call',
  last_span: 'the last step',
};

/**
 * A span's verdict in a diagnosis: `label` for a tag, and `line` where there is room.
 * `mode` replaces the word "causal" where that would read as a proven fault.
 */
export const SPAN_VERDICTS: Record<Standing, { label: string; line: string; mode?: string }> = {
  proven: { label: 'Proven harmful', line: 'PROVEN HARMFUL' },
  unrepeated: {
    label: 'Rose once',
    line: 'raised the score once, not proven',
    mode: 'one run, not proof',
  },
  load_bearing: {
    label: 'Load-bearing',
    line: 'load-bearing, not a proven fault',
    mode: 'need is causal, blame is a guess',
  },
  not_confirmed: { label: 'Not confirmed', line: 'a guess, not confirmed by re-runs' },
  untested: { label: 'Guess', line: 'a guess, untested' },
};

export const FAULT_KIND_LABELS: Record<FaultKind, string> = {
  rule_ignored: 'a rule was ignored',
  rule_misapplied: 'a rule was misapplied',
  information_missing: 'information was missing',
  reasoning_slip: 'a slip of reasoning',
  invention: 'something was made up',
  tool_fault: "a tool's fault",
  user_error: "the user's own mistake",
};

export const ABLATION_LABELS: Record<AblationResult, string> = {
  harmful: 'harmful',
  unrepeated: 'changed the score once',
  load_bearing: 'load-bearing',
  no_effect: 'no effect seen',
  undecided: 'undecided',
  not_applied: 'not reached',
  failed: 'the run failed',
};

export const dollars = (usd: number) =>
  `$${
    usd < 0.1
      ? Number(usd.toPrecision(2))
          .toFixed(6)
          .replace(/\.?0+$/, '')
      : usd.toFixed(2)
  }`;

export const costLine = (cost: Spent['cost']) =>
  cost && `${cost.is_partial ? 'at least' : 'about'} ${dollars(cost.usd)}`;

export const figure = (value: number) => String(Number(value.toFixed(2)));

/** Such as "0.4 of 1, as recorded". */
export function scoreLine({ score, score_range, score_source }: Diagnosis): string | undefined {
  if (score === null) return undefined;
  const sources = { given: '', trace: ', as recorded', judge: ', from the judge' };
  return `${figure(score)} of ${score_range[1]}${sources[score_source ?? 'given']}`;
}

export const isNotFixed = (reason: VerifyReason) =>
  reason === 'still_fails' || reason === 'breaks_good_runs';

export const verifyTitle = (reason: VerifyReason) =>
  reason === 'fixed' ? 'Fixed' : isNotFixed(reason) ? 'Not fixed' : 'Cannot tell';

/** For a search that ended with no fix. */
export const FIX_TITLES: Record<Exclude<FixConclusion, 'fixed' | 'cancelled'>, string> = {
  breaks_good_runs: 'Every cure that was found breaks a good run',
  no_cure: 'Nothing that was tried cures it',
  not_reproduced: 'The failure did not come back',
  undecided: 'The search stopped before it could decide',
};

export const BY_HAND =
  'No edit to the source can be offered, so make this change where the request is built';

const runs = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const attemptLabel = ({ status, broken, problem }: Attempt) =>
  ({
    trying: 'Not finished',
    promising: 'Promising, but not confirmed',
    no_cure: problem ? 'No outcome' : 'No cure',
    breaks: `Cures it, but breaks ${runs(broken.length, 'good run')}`,
    cures: 'Cures it',
  })[status];

export function goodRunsSentence(counts: RunCounts | undefined, broken: FlippedRun[]): string {
  if (!counts || counts.given === 0) return 'No good run was tried.';
  const { given, touched, kept, unsteady, open } = counts;
  if (touched === 0)
    return `No good run was tried: the edit alters no request of the ${runs(given, 'run')} given.`;
  const atLeast = open > 0 ? 'at least ' : '';
  return [
    broken.length > 0 && `It breaks ${atLeast}${broken.length} of ${runs(touched, 'good run')}.`,
    broken.length === 0 && kept > 0 && `It breaks 0 of ${runs(kept, 'good run')}.`,
    unsteady > 0 &&
      `${runs(unsteady, 'good run')} could not be judged, being unsteady even without it.`,
    broken.length === 0 &&
      open > 0 &&
      `${runs(open, 'good run')} had no verdict when the re-runs stopped.`,
  ]
    .filter(Boolean)
    .join(' ');
}
