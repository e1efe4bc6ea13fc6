import { asSet, type UnitSet } from '../proof/hunt';
import type { Belief } from './belief';
import type { Pool } from './explanations';
import { information, meanNoise } from './noise';

/** One concrete explanation drawn from the belief. */
interface Draw {
  units: UnitSet;
  allMustGo: boolean;
}

const DRAWS = 1000;

/**
 * The set whose change is expected to tell the most: the likeliest units, up to about an even
 * chance of a cure, and short of what the task probably needs.
 */
export function nextExperiment(belief: Belief, random: () => number) {
  const { suspicion, needed } = belief;
  const draws = drawFrom(belief, random);
  const noise = meanNoise(belief.noises);
  const count = suspicion.length;
  let best = { units: [] as UnitSet, bits: 0 };
  // From ignoring the risk of losing the task to caring about little else.
  for (const boldness of [1000, 1 / count, 0.01 / count]) {
    const merit = suspicion.map(
      (chance, unit) => chance / (boldness - Math.log1p(-(needed[unit] ?? 0))),
    );
    const order = [...merit.keys()].sort((a, b) => (merit[b] ?? 0) - (merit[a] ?? 0));
    const curedAt = curesByPrefix(order, draws);
    let [cures, keepsTask, bits, length] = [0, 1, 0, 0];
    for (const [place, unit] of order.entries()) {
      cures += curedAt[place] ?? 0;
      keepsTask *= 1 - (needed[unit] ?? 0);
      const expected =
        keepsTask * information((cures / DRAWS) * (1 - belief.chanceOfNothing), noise);
      if (expected > bits) [bits, length] = [expected, place + 1];
    }
    if (bits > best.bits) best = { units: asSet(order.slice(0, length)), bits };
  }
  return best;
}

/** For each place in the order, how many draws are first cured by changing all up to it. */
function curesByPrefix(order: number[], draws: Draw[]): Uint16Array {
  const places = new Uint32Array(order.length);
  order.forEach((unit, place) => (places[unit] = place));
  const curedAt = new Uint16Array(order.length);
  const known = new Map<UnitSet, number>();
  for (const { units, allMustGo } of draws) {
    const place =
      known.get(units) ??
      units
        .map((unit) => places[unit] ?? 0)
        .reduce((a, b) => (allMustGo ? Math.max(a, b) : Math.min(a, b)));
    known.set(units, place);
    curedAt[place] = (curedAt[place] ?? 0) + 1;
  }
  return curedAt;
}

/** Evenly spaced draws from the explanations that name a cause. */
function drawFrom({ explanations, weights, chanceOfNothing }: Belief, random: () => number) {
  const draws: Draw[] = [];
  const pick = weightedPicker(weights, random);
  let reached = 0;
  for (const explanation of explanations) {
    if (explanation.type === 'nothing') continue;
    reached += (explanation.chance / (1 - chanceOfNothing)) * DRAWS;
    while (draws.length < Math.min(DRAWS, Math.round(reached))) {
      const units = explanation.type === 'group' ? explanation.units : pick(explanation.pools);
      draws.push({ units, allMustGo: explanation.type !== 'together' });
    }
  }
  return draws;
}

/** Picks a different unit from each pool, by weight. */
function weightedPicker(weights: Float64Array, random: () => number) {
  const pickOne = ({ members, moments }: Pool, taken: number[]) => {
    const free = (unit: number) => (taken.includes(unit) ? 0 : (weights[unit] ?? 0));
    const takenHere = taken.filter((unit) => members.includes(unit));
    let left = random() * takenHere.reduce((rest, unit) => rest - (weights[unit] ?? 0), moments[0]);
    return members.find((unit) => (left -= free(unit)) < 0) ?? members[0] ?? 0;
  };
  return (pools: Pool[]) =>
    pools.reduce<number[]>((taken, pool) => [...taken, pickOne(pool, taken)], []);
}
