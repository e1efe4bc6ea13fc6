// Which other failed runs a proven cure also cures.
import { FALSE_CONFIRMATION_BOUND } from '../experiment/evidence';
import { confirmFlip, isFlipped, rerunProbe } from '../experiment/flip';
import type { Investigation } from '../experiment/investigation';
import { type RecordedRun, touchedCalls } from '../experiment/recorded-runs';
import type { Change } from '../trace/change';

/** Enough to fill the lanes. With all at once, a budget could run out with none decided. */
const RUNS_AT_ONCE = 8;

/**
 * Yields whether each run is cured, unless re-runs could not tell. One that comes right with the
 * cure is confirmed by a test of its own, since a flaky run comes right by chance.
 */
export async function* testCure(
  investigation: Investigation,
  change: Change,
  runs: RecordedRun[],
  deterministic: boolean,
): AsyncGenerator<[run: RecordedRun, isCured: boolean]> {
  async function isCured(run: RecordedRun): Promise<boolean | undefined> {
    const [at] = touchedCalls(run, change, 1);
    if (!at) return false;
    const probe = { run, at, change, wasGood: false };
    const look = await rerunProbe(investigation, probe);
    if (!look.outcome) return undefined;
    if (!isFlipped(probe, look)) return false;
    const threshold = 1 / FALSE_CONFIRMATION_BOUND;
    const flip = await confirmFlip(investigation, probe, { threshold, deterministic });
    return flip === 'open' ? undefined : flip === 'flipped';
  }

  for (let start = 0; start < runs.length; start += RUNS_AT_ONCE) {
    const batch = runs.slice(start, start + RUNS_AT_ONCE);
    const verdicts = await Promise.all(batch.map(isCured));
    for (const [at, run] of batch.entries()) {
      const verdict = verdicts[at];
      if (verdict !== undefined) yield [run, verdict];
    }
  }
}
