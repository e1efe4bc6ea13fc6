// Does a Change flip one call of another run: a good one to wrong, or a failed one to right?
import type { RerunRecord } from '../reports/localize';
import type { Change } from '../trace/change';
import type { Span } from '../trace/model';
import { evidenceFor } from './evidence';
import { isSettled } from './experiment';
import { hashOf, type Investigation } from './investigation';
import type { RecordedRun } from './recorded-runs';
import { variationOf } from './variation';

export interface RunProbe {
  run: RecordedRun;
  at: Span;
  change: Change;
  wasGood: boolean;
}

/**
 * `unsteady`: the call does not repeat its recorded outcome even without the Change.
 * `open`: the re-runs were lost, or did not decide.
 */
export type Flip = 'flipped' | 'kept' | 'unsteady' | 'open';

const MOST_ROUNDS = 14;
const LEAST_OWN_FLIPS = 2;

export const isFlipped = ({ wasGood }: RunProbe, { outcome }: RerunRecord) =>
  wasGood ? outcome !== 'same' : outcome === 'fixed';

/** Round 0 is the request as the user would send it. Later ones have a harmless variation. */
export function rerunProbe(
  investigation: Investigation,
  probe: RunProbe,
  round = 0,
  isControl = false,
) {
  const { run, at, change, wasGood } = probe;
  const variation = round || undefined;
  return investigation.run({
    description: { at: at.id, purpose: 'other_run', removed: [], restored: [], variation },
    key: hashOf([run.fingerprint, run.trace, at.id, round, isControl, withPieceTexts(change)]),
    subject: run.subjectAt(at),
    change: isControl ? {} : change,
    liveFrom: change,
    variation: round ? variationOf(at.call?.request, change, round) : undefined,
    firstReplyOnly: wasGood,
  });
}

const withPieceTexts = (change: Change) => ({
  ...change,
  remove: change.remove?.map(({ text }) => text),
});

/**
 * Follows up a call that flipped once, until the evidence that the Change did it reaches
 * `threshold`. Most such calls are noise, so controls are paid for only while the flips lead.
 */
export async function confirmFlip(
  investigation: Investigation,
  probe: RunProbe,
  { threshold, deterministic }: { threshold: number; deterministic: boolean },
): Promise<Flip> {
  const control = async (round: number) => {
    const record = await rerunProbe(investigation, probe, round, true);
    if (record.outcome) return isFlipped(probe, record);
    return isSettled(record) ? 'unsteady' : 'open';
  };
  if (deterministic) {
    const flips = await control(0);
    return typeof flips === 'string' ? flips : flips ? 'unsteady' : 'flipped';
  }
  const [changed, unchanged]: [boolean[], boolean[]] = [[], []];
  const lead = (flips: boolean[]) => flips.reduce((sum, flip) => sum + (flip ? 1 : -1), 0);
  for (let round = 1; round <= MOST_ROUNDS; round += 1) {
    const record = await rerunProbe(investigation, probe, round);
    if (!record.outcome) return withoutOutcome(investigation, probe, record);
    changed.push(isFlipped(probe, record));
    if (lead(changed) <= -2) return 'kept';
    if (lead(changed) <= 0 && round < MOST_ROUNDS) continue;
    while (unchanged.length < round) {
      const flips = await control(unchanged.length + 1);
      if (typeof flips === 'string') return flips;
      unchanged.push(flips);
    }
    if (lead(unchanged) >= 2) return 'unsteady';
    const pairs = changed.map((one, n) => ({ changed: one, unchanged: unchanged[n] === true }));
    if (evidenceFor(pairs) >= threshold) return 'flipped';
  }
  // It flips about every other time, which is the call's own doing only if its controls flip too.
  return unchanged.filter(Boolean).length >= LEAST_OWN_FLIPS ? 'unsteady' : 'open';
}

/** The Change may be why a reply was cut off or could not be judged, unless a control is no better. */
export async function withoutOutcome(
  investigation: Investigation,
  probe: RunProbe,
  lost: RerunRecord,
): Promise<Flip> {
  if (!isSettled(lost)) return 'open';
  const control = await rerunProbe(investigation, probe, 0, true);
  const isNoBetter = control.outcome ? isFlipped(probe, control) : isSettled(control);
  return isNoBetter ? 'unsteady' : 'open';
}
