// Which of the runs that were read count, on each side of a comparison.
import fs from 'node:fs';
import { CulpritError } from '../../errors';
import { groupBy } from '../../trace/lookup';
import { plural } from '../../trace/words';
import type { Digest } from '../../triage/digest';
import { withKnownScales } from '../../triage/scales';
import type { TriageOptions } from './options';
import { type ReadOptions, type Survey, survey } from './survey';

/** A baseline often lies in the folder that is triaged, and is then no part of it. */
export async function countedRuns(
  found: Survey,
  how: ReadOptions & Pick<TriageOptions, 'baseline' | 'onEvent'>,
): Promise<Survey & { before?: Digest[] }> {
  if (!how.baseline?.length) return settled(found);
  const baseline = await survey(how.baseline, how);
  const old = new Set([...byFile(baseline.runs).keys()].map(realPathOf));
  const runs = [...byFile(found.runs)].flatMap(([file, own]) =>
    old.has(realPathOf(file)) ? [] : own,
  );
  if (runs.length === 0) {
    const problem = 'Every run is in the baseline itself. Name only the earlier evaluation there.';
    throw new CulpritError('usage', problem, { options: ['baseline'] });
  }
  const unreadable = new Map(
    [...found.unreadable, ...baseline.unreadable].map((one) => [one.file, one]),
  );
  return {
    ...settled({ ...found, runs, unreadable: [...unreadable.values()] }),
    before: settled(baseline).runs,
  };
}

const realPathOf = (file: string) => (fs.existsSync(file) ? fs.realpathSync(file) : file);

const byFile = (runs: Digest[]) => groupBy(runs, ({ file }) => file);

function settled(found: Survey): Survey {
  const copies = copiesIn(found.runs);
  const { runs, warnings } = withKnownScales(found.runs.filter((run) => !copies.has(run)));
  const [copy] = copies;
  if (copy) {
    const left = plural(copies.size, 'run');
    warnings.push(`Not counted: ${left} that an earlier file also has, as in ${copy.file}.`);
  }
  return { runs, unreadable: found.unreadable, warnings: [...found.warnings, ...warnings] };
}

/** Only a time tells a copy: a steady agent says the same in each evaluation, under the same trial number. */
function copiesIn(runs: Digest[]): Set<Digest> {
  const timed = runs.filter(({ startMs }) => startMs !== undefined);
  const alike = groupBy(timed, ({ trace, startMs, taskKey, reason, steps, tokens }) =>
    [trace, startMs, taskKey, reason, steps, tokens].join(),
  );
  return new Set([...alike.values()].flatMap((same) => same.slice(1)));
}
