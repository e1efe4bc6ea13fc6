import { sum, type Unit } from '../proof/hunt';
import type { Trial } from './trials';

/** How much a run that still did the task lowers the odds that what it lacked is needed. */
const SURVIVED_WITHOUT = 0.05;
const MOST_CERTAIN = 0.9999;

/**
 * Each unit's chance of being innocent but needed: without it the model refuses or loses the
 * task, and the run says nothing about the cause.
 */
export function neededChances(units: readonly Unit[], trials: readonly Trial[]): Float64Array {
  const survived = new Uint16Array(units.length);
  for (const { changed, same, fixed } of trials) {
    for (const unit of changed) survived[unit] = (survived[unit] ?? 0) + same + fixed;
  }
  const chances = Float64Array.from(units, ({ needed }, unit) => {
    const odds = (needed / (1 - needed)) * SURVIVED_WITHOUT ** (survived[unit] ?? 0);
    return odds / (1 + odds);
  });
  const lost = trials.filter(({ other }) => other > 0);
  const unexplained = lost.filter(({ changed }) => changed.every((unit) => survived[unit]));
  const strays = sum(unexplained.map(({ other }) => other));
  const completed = sum(trials.map(({ same, fixed }) => same + fixed));
  const strayRate = (strays + 0.1) / (strays + completed + 4);

  for (const { changed, other } of lost.sort((a, b) => a.changed.length - b.changed.length)) {
    const noneNeeded = changed.reduce((product, unit) => product * (1 - (chances[unit] ?? 0)), 1);
    const chanceOfLoss = 1 - noneNeeded + noneNeeded * strayRate ** other;
    for (const unit of changed) {
      chances[unit] = Math.min(MOST_CERTAIN, (chances[unit] ?? 0) / chanceOfLoss);
    }
  }
  return chances;
}
