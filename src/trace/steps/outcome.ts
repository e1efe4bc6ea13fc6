import type { Score, Trace } from '../model';
import { excerpt } from '../words';
import { actionsOf } from './actions';
import { departuresOf } from './departures';
import { tells, wordsDue } from './matching';
import { failureOf } from './results';
import { saidBy } from './step';

export interface RunOutcome {
  status: 'failed' | 'good' | 'unknown';
  /** What shows it. */
  by?: 'score' | 'expectation' | 'error';
  reason: string;
}

/** Low is good for these, or they measure no success at all. */
const NOT_SUCCESS =
  /toxic|halluc|harm|bias|risk|error|fail|violat|inject|refus|pii|cost|latency|token|count|distance|duration|perplex|retries/i;
/** Between these, a score does not say. */
const [FAILS_BELOW, PASSES_FROM] = [0.5, 0.8];

/** Platforms attach the score of a run to the trace, to its root or to its last model call. */
export function scoresOfRun({ scores, spans }: Trace): Score[] {
  if (scores.length > 0) return scores;
  const root = spans.findLast(({ parentId }) => parentId === null);
  const holders = [root, spans.findLast(({ kind }) => kind === 'llm')];
  return holders.find((span) => span?.scores?.length)?.scores ?? [];
}

/** Whether a run failed, by the file's own word: its scores, what it expected, or a last error. */
export function outcomeOf(trace: Trace): RunOutcome {
  const unknown = 'No score, expectation or error shows how it ended.';
  return (
    byScore(trace) ??
    byExpectation(trace) ??
    byError(trace) ?? { status: 'unknown', reason: unknown }
  );
}

export const successScoresOf = (trace: Trace) =>
  scoresOfRun(trace).filter(({ name }) => !NOT_SUCCESS.test(name));

/** Only a scale of 0 to 1 can be read without being told its ends. */
export function byScore(trace: Trace): RunOutcome | undefined {
  const scores = successScoresOf(trace);
  const [worst] = scores.toSorted((a, b) => a.value - b.value);
  if (!worst) return undefined;
  const reason = `Its ${excerpt(worst.name)} is ${worst.value}.`;
  if (worst.value < FAILS_BELOW) return { status: 'failed', by: 'score', reason };
  const passes = scores.every(({ value }) => value >= PASSES_FROM && value <= 1);
  return passes ? { status: 'good', by: 'score', reason } : undefined;
}

function byExpectation(trace: Trace): RunOutcome | undefined {
  const { expected, spans } = trace;
  if (!expected) return undefined;
  const [first] = departuresOf(trace, expected.actions ? actionsOf(trace) : []);
  if (first) return { status: 'failed', by: 'expectation', reason: first.sentence };
  const said = spans.map(saidBy).join('\n');
  const checks = [
    ...(expected.actions ? [true] : []),
    ...wordsDue(expected).map((words) => tells(said, words)),
    ...(expected.assertions ?? []).map(({ passed }) => passed),
  ];
  if (checks.length === 0 || !checks.every(Boolean) || byError(trace)) return undefined;
  return { status: 'good', by: 'expectation', reason: 'It did what was expected.' };
}

/** An error along the way is no failure: agents recover. One that the run ends on is. */
function byError({ spans }: Trace): RunOutcome | undefined {
  const ends = [
    spans.findLast(({ kind }) => kind === 'llm'),
    spans.findLast(({ parentId }) => parentId === null),
  ];
  for (const span of ends) {
    const failure = span && failureOf(span);
    if (!failure) continue;
    return { status: 'failed', by: 'error', reason: `${span.name} failed: ${failure.message}` };
  }
  return undefined;
}
