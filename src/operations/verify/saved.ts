import path from 'node:path';
import * as v from 'valibot';
import { CulpritError } from '../../errors';
import { localizeReportSchema, type RootCause, type Tally } from '../../reports/localize';
import { readReport } from '../../store/runs';
import type { LocalizeSettings } from '../localize/settings';
import { type OpenedTrace, runDirOf } from '../open';
import { localizeRunsOf } from '../runs';
import { type SourceSnapshot, sourceSnapshotSchema } from '../source/edits';
import type { VerifyOptions } from './options';
import { isSealed } from '../../store/seal';
import type { Identities } from '../../source/edits/moves';

/** What a localize run or a regression case holds about a failure. */
export interface SavedFailure extends Pick<
  LocalizeSettings,
  'at' | 'rerunner' | 'judge' | 'deterministic' | 'model' | 'tools'
> {
  /** Absolute. */
  workspace?: string;
  sources?: SourceSnapshot;
  identities?: Identities;
  unedited?: Tally;
  causes: RootCause[];
  conclusion?: string;
  /** What was shown to cure it is no wording of the source, but a parameter or how the call is built. */
  isCuredInCode?: boolean;
  origin: 'own_run' | 'foreign_run' | 'case';
}

/** What the report of a proof and that of a search for a repair both have. */
const findingsSchema = v.object({
  ...v.pick(localizeReportSchema, ['baseline', 'root_causes']).entries,
  conclusion: v.string(),
  repairs: v.optional(v.array(v.object({ location: v.optional(v.unknown()) })), []),
});

function isCuredInCode({ repairs: [best], root_causes }: v.InferOutput<typeof findingsSchema>) {
  if (best) return best.location === undefined;
  return (
    root_causes.length > 0 && root_causes.every(({ intervention }) => intervention !== 'remove')
  );
}

/** The latest proof, or else the latest run that showed the failure, or else the latest of all. */
function mostTelling(newestFirst: ReturnType<typeof localizeRunsOf>) {
  const reports = newestFirst.map(({ run }) => readReport(run, findingsSchema));
  return (
    newestFirst.find((_, at) => reports[at]?.root_causes.length) ??
    newestFirst.find(
      ({ run }, at) => run.header.status === 'done' && reports[at]?.baseline?.same,
    ) ??
    newestFirst[0]
  );
}

export function latestRun(opened: OpenedTrace, options: VerifyOptions): SavedFailure | undefined {
  const candidates = localizeRunsOf(opened, options, ['localize', 'fix']).filter(
    ({ run, settings }) =>
      options.run === undefined
        ? (options.at ?? settings.at) === settings.at
        : run.header.id === options.run,
  );
  const found = mostTelling(candidates);
  if (!found && options.run !== undefined) {
    throw new CulpritError(
      'usage',
      `This trace has no localize run "${options.run}". "culprit runs" lists them.`,
    );
  }
  if (!found) return undefined;
  const { run, settings } = found;
  const report = readReport(run, findingsSchema);
  const sources = v.safeParse(sourceSnapshotSchema, settings.sources);
  const isOwn = isSealed(run);
  return {
    ...settings,
    // Someone else's file does not get to choose which folder is read.
    workspace: isOwn ? path.resolve(runDirOf(options), settings.workspace) : undefined,
    sources: sources.success ? sources.output : undefined,
    unedited: report?.baseline,
    causes: report?.root_causes ?? [],
    conclusion: report?.conclusion,
    isCuredInCode: report && isCuredInCode(report),
    origin: isOwn ? 'own_run' : 'foreign_run',
  };
}
