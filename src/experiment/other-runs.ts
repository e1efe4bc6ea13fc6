// Trying a Change on other recorded runs: which good ones it breaks, and which failed ones it cures.
import type { RerunRecord } from '../reports/localize';
import type { FlippedRun, RunCounts } from '../reports/other-runs';
import type { Change } from '../trace/change';
import { replyText } from '../trace/conversation';
import { FALSE_CONFIRMATION_BOUND } from './evidence';
import {
  confirmFlip,
  type Flip,
  isFlipped,
  type RunProbe,
  rerunProbe,
  withoutOutcome,
} from './flip';
import { type Investigation, Stopped } from './investigation';
import { callsPerRun, type RecordedRun, touchedCalls } from './recorded-runs';

export interface OtherRuns {
  runs: RecordedRun[];
  /** Good runs are flipped by breaking, and failed ones by being cured. */
  wereGood: boolean;
  /** How many more there are, which cannot be tried. */
  leftOut?: number;
  /** Default: more for few runs than for many. */
  callsPerRun?: number;
}

export interface OtherRunsResult {
  flipped: FlippedRun[];
  counts: RunCounts;
}

/** One re-run finds most calls unmoved, and proving a flip takes about nine more. */
export const RERUNS_PER_CALL = { usual: 1.5, most: 10 };

/** A run takes the weightiest verdict of its calls. */
const WEIGHTIEST_LAST: Flip[] = ['kept', 'unsteady', 'open', 'flipped'];

const limitOf = (others: OtherRuns) => others.callsPerRun ?? callsPerRun(others.runs.length);

/** The most calls that any Change would be tried at. */
export const mostCallsOf = (others: OtherRuns) =>
  others.runs.reduce((sum, { calls }) => sum + Math.min(calls.length, limitOf(others)), 0);

/**
 * If the Change moves no run, the chance that any is named stays under 5%: the first needs the
 * evidence of all the calls together, and each one named lowers the bar (e-BH, arXiv 2009.02824).
 * It stops at `mostFlipped`, or when the budget ends, and counts the rest as open.
 */
export async function tryOnOtherRuns(
  investigation: Investigation,
  others: OtherRuns,
  change: Change,
  { deterministic = false, mostFlipped = Infinity } = {},
): Promise<OtherRunsResult> {
  const { runs, wereGood: wasGood } = others;
  const touched = runs
    .map((run) => ({ run, calls: touchedCalls(run, change, limitOf(others)) }))
    .filter(({ calls }) => calls.length > 0);
  const calls = touched.reduce((sum, one) => sum + one.calls.length, 0);
  const untilStopped = <Result>(work: Promise<Result>) =>
    work.catch((error: unknown) => {
      if (error instanceof Stopped || investigation.signal?.aborted) return undefined;
      throw error;
    });
  const firstLooks = await Promise.all(
    touched.map(({ run, calls: own }) =>
      Promise.all(
        own.map(async (at) => {
          const probe = { run, at, change, wasGood };
          return { probe, record: await untilStopped(rerunProbe(investigation, probe)) };
        }),
      ),
    ),
  );

  const flipped: FlippedRun[] = [];
  const counts = {
    given: runs.length + (others.leftOut ?? 0),
    touched: touched.length,
    calls,
    kept: 0,
    unsteady: 0,
    open: 0,
  };
  async function flipOf(probe: RunProbe, look: RerunRecord | undefined): Promise<Flip> {
    if (!look) return 'open';
    if (!look.outcome) return withoutOutcome(investigation, probe, look);
    if (!isFlipped(probe, look)) return 'kept';
    if (flipped.length >= mostFlipped) return 'open';
    const threshold = calls / (FALSE_CONFIRMATION_BOUND * (flipped.length + 1));
    return confirmFlip(investigation, probe, { threshold, deterministic });
  }
  for (const looks of firstLooks) {
    let verdict: Flip = 'kept';
    for (const { probe, record } of looks) {
      const flip = (await untilStopped(flipOf(probe, record))) ?? 'open';
      if (WEIGHTIEST_LAST.indexOf(flip) > WEIGHTIEST_LAST.indexOf(verdict)) verdict = flip;
      if (flip !== 'flipped' || !record) continue;
      const { run, at } = probe;
      const outputs = { old_output: replyText(at.call?.reply), new_output: record.output };
      flipped.push({ file: run.file, trace: run.trace, span_id: at.id, ...outputs });
      break;
    }
    if (verdict !== 'flipped') counts[verdict] += 1;
  }
  return { flipped, counts };
}
