import { type Belief, believe } from '../belief/belief';
import { nextBatch } from '../belief/next-batch';
import type { Trial } from '../belief/trials';
import { type Alternative, USUAL_ALTERNATIVES } from '../../experiment/evidence';
import { confirm } from '../proof/confirm';
import type { UnitSet } from '../proof/search-space';
import { majorityProbe } from '../proof/minimize';
import { seededRandom } from '../random';
import type { Finder, FinderContext, FinderResult } from './finder';
import { settle } from './settle';

const WORTH_CONFIRMING = 0.8;
/** Where a confirmation that fails costs one run, or one wait, as any other experiment does. */
const WORTH_A_QUICK_CONFIRMATION = 0.4;
const WORTH_ABANDONING = 0.1;
const MOST_TRIES_OF_A_CANDIDATE = 3;
/** Each further point costs three or four re-runs, to rule out a sentence that overrides rules. */
const SURE_OF_NOTHING = 0.97;
/** Below this, every experiment left would only lose the task. */
const FEWEST_USEFUL_BITS = 0.002;

/** Adaptive group testing: each re-run removes about half of the remaining suspicion. */
export const search: Finder = async (context) => {
  const { space, history } = context;
  const random = seededRandom(1);
  const shrunk = new Set<UnitSet>();
  const current = () => believe(space, history, shrunk);
  const { lanes = 1 } = space;
  const threshold =
    space.deterministic || lanes > 2 ? WORTH_A_QUICK_CONFIRMATION : WORTH_CONFIRMING;
  const tried: string[] = [];
  let patience = 12 + 3 * Math.log2(space.units.length);
  for (;;) {
    const belief = current();
    if (belief.chanceOfNothing >= SURE_OF_NOTHING) return { type: 'nothing' };
    const { units, chance, isGroup } = belief.best;
    const unexplained = patience <= 0 ? smallestSteadyCure(history.trials) : undefined;
    const tooMany = chance >= threshold && isGroup ? units : unexplained;
    if (tooMany && !shrunk.has(tooMany)) {
      // More causes than the belief models: fall back on delta debugging.
      shrunk.add(tooMany);
      patience = Infinity;
      const samples = smallestSteadyCure(history.trials) ? 1 : context.samples;
      const finding = await settle(
        tooMany,
        majorityProbe(space, samples, history.observe),
        context,
      );
      if (finding.type === 'confirmed') return finding;
    } else if (chance >= threshold) {
      const finding = await tryCandidate(units, current, context);
      tried.push(units.join());
      const tries = tried.filter((candidate) => candidate === units.join()).length;
      if (finding.type === 'confirmed' || tries === MOST_TRIES_OF_A_CANDIDATE) return finding;
    } else {
      const next = nextBatch(belief, lanes, random);
      if (next.bits < FEWEST_USEFUL_BITS) {
        return { type: belief.chanceOfNothing > 0.5 ? 'nothing' : 'undecided' };
      }
      // A repeated request may get a repeated reply, so a probe that was made before is varied.
      const variationFor = (changed: UnitSet, at: number) =>
        history.of(changed) && !space.deterministic
          ? { candidate: changed, variation: history.runs() + at }
          : undefined;
      const pairs = next.probes.map(variationFor);
      const readings = await Promise.all(
        next.probes.map((changed, at) => space.run(changed, 'search', pairs[at])),
      );
      next.probes.forEach((changed, at) =>
        history.observe(changed, readings[at], pairs[at] !== undefined),
      );
      patience -= next.probes.length;
    }
  }
};

async function tryCandidate(
  units: UnitSet,
  current: () => Belief,
  context: FinderContext,
): Promise<FinderResult> {
  const { space, history, errorBudget } = context;
  const onlyChanges = () =>
    history.trials.some(
      (trial) => trial.changed.join() === units.join() && changesWithoutFixing(trial),
    );
  const options = {
    errorBudget,
    alternatives: alternativesFrom(current()),
    history,
    shouldGiveUp: () => onlyChanges() || current().chanceOf(units) < WORTH_ABANDONING,
  };
  if (await confirm(space, units, options)) return { type: 'confirmed', units };
  if (!onlyChanges()) return { type: 'undecided' };
  const changes = await confirm(space, units, {
    errorBudget,
    history,
    acceptsOther: true,
  });
  return changes ? { type: 'confirmed', units, onlyChanges: true } : { type: 'undecided' };
}

/** The failure goes, but about as often for some other answer as for a right one. */
const changesWithoutFixing = ({ same, fixed, other }: Trial) =>
  other >= 6 && other >= 0.75 * fixed && same <= 0.15 * (fixed + other);

/** The smallest change that worked, provided that no run contradicts another. */
function smallestSteadyCure(trials: readonly Trial[]): UnitSet | undefined {
  const cures = trials.filter(({ fixed }) => fixed > 0).map(({ changed }) => changed);
  const failures = trials.filter(({ same }) => same > 0);
  const isContradicted = (cure: UnitSet) =>
    failures.some(({ isChanged }) => cure.every((unit) => isChanged[unit]));
  return cures.some(isContradicted) ? undefined : cures.sort((a, b) => a.length - b.length)[0];
}

/** The confirmation bets on the rates seen so far, so that an occasional failure can be proven. */
function alternativesFrom({ noises }: Belief): Alternative[] {
  return [
    ...noises.map(({ falsePass, falseFail, weight }) => ({
      changed: Math.min(0.98, 1 - falseFail),
      unchanged: Math.max(0.02, falsePass),
      weight: 0.7 * weight,
    })),
    ...USUAL_ALTERNATIVES.map((usual) => ({ ...usual, weight: 0.3 * usual.weight })),
  ];
}
