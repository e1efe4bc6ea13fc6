import { sum } from '../numbers';

/** The chance that a whole sweep calls any span causal through noise alone. */
const FALSE_ALARMS = 0.05;
const LOOKS = 3;
const PAIRS_BETWEEN_LOOKS = 3;

export interface Schedule {
  /** After this many pairs of runs, the evidence is weighed. */
  looks: number[];
  /** The chance to beat at each look. */
  threshold: number;
}

/** Shares the false alarms among every look at every span, from the earliest that can pass. */
export function scheduleFor(spans: number): Schedule {
  const threshold = FALSE_ALARMS / (LOOKS * Math.max(spans, 1));
  let pairs = 1;
  // The ways to divide 2n runs into two arms of n.
  for (let divisions = 2; 1 / divisions > threshold; pairs += 1) {
    divisions *= (2 * (2 * pairs + 1)) / (pairs + 1);
  }
  const looks = Array.from({ length: LOOKS }, (_, look) => pairs + look * PAIRS_BETWEEN_LOOKS);
  return { looks, threshold };
}

/**
 * An exact one-sided permutation test: how often dealing these values out at random would give the
 * first arm a total as high as it has. Whole numbers keep the table of totals small.
 */
export function chanceOfSoHigh(arm: number[], others: number[]): number {
  const waysBySize = Array.from({ length: arm.length + 1 }, () => new Map<number, number>());
  waysBySize[0]?.set(0, 1);
  for (const value of [...arm, ...others]) {
    for (let size = arm.length; size > 0; size -= 1) {
      const ways = waysBySize[size];
      for (const [total, count] of waysBySize[size - 1] ?? []) {
        ways?.set(total + value, (ways.get(total + value) ?? 0) + count);
      }
    }
  }
  const totals = [...(waysBySize[arm.length] ?? [])];
  const asHigh = totals.filter(([total]) => total >= sum(arm));
  return sum(asHigh.map(([, count]) => count)) / sum(totals.map(([, count]) => count));
}
