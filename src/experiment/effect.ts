import type { Outcome } from './ports';
import type { Tally } from '../reports/localize';
import { totalOf } from '../reports/wording';
import { createErrorBudget, evidenceFor, USUAL_ALTERNATIVES } from './evidence';

export type Effect = 'fixed' | 'still_fails' | 'only_changed' | 'not_reproduced';

/** The outcomes so far. Unedited runs are paired with the last of the edited ones, or were saved. */
interface Outcomes {
  edited: Outcome[];
  unedited: Outcome[] | Tally;
}

const PROOF = createErrorBudget().threshold();
/** The odds at which the failure is held to be still there, against a fix and a noisy model. */
const STILL_THERE = 100;
const LEAST_FAILURES = 3;
/** A fix may leave this share of the failures, as a model's noise does. */
const NOISE_SHARE = 0.25;
const MOST_RUNS_WITHOUT_FAILURE = 10;
const LEAST_OTHERS = 4;

export function tallyOf(outcomes: Outcome[] | Tally): Tally {
  if (!Array.isArray(outcomes)) return outcomes;
  const count = (outcome: Outcome) => outcomes.filter((one) => one === outcome).length;
  return { same: count('same'), fixed: count('fixed'), other: count('other') };
}

/** Undefined while more re-runs could still decide. */
export function effectOf(
  outcomes: Outcomes,
  deterministic: boolean,
  threshold = PROOF,
): Effect | undefined {
  const [edited, unedited] = [tallyOf(outcomes.edited), tallyOf(outcomes.unedited)];
  const runs = totalOf(edited);
  if (runs === 0) return undefined;
  if (deterministic) {
    if (edited.fixed === 0) return edited.same > 0 ? 'still_fails' : 'only_changed';
    return unedited.same > 0 ? 'fixed' : 'not_reproduced';
  }
  const failureRate = (unedited.same + 1) / (totalOf(unedited) + 2);
  const isMostlyGone = edited.same <= runs * NOISE_SHARE * failureRate && edited.fixed * 2 > runs;
  if (isMostlyGone && evidenceOfFix(outcomes) >= threshold) return 'fixed';
  if (edited.same >= LEAST_FAILURES && oddsOfFailure(edited, failureRate) >= STILL_THERE) {
    return 'still_fails';
  }
  if (edited.other >= LEAST_OTHERS && edited.other > 2 * (edited.fixed + edited.same))
    return 'only_changed';
  const neverFails = edited.same + unedited.same === 0 && runs >= MOST_RUNS_WITHOUT_FAILURE;
  return neverFails ? 'not_reproduced' : undefined;
}

/** Whether saved runs failed often enough for any number of right answers to prove a fix. */
export function canProveAgainst(saved: Tally, deterministic: boolean): boolean {
  if (deterministic) return saved.same > 0;
  const evidenceAfter = (fixed: number) =>
    evidenceAgainstSaved({ same: 0, other: 0, fixed }, saved);
  return [3, 5, 8, 12].some((fixed) => evidenceAfter(fixed) >= 1.5 * PROOF);
}

function evidenceOfFix({ edited, unedited }: Outcomes): number {
  if (!Array.isArray(unedited)) return evidenceAgainstSaved(tallyOf(edited), unedited);
  return evidenceFor(
    unedited.map((control, n) => ({
      changed: edited.at(n - unedited.length) === 'fixed',
      unchanged: control !== 'same',
    })),
  );
}

const logChance = (rate: number, right: number, wrong: number) =>
  (right && right * Math.log(rate)) + (wrong && wrong * Math.log(1 - rate));

/**
 * Compares an effect with the one rate that best explains both arms. No true common rate explains
 * them better, so the bound of a confirmation holds for arms of any two sizes.
 */
function evidenceAgainstSaved(edited: Tally, saved: Tally): number {
  const now = [edited.fixed, edited.same + edited.other] as const;
  const then = [saved.fixed + saved.other, saved.same] as const;
  const [right, wrong] = [now[0] + then[0], now[1] + then[1]];
  const ifNoEffect = logChance(right / (right + wrong), right, wrong);
  return USUAL_ALTERNATIVES.reduce((sum, { changed, unchanged, weight }) => {
    const ifEffective = logChance(changed, ...now) + logChance(unchanged, ...then);
    return sum + weight * Math.exp(ifEffective - ifNoEffect);
  }, 0);
}

function oddsOfFailure({ same, fixed, other }: Tally, failureRate: number): number {
  const chance = (rate: number) => logChance(rate, same, fixed + other);
  const noise = Math.min(0.15, failureRate * NOISE_SHARE);
  // An edit that only halves the failure has not fixed it either.
  const rates = [Math.max(failureRate, 0.3), 0.5, 0.9];
  return (
    rates.reduce((sum, rate) => sum + Math.exp(chance(rate) - chance(noise)), 0) / rates.length
  );
}
