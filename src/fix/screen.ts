// Cheap re-runs that decide what is worth confirming. Nothing that they show counts as evidence.
import { tallyOf } from '../experiment/effect';
import { isSettled } from '../experiment/experiment';
import type { Investigation } from '../experiment/investigation';
import { variationOf } from '../experiment/variation';
import type { RerunRecord } from '../reports/localize';
import { totalOf } from '../reports/wording';
import type { Change } from '../trace/change';
import type { Span } from '../trace/model';

const BASELINE_RUNS = { least: 3, most: 10 };
/** The chance that a useless change passes, which costs a confirmation. */
const LUCK = 0.1;
const MOST_PASSES_NEEDED = 5;

export const outcomesOf = (records: RerunRecord[]) =>
  tallyOf(records.flatMap(({ outcome }) => outcome ?? []));

export type CandidateScreen = ReturnType<typeof createScreen>;

export function createScreen(investigation: Investigation, at: Span, deterministic: boolean) {
  /** Every re-run without a change. Confirmations add their controls. */
  const unchanged: RerunRecord[] = [];
  /** Changes that were dropped only because their request failed. */
  const untried: Change[] = [];

  /** Later samples vary, as a cache would repeat the first. Confirmations use other numbers. */
  function sample(change: Change, purpose: 'baseline' | 'search', n: number) {
    const round = n > 0 ? 500 + n : undefined;
    return investigation.run({
      description: { at: at.id, purpose, removed: [], restored: [], variation: round },
      change,
      liveFrom: purpose === 'search' ? change : undefined,
      variation: round === undefined ? undefined : variationOf(at.call?.request, change, round),
      mayFail: change.parameters !== undefined,
    });
  }

  /** The more often the run comes out right by itself, the more right answers it takes. */
  function passesNeeded(): number {
    const tally = outcomesOf(unchanged);
    const rate = tally.fixed / totalOf(tally);
    if (deterministic || !(rate > 0)) return 1;
    return Math.min(MOST_PASSES_NEEDED, Math.ceil(Math.log(LUCK) / Math.log(Math.min(rate, 0.9))));
  }

  return {
    unchanged,
    untried,

    /** Whether the failure comes back. The recorded one was picked for failing, so it cannot say. */
    async reproduces(): Promise<boolean> {
      const { least, most } = deterministic ? { least: 1, most: 1 } : BASELINE_RUNS;
      const isShown = () => outcomesOf(unchanged).same > 0;
      for (let n = 0; n < least || (n < most && !isShown()); n += 1)
        unchanged.push(await sample({}, 'baseline', n));
      return isShown();
    },

    /** Whether a change looks like a cure. `misses` is how many wrong answers are forgiven. */
    async passes(change: Change, { misses = 0, from = 0, records = [] as RerunRecord[] } = {}) {
      for (let [right, wrong] = [0, 0]; right < passesNeeded() + wrong;) {
        const record = await sample(change, 'search', from + right + wrong);
        records.push(record);
        if (!isSettled(record) && !change.parameters) untried.push(change);
        if (record.outcome === 'fixed') right += 1;
        else if (!record.outcome || deterministic || ++wrong > misses) return false;
      }
      return true;
    },
  };
}
