import { CulpritError } from '../../errors';
import type { Case } from '../briefing';
import type { DiagnosisSession } from '../session';
import type { Ablation } from './settings';
import { SMALLEST_CHANGE, type AblationTrials } from './trials';
import { figure } from '../../reports/verdicts';

export interface Baseline {
  /** The score that an ablated run is first compared with. */
  score: number;
  /** Runs cannot be trusted to come out the same. */
  varies: boolean;
  /** Why the unchanged run gave no score. */
  problem?: string;
}

/** Runs once unchanged, to see whether re-runs give the score that is being explained. */
export async function establishBaseline(
  diagnosed: Case,
  ablation: Ablation,
  trials: AblationTrials,
  { warnings }: DiagnosisSession,
): Promise<Baseline> {
  const isLive = ablation.deterministic === 'no';
  const agree = (a: number, b: number) => Math.abs(trials.rise(a, b)) < SMALLEST_CHANGE;
  const given = diagnosed.score ?? (await ablation.scoreRecorded());
  const unchanged = await trials.control();
  if (!('score' in unchanged)) {
    const { problem } = unchanged;
    if (isLive) throw new CulpritError('runner', `The unchanged run failed. ${problem}`);
    warnings.add(`The unchanged run failed, so it could not check the score. ${problem}`);
    return { score: given, varies: false, problem };
  }
  if (!isLive && agree(given, unchanged.score)) return { score: given, varies: false };

  const recorded = await ablation.scoreRecorded().catch((error: unknown) => {
    // A judge may need objects that only its own runner makes.
    if (!isLive && error instanceof CulpritError && error.kind === 'attempt') return given;
    throw error;
  });
  if (!agree(given, recorded)) {
    warnings.add(
      `The judge gives the recorded run ${figure(recorded)}, not ${figure(given)}, so re-runs ` +
        "do not reproduce that score. Ablation compares the judge's own scores.",
    );
  }
  if (agree(recorded, unchanged.score)) return { score: recorded, varies: isLive };
  warnings.add(
    `An unchanged run scored ${figure(unchanged.score)}, which does not reproduce the recorded ` +
      `${figure(recorded)}. Runs vary, or the code has changed since the trace was recorded.`,
  );
  return {
    score: isLive ? recorded : unchanged.score,
    varies: ablation.deterministic !== 'declared',
  };
}
