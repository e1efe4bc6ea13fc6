import type { RunSummary } from './views';

/** Trials of one task are named alike but for their last number. */
const stemOf = ({ name }: RunSummary) => name.replace(/\d+$/, '');

/** Runs of the same task come first, and then the best, since those make the contrast. */
export function byContrastWith(own?: RunSummary) {
  const likeness = (run: RunSummary) =>
    own ? Number(stemOf(run) === stemOf(own)) + Number(run.preview === own.preview) : 0;
  const scoreOf = (run: RunSummary) => run.score?.value ?? 0;
  return (a: RunSummary, b: RunSummary) => likeness(b) - likeness(a) || scoreOf(b) - scoreOf(a);
}
