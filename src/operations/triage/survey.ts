// Reads files one at a time, and keeps only a digest of each run.
import path from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { CulpritError, messageOf } from '../../errors';
import type { TriageReport } from '../../reports/triage';
import { groupBy } from '../../trace/lookup';
import type { Trace } from '../../trace/model';
import { type Digest, digestOf } from '../../triage/digest';
import { readTraceFile } from '../open';
import { traceFilesUnder } from '../paths';
import { freeJudging } from './judging';
import type { TriageOptions } from './options';
import { plural } from '../../trace/words';

const MOST_WARNINGS = 5;

export type ReadOptions = Pick<TriageOptions, 'signal' | 'read'>;
export type Survey = Pick<TriageReport, 'unreadable' | 'warnings'> & { runs: Digest[] };

export async function survey(paths: readonly string[], options: TriageOptions): Promise<Survey> {
  const files = traceFilesUnder(paths);
  const found: Survey = { runs: [], unreadable: [], warnings: [] };
  const judging = freeJudging(options);
  /** One copy of each feature, however many runs have it. */
  const features = new Map<string, string>();
  const shared = (feature: string) =>
    features.get(feature) ?? (features.set(feature, feature), feature);
  let warned = 0;
  try {
    for (const [done, given] of files.entries()) {
      options.onEvent?.({ type: 'read', done, total: files.length });
      options.signal?.throwIfAborted();
      const file = given.replaceAll(path.sep, '/');
      const read = await (options.read ?? readTraceFile)(given).catch((error: unknown) => {
        const problem = messageOf(error);
        found.unreadable.push({
          file,
          problem: problem.includes(given) ? problem : `${file}: ${problem}`,
        });
      });
      if (read?.warnings[0] && ++warned <= MOST_WARNINGS)
        found.warnings.push(`${file}: ${read.warnings[0]}`);
      for (const [at, trace] of (read?.traces ?? []).entries()) {
        const digest = digestOf(file, trace, judging && (await judging.rule(trace)));
        found.runs.push({
          ...digest,
          name: runNameOf(trace, file, read?.traces.length === 1 && files.length > 1),
          features: digest.features.map(shared),
        });
        // A file of thousands of runs must not keep Cancel waiting.
        if (at % 500 === 499) await breathe(undefined, { signal: options.signal });
      }
    }
  } finally {
    await judging?.close();
  }
  options.onEvent?.({ type: 'read', done: files.length, total: files.length });
  if (warned > MOST_WARNINGS)
    found.warnings.push(`There are warnings for ${plural(warned - MOST_WARNINGS, 'more file')}.`);
  if (found.runs.length > 0) return found;
  const [first] = found.unreadable;
  throw new CulpritError(
    'input',
    first?.problem ?? `There is no trace file in ${paths.join(', ')}.`,
  );
}

/** Among many files of one run each, the file's name is what tells them apart. */
export const runNameOf = ({ task, name }: Trace, file: string, isAlone: boolean) =>
  isAlone && !task ? path.basename(file) : name;

/** Opens these runs again, reading each file once and keeping nothing else of it. */
export async function* reopen(runs: Digest[], { signal, read = readTraceFile }: ReadOptions) {
  for (const [file, wanted] of groupBy(runs, (run) => run.file)) {
    signal?.throwIfAborted();
    const traces = new Map((await read(file)).traces.map((trace) => [trace.id, trace]));
    for (const run of wanted) {
      const trace = traces.get(run.trace);
      if (!trace)
        throw new CulpritError('input', `${file} changed while it was being read. Try again.`);
      yield { run, trace, opened: { file: path.resolve(file), trace, warnings: [] } };
    }
  }
}
