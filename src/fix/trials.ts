// The way of every candidate: screening, confirmation on fresh runs, and then the other runs.
import { CulpritError } from '../errors';
import { compare } from '../experiment/comparison';
import { createErrorBudget } from '../experiment/evidence';
import { hashOf, type Investigation } from '../experiment/investigation';
import { tryOnOtherRuns } from '../experiment/other-runs';
import type { Attempt } from '../reports/fix';
import type { RerunRecord } from '../reports/localize';
import { type Candidate, sizeOf } from './candidates';
import { outcomesOf, type CandidateScreen } from './screen';
import type { Placement, RepairSearch } from './search';

export interface Tried {
  attempt: Attempt;
  placement: Placement;
  size: number;
}

/** Enough to reject a candidate and to show why, leaving the budget for the next. */
const MOST_BROKEN = 3;
/** Each confirmation has variations of its own, so that no cache answers it from an earlier one. */
const VARIATIONS_EACH = 100;

const NONE = { same: 0, fixed: 0, other: 0 };

export const isClean = ({ status, good_runs }: Attempt) => status === 'cures' && !good_runs?.open;

export type RepairTrials = ReturnType<typeof createTrials>;

export function createTrials(
  search: RepairSearch,
  investigation: Investigation,
  screen: CandidateScreen,
) {
  const { at, deterministic, goodRuns, failedRuns } = search;
  const errorBudget = createErrorBudget();
  const tried: Tried[] = [];
  const seen = new Set<string>();

  function update({ attempt }: Tried, changes: Partial<Attempt>): void {
    Object.assign(attempt, changes);
    search.onEvent?.({ type: 'candidate', candidate: { ...attempt } });
  }

  async function screened(candidate: Candidate): Promise<Tried> {
    const { kind, text, title, by, reason } = candidate;
    const attempt: Attempt = {
      ...{ id: tried.length + 1, kind, text, title, by, reason, status: 'trying', broken: [] },
      ...{ screened: NONE, evidence: { changed: NONE, unchanged: NONE } },
    };
    const one = { attempt, placement: search.place(candidate), size: sizeOf(candidate) };
    tried.push(one);
    update(one, {});
    const records: RerunRecord[] = [];
    let problem: string | undefined;
    const passes = await screen
      .passes(one.placement.change, { misses: 1, records })
      .catch((error: unknown) => {
        // An endpoint that refuses this model or parameter can still try the other candidates.
        const isRefused = error instanceof CulpritError && error.kind === 'model';
        if (!isRefused || !candidate.change.parameters) throw error;
        problem = error.message;
        return false;
      });
    update(one, {
      status: passes ? 'promising' : 'no_cure',
      screened: outcomesOf(records),
      output: records.at(-1)?.output,
      problem: problem ?? records.at(-1)?.problem,
    });
    return one;
  }

  async function confirm(one: Tried): Promise<void> {
    const { change, inOtherRuns } = one.placement;
    const [changed, controls]: [RerunRecord[], RerunRecord[]] = [[], []];
    const comparison = {
      ...{ at, change, control: { change: {} }, deterministic },
      threshold: errorBudget.threshold(),
      firstVariation: 1000 + VARIATIONS_EACH * one.attempt.id,
    };
    const effect = await compare(investigation, comparison, (record) => {
      (record.purpose === 'control' ? controls : changed).push(record);
      one.attempt.evidence = { changed: outcomesOf(changed), unchanged: outcomesOf(controls) };
    }).finally(() => screen.unchanged.push(...controls));
    const output = changed.find(
      ({ outcome }) => (outcome === 'fixed') === (effect === 'fixed'),
    )?.output;
    if (effect !== 'fixed') {
      errorBudget.spend();
      return update(one, { status: 'no_cure', output });
    }
    const limits = { deterministic, mostFlipped: MOST_BROKEN };
    const good = goodRuns && (await tryOnOtherRuns(investigation, goodRuns, inOtherRuns, limits));
    const broken = good?.flipped ?? [];
    const failed =
      failedRuns && broken.length === 0
        ? await tryOnOtherRuns(investigation, failedRuns, inOtherRuns, { deterministic })
        : undefined;
    update(one, {
      ...{
        status: broken.length > 0 ? 'breaks' : 'cures',
        output,
        broken,
        good_runs: good?.counts,
      },
      ...{ cured: failed?.flipped, failed_runs: failed?.counts },
    });
  }

  /** Another model is a last resort, so the search goes on after one. */
  const isDone = () => tried.some(({ attempt }) => isClean(attempt) && attempt.kind !== 'model');

  return {
    tried: tried as readonly Tried[],
    isDone,

    /** Smallest first, until one is a clean cure. What the user asked for is tried in any case. */
    async tryAll(candidates: Candidate[]): Promise<void> {
      for (const candidate of candidates.toSorted((a, b) => sizeOf(a) - sizeOf(b))) {
        const key = hashOf([candidate.kind, candidate.title, candidate.text]);
        if (seen.has(key) || (isDone() && candidate.by !== 'user')) continue;
        seen.add(key);
        const one = await screened(candidate);
        if (one.attempt.status === 'promising') await confirm(one);
      }
    },
  };
}
