// A saved triage, as a front end shows it again and goes on from it.
import path from 'node:path';
import { CulpritError } from '../../errors';
import type { TriageReport } from '../../reports/triage';
import { createGroups } from '../../triage/groups';
import { reportOf } from '../../triage/report';
import { runDirOf } from '../open';
import { compareWith } from './baseline';
import { countedRuns } from './counted';
import type { TriageOptions } from './options';
import { contentsOf, experimentOf, savedTriages, triageReportOf } from './saved';
import { readerFor } from './setup';
import { type ReadOptions, type Survey, survey } from './survey';

/** The runs under some files and folders, as they were when they were read. */
export type OpenedPaths = Survey & { paths: readonly string[]; contents: string };

type How = ReadOptions & Pick<TriageOptions, 'onEvent'>;
type Where = { runDir?: string };

export async function openPaths(paths: readonly string[], how: How): Promise<OpenedPaths> {
  const found = await survey(paths, how);
  return { ...found, paths, contents: contentsOf(found) };
}

/** What the files themselves show. No model is asked, whichever the host has. */
export async function offlineReport(
  found: Survey,
  how: How & Pick<TriageOptions, 'baseline'> = {},
): Promise<TriageReport> {
  const { runs, before, ...known } = await countedRuns(found, how);
  const baseline = before && (await compareWith(before, runs, how)).report;
  return reportOf(runs, createGroups(runs), { ...known, baseline });
}

/** The saved triages of these very runs, newest first. */
export const triagesOf = ({ paths, contents }: OpenedPaths, where: Where) =>
  savedTriages(paths, where).flatMap(({ run, settings }) =>
    settings.contents === contents ? run : [],
  );

const hasGaps = (report?: TriageReport) =>
  report?.stopped === 'too_many_lost' || report?.stopped === 'model_failed';

export async function matching({ paths }: OpenedPaths, options: TriageOptions) {
  const experiment = experimentOf(readerFor(options).reader, options);
  const saved = savedTriages(paths, options).find((one) => one.settings.experiment === experiment);
  if (!saved) return undefined;
  const input = { budget: options.budget ?? (saved.settings.budget || undefined) };
  return { run: saved.run, input, hasGaps: hasGaps(triageReportOf(saved.run)) };
}

/** The offline groups stand in for a report that was never written. */
export async function reopen(id: string, opened: OpenedPaths, where: Where) {
  const saved = savedTriages(opened.paths, where).find(({ run }) => run.header.id === id);
  if (!saved) throw new CulpritError('usage', `Run ${id} is no triage of these runs.`);
  const report = triageReportOf(saved.run);
  const { input } = saved.settings;
  const baseline = input?.baseline?.map((one) => path.resolve(runDirOf(where), one));
  return {
    output: report ? inFilesOf(opened, report) : { ...(await offlineReport(opened)), run_id: id },
    input: input && { ...input, baseline },
    hasGaps: hasGaps(report),
  };
}

/** A report names its files as they were given: from another folder, or before they were moved. */
function inFilesOf({ runs, unreadable }: Survey, report: TriageReport): TriageReport {
  const { rows, groups } = report;
  const isSame =
    rows.length === runs.length && rows.every(({ trace }, at) => trace === runs[at]?.trace);
  if (!isSame) return report;
  const files = new Map(rows.map(({ file }, at) => [file, runs[at]?.file]));
  const placed = <Run extends { file: string }>(run: Run) => ({
    ...run,
    file: files.get(run.file) ?? run.file,
  });
  return {
    ...report,
    unreadable: report.baseline ? report.unreadable : unreadable,
    rows: rows.map(placed),
    groups: groups.map((group) => ({ ...group, runs: group.runs.map(placed) })),
  };
}
