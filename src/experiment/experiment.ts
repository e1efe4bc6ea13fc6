import { CulpritError } from '../errors';
import type { RerunRecord } from '../reports/localize';
import { type Change, isUnchanged } from '../trace/change';
import type { Trace } from '../trace/model';
import type { Judge, Judgement, Rerun, Rerunner, RerunOptions } from './ports';

/** What re-runs a recorded run, and what judges its output. */
export interface Subject {
  rerunner?: Rerunner;
  judge?: Judge;
}

/** One re-run to make. */
export interface Experiment extends Pick<
  RerunOptions,
  'liveFrom' | 'variation' | 'firstReplyOnly'
> {
  description: Pick<RerunRecord, 'at' | 'purpose' | 'removed' | 'restored' | 'variation'>;
  change: Change;
  /** Its key in the journal. Default: a hash of the description and the Change. */
  key?: string;
  /** Set to re-run another recorded run than the investigation's own. */
  subject?: Subject;
  /** Set when the run counts even if the Change finds nothing to change. */
  mayMatchNothing?: boolean;
  /** Set when the Change itself may crash the run, so that a failure is not tried again. */
  mayFail?: boolean;
  /** What `judge` needs of a re-run's trace. The journal keeps this with the reply, and no trace. */
  gistOf?: (trace: Trace) => string[] | Promise<string[]>;
  /** Takes the place of the subject's judge, which it is given. */
  judge?: (
    rerun: Rerun,
    byOutput: () => Promise<Judgement | undefined>,
  ) => Promise<Judgement | undefined>;
}

export const NOT_APPLIED = 'The change matched nothing in this run.';
const CUT_OFF = 'The reply was cut off at the token limit. Raise that limit.';
export const NOT_JUDGED = 'The output could not be judged.';

/** A failed request may work another time, but what was never applied or judged will not be. */
export const isSettled = ({ outcome, problem = '' }: RerunRecord) =>
  outcome !== null || [NOT_APPLIED, NOT_JUDGED, CUT_OFF].includes(problem);

export async function judgeRerun(rerun: Rerun, judge: Judge | undefined, signal?: AbortSignal) {
  const judgement = await judge?.judge(rerun.output, signal, rerun);
  // A reply that waits for a tool is not yet a different answer.
  return rerun.isUnfinished && judgement?.outcome === 'other' ? undefined : judgement;
}

/** A failure of one attempt becomes its record's `problem`. Any other stops the work. */
export function problemOf(error: unknown, signal?: AbortSignal): string {
  if (!signal?.aborted && error instanceof CulpritError && error.kind === 'attempt')
    return error.message;
  throw error;
}

/** What a re-run shows, as the fields of its record. */
export async function assess(
  experiment: Experiment,
  rerun: Rerun,
  judge: Judge | undefined,
  signal?: AbortSignal,
): Promise<Partial<RerunRecord>> {
  const mustApply = !isUnchanged(experiment.change) && !experiment.mayMatchNothing;
  if (mustApply && !rerun.applied) return { problem: NOT_APPLIED };
  const byOutput = () => judgeRerun(rerun, judge, signal);
  const judgement = await (experiment.judge ? experiment.judge(rerun, byOutput) : byOutput());
  if (rerun.isCutOff && judgement?.outcome !== 'same') return { problem: CUT_OFF };
  if (!judgement) return { problem: NOT_JUDGED };
  return { outcome: judgement.outcome, score: judgement.score, new_choice: judgement.newChoice };
}
