import path from 'node:path';
import * as v from 'valibot';
import { CulpritError } from '../../errors';
import type { RootCause, Tally } from '../../findings/localize-report';
import { localizeReportSchema } from '../../runs/localize-schema';
import { readReport } from '../../runs/store';
import type { LocalizeSettings } from '../localize/settings';
import { runDirOf } from '../open';
import type { OpenedTrace } from '../open';
import { localizeRunsOf } from '../runs';
import { sourceSnapshotSchema } from '../source/edits';
import type { SourceSnapshot } from '../source/edits';
import type { VerifyOptions } from './options';
import { isSealed } from './seal';

/** What a localize run or a regression case holds about a failure. */
export interface Saved extends Pick<
  LocalizeSettings,
  'at' | 'rerunner' | 'judge' | 'deterministic' | 'model'
> {
  /** Absolute. */
  workspace?: string;
  sources?: SourceSnapshot;
  unedited?: Tally;
  causes: RootCause[];
  origin: 'own_run' | 'foreign_run' | 'case';
}

export function latestRun(opened: OpenedTrace, options: VerifyOptions): Saved | undefined {
  const found = localizeRunsOf(opened, options).find(({ run, settings }) =>
    options.run === undefined
      ? (options.at ?? settings.at) === settings.at
      : run.header.id === options.run,
  );
  if (!found && options.run !== undefined) {
    throw new CulpritError(
      'usage',
      `This trace has no localize run "${options.run}". "culprit runs" lists them.`,
    );
  }
  if (!found) return undefined;
  const { run, settings } = found;
  const report = readReport(run, localizeReportSchema);
  const sources = v.safeParse(sourceSnapshotSchema, settings.sources);
  const isOwn = isSealed(run);
  return {
    ...settings,
    // Someone else's file does not get to choose which folder is read.
    workspace: isOwn ? path.resolve(runDirOf(options), settings.workspace) : undefined,
    sources: sources.success ? sources.output : undefined,
    unedited: report?.baseline,
    causes: report?.root_causes ?? [],
    origin: isOwn ? 'own_run' : 'foreign_run',
  };
}
