// One run's score of 1 looks perfect. The other runs may show that it is 1 of 5.
import { groupBy } from '../trace/lookup';
import { excerpt, plural } from '../trace/words';
import type { Digest } from './digest';

/** Leaves no run good by a score that goes beyond 1 in other runs of its agent. */
export function withKnownScales(runs: Digest[]) {
  const unread = new Map<Digest, string>();
  const warnings = new Set<string>();
  const scores = runs.flatMap((run) => run.scores.map((score) => ({ run, ...score })));
  for (const alike of groupBy(scores, ({ run, name }) => `${run.agent} ${name}`).values()) {
    const top = alike.reduce((most, { value }) => Math.max(most, value), 0);
    for (const { run, name, value } of top > 1 ? alike : []) {
      if (run.outcome !== 'unknown' && !run.passesByScore) continue;
      const score = excerpt(name);
      unread.set(run, `Its ${score} is ${value}, on a scale that reaches ${top}.`);
      warnings.add(`The score "${score}" reaches ${top}, and only a scale of 0 to 1 is read.`);
    }
  }
  const middling = runs.filter(
    (run) => run.outcome === 'unknown' && run.scores.length > 0 && !unread.has(run),
  );
  if (middling.length > 0)
    warnings.add(`${plural(middling.length, 'run')} scored between a failure and a pass.`);
  return {
    runs: runs.map((run): Digest => {
      const reason = unread.get(run);
      return reason ? { ...run, outcome: 'unknown', reason } : run;
    }),
    warnings: [...warnings],
  };
}
