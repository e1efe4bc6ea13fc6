import { sum, type UnitSet } from '../proof/hunt';
import type { Counts } from './noise';
import type { Cohort, Trial } from './trials';

/** A cohort with its members' prior weights, which add up to 1 over all cohorts. */
export interface Pool extends Cohort {
  /** The sums of those weights, of their squares and of their cubes. */
  moments: [number, number, number];
}

export type Shape =
  /** Nothing that can be changed causes it. */
  | { type: 'nothing' }
  /** One unit from each pool. Each suffices to cause it, so all of them must go. */
  | { type: 'each'; pools: Pool[] }
  /** One unit from each pool. They cause it only together, so either may go. */
  | { type: 'together'; pools: Pool[] }
  /** Many parts of one larger piece, found by shrinking that piece. */
  | { type: 'group'; units: UnitSet };

export type Explanation = Shape & { prior: number; cured: Counts };

const PRIOR = { nothing: 0.1, one: 0.56, together: 0.1, two: 0.14, three: 0.04, group: 0.06 };
/** Pairs and triples are drawn from this many of the likeliest pools, which bounds the work. */
const POOLS_IN_PAIRS = 64;
const POOLS_IN_TRIPLES = 20;

export interface Setting {
  trials: readonly Trial[];
  pools: Pool[];
  groups: readonly { units: UnitSet; share: number }[];
}

export function explanationsFor({ trials, pools, groups }: Setting): Explanation[] {
  const curedWhen = (isCured: (trial: Trial, index: number) => boolean): Counts => {
    const cured = { fixed: 0, same: 0 };
    trials.forEach((trial, index) => {
      if (!isCured(trial, index)) return;
      cured.fixed += trial.fixed;
      cured.same += trial.same;
    });
    return cured;
  };
  const moment = (power: 0 | 1 | 2) => sum(pools.map(({ moments }) => moments[power]));
  const everything: Pool['moments'] = [moment(0), moment(1), moment(2)];

  const tuples = (type: 'each' | 'together', size: number, prior: number, from: Pool[]) => {
    const allDraws = distinctDraws(everything, size);
    return [...multisets(from, size)].flatMap((chosen): Explanation[] => {
      const share = allDraws > 1e-9 ? drawsOf(chosen) / allDraws : 0;
      if (share <= 1e-15) return [];
      const cured = curedWhen((_, index) =>
        type === 'each'
          ? chosen.every((pool) => pool.changedIn[index])
          : chosen.some((pool) => pool.changedIn[index]),
      );
      return [{ type, pools: chosen, prior: prior * share, cured }];
    });
  };
  /** Pools by weight, discounted for each run that speaks against their having a part. */
  const likeliest = (against: (changed: boolean, trial: Trial) => number) =>
    pools
      .map((pool) => {
        const doubts = sum(trials.map((trial, i) => against(pool.changedIn[i] === true, trial)));
        return { pool, rank: Math.log(pool.moments[0]) - 1.5 * doubts };
      })
      .sort((a, b) => b.rank - a.rank)
      .map(({ pool }) => pool);
  const sufficing = likeliest((changed, trial) => (changed ? 0 : trial.fixed));
  const joining = likeliest((changed, trial) => (changed ? trial.same : 0));

  return [
    { type: 'nothing', prior: PRIOR.nothing, cured: { fixed: 0, same: 0 } },
    ...tuples('each', 1, PRIOR.one, pools),
    ...tuples('together', 2, PRIOR.together, joining.slice(0, POOLS_IN_PAIRS)),
    ...tuples('each', 2, PRIOR.two, sufficing.slice(0, POOLS_IN_PAIRS)),
    ...tuples('each', 3, PRIOR.three, sufficing.slice(0, POOLS_IN_TRIPLES)),
    ...groups.map(({ units, share }): Explanation => {
      const cured = curedWhen(({ isChanged }) => units.every((unit) => isChanged[unit]));
      return { type: 'group', units, prior: PRIOR.group * share, cured };
    }),
  ];
}

/** Every choice of `size` items with repetition, equal items next to each other. */
function* multisets<Item>(items: Item[], size: number, from = 0): Generator<Item[]> {
  if (size === 0) return yield [];
  for (const [offset, item] of items.slice(from).entries()) {
    for (const rest of multisets(items, size - 1, from + offset)) yield [item, ...rest];
  }
}

/** The weight of all ordered draws of `size` different units. */
function distinctDraws([first, second, third]: Pool['moments'], size: number): number {
  if (size === 1) return first;
  const draws = size === 2 ? first ** 2 - second : first ** 3 - 3 * first * second + 2 * third;
  return Math.max(0, draws);
}

const FACTORIAL = [1, 1, 2, 6];

function drawsOf(chosen: Pool[]): number {
  let draws = FACTORIAL[chosen.length] ?? 1;
  for (const pool of new Set(chosen)) {
    const size = chosen.filter((other) => other === pool).length;
    if (size > pool.members.length) return 0;
    draws *= distinctDraws(pool.moments, size) / (FACTORIAL[size] ?? 1);
  }
  return draws;
}
