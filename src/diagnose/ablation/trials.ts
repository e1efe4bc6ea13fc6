import { NOT_APPLIED, NOT_JUDGED } from '../../experiment/experiment';
import type { Change } from '../../trace/change';
import type { Span } from '../../trace/model';
import type { Case } from '../briefing';
import { toolCallsIn } from '../grade';
import { tidy } from '../numbers';
import type { DiagnosisSession } from '../session';
import { isObject, type Json } from '../../trace/json';
import type { Ablation } from './settings';
import { variationOf } from '../../experiment/variation';
import { idealOf } from '../../trace/steps/matching';

export type AblationTrial =
  { score: number } | { result: 'failed' | 'not_applied'; problem: string };

export type AblationTrials = ReturnType<typeof trialsOf>;

/** A smaller share of the score range is no change at all. */
export const SMALLEST_CHANGE = 0.05;

const NOT_REACHED = 'The re-run never reached this span, so its output could not be replaced.';

/** An empty value of the output's own type, so that the steps after it do not crash. */
function neutralFor(output: Json): Json {
  if (typeof output === 'string') return '';
  if (Array.isArray(output)) return [];
  return isObject(output) ? {} : null;
}

/** Every trial is a fresh run, or on resume the one that the journal kept for it. */
export function trialsOf(diagnosed: Case, ablation: Ablation, session: DiagnosisSession) {
  const [lowest, highest] = diagnosed.scoreRange;
  const made = new Map<string, number>();

  function changeFor({ id, output }: Span): Change {
    const ideal = ablation.placeholder === 'ideal' ? idealOf(diagnosed.trace.expected) : undefined;
    return { force: { [id]: ideal ?? neutralFor(output) } };
  }

  async function attempt(arm: 'ablated' | 'control', span?: Span): Promise<AblationTrial> {
    const series = JSON.stringify([arm, span?.id]);
    const round = made.get(series) ?? 0;
    made.set(series, round + 1);
    const liveFrom = span && changeFor(span);
    const ablated = arm === 'ablated' ? span : undefined;
    const change = ablated ? changeFor(ablated) : { force: {} };
    const purpose = ablated ? 'search' : 'control';
    const record = await session.run({
      key: `run ${series} ${round}`,
      description: { at: span?.id ?? '', purpose, removed: [], restored: [] },
      change,
      liveFrom,
      variation: round > 0 ? variationOf(undefined, change, round) : undefined,
      mayFail: true,
      gistOf: toolCallsIn,
      judge: async (rerun) => {
        for (const note of rerun.approximations ?? []) session.warnings.add(note);
        return rerun.applied
          ? { outcome: 'other', score: await ablation.scoreOf(rerun) }
          : undefined;
      },
    });
    const { outcome, score, problem = '' } = record;
    const { reruns } = session.spent;
    session.emit({ type: 'rerun', node_id: ablated?.id ?? null, score: score ?? null, reruns });
    if (outcome && score !== undefined) return { score };
    const isUnreached = problem === NOT_APPLIED || problem === NOT_JUDGED;
    return isUnreached
      ? { result: 'not_applied', problem: NOT_REACHED }
      : { result: 'failed', problem };
  }

  return {
    ablated: (span: Span) => attempt('ablated', span),
    /** Unchanged, but live from the same step as that span's ablation. */
    control: (span?: Span) => attempt('control', span),
    /** How far one score lies above another, as a share of the range. */
    rise: (from: number, to: number) => tidy((to - from) / (highest - lowest)),
  };
}
