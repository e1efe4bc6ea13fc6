// Which of the runs that were read count, on each side of a comparison.
import fs from 'node:fs';
import { CulpritError } from '../../errors';
import { hashOf } from '../../experiment/investigation';
import { groupBy } from '../../trace/lookup';
import { plural } from '../../trace/words';
import type { Digest } from '../../triage/digest';
import { withKnownScales } from '../../triage/scales';
import { identifyTrace } from '../open';
import type { TriageOptions } from './options';
import { type ReadOptions, reopen, type Survey, survey } from './survey';

/** A baseline often lies in the folder that is triaged, and is then no part of it. */
export async function countedRuns(
  found: Survey,
  how: ReadOptions & Pick<TriageOptions, 'baseline' | 'onEvent'>,
): Promise<Survey & { before?: Digest[] }> {
  if (!how.baseline?.length) return settled(found, how);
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
    ...(await settled({ ...found, runs, unreadable: [...unreadable.values()] }, how)),
    before: (await settled(baseline, how)).runs,
  };
}

const realPathOf = (file: string) => (fs.existsSync(file) ? fs.realpathSync(file) : file);

const byFile = (runs: Digest[]) => groupBy(runs, ({ file }) => file);

async function settled(found: Survey, how: ReadOptions): Promise<Survey> {
  const copies = await copiesIn(found.runs, how);
  const { runs, warnings } = withKnownScales(found.runs.filter((run) => !copies.has(run)));
  const [copy] = copies;
  if (copy) {
    const left = plural(copies.size, 'run');
    warnings.push(`Not counted: ${left} that an earlier file also has, as in ${copy.file}.`);
  }
  return { runs, unreadable: found.unreadable, warnings: [...found.warnings, ...warnings] };
}

/**
 * A steady agent may really say the same twice. So an equal run is a copy only if it also has the
 * same trial number or time, or if its file holds several runs and nothing new.
 */
async function copiesIn(runs: Digest[], how: ReadOptions): Promise<Set<Digest>> {
  const outline = ({ trace, taskKey, outcome, steps, tokens, span_id }: Digest) =>
    [trace, taskKey, outcome, steps, tokens, span_id].join();
  const alike = new Set([...groupBy(runs, outline).values()].filter((all) => all[1]).flat());
  const suspects = runs.filter((run) => alike.has(run));
  const seen = new Set<string>();
  const repeats: { run: Digest; isNamed: boolean }[] = [];
  for await (const { run, trace, opened } of reopen(suspects, how)) {
    const stamp = trace.spans[0]?.startMs ?? trace.task?.trial;
    const key = hashOf([outline(run), stamp, run.features, identifyTrace(opened).fingerprint]);
    if (seen.has(key)) repeats.push({ run, isNamed: stamp !== undefined });
    seen.add(key);
  }
  const all = byFile(runs);
  return new Set(
    [...groupBy(repeats, ({ run }) => run.file)].flatMap(([file, own]) => {
      const isWhole = own.length > 1 && own.length === all.get(file)?.length;
      return own.flatMap(({ run, isNamed }) => (isWhole || isNamed ? run : []));
    }),
  );
}
