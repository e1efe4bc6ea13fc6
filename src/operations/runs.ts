import * as v from 'valibot';
import { CulpritError } from '../errors';
import { type Diagnosis, diagnosisSchema } from '../reports/diagnosis';
import { readJournal } from '../store/journal';
import { type LocalizeReport, localizeReportSchema, type RerunRecord } from '../reports/localize';
import { findRun, listRuns, readReport, type Run, runsOfTrace } from '../store/runs';
import { type Verification, verificationSchema } from '../reports/verification';
import { type PlainSettings, plainSettingsOf } from './diagnose/settings';
import { type LocalizeSettings, localizeSettingsSchema } from './localize/settings';
import { identifyTrace, type OpenedTrace, runDirOf } from './open';
import path from 'node:path';
import { excerpt } from '../trace/words';
import { formatReport, reportText } from './format-report';
import { defineOperation } from './operation';
import { type FixReport, fixReportSchema } from '../reports/fix';
import { type TriageReport, triageReportSchema } from '../reports/triage';
import { spentLine } from '../reports/wording';

type Where = { runDir?: string };

export type RunSummary = ReturnType<typeof summaryOf>;

/** A run that never ended has no report, but its re-runs are there. */
type SavedRun = RunSummary &
  (
    | {
        command: 'localize';
        settings: LocalizeSettings;
        report?: LocalizeReport;
        records: RerunRecord[];
      }
    | { command: 'diagnose'; settings?: PlainSettings; report?: Diagnosis }
    | { command: 'verify'; report?: Verification }
    | { command: 'fix'; settings: LocalizeSettings; report?: FixReport }
    | { command: 'triage'; report?: TriageReport }
  );

export function summaryOf({ header, traceFile }: Run) {
  const { id, command, status, summary, reruns, tokens, cost, started_at, updated_at } = header;
  const trace = { trace_file: traceFile, trace_id: header.trace.id };
  return { id, command, status, summary, reruns, tokens, cost, started_at, updated_at, ...trace };
}

/** Every saved run, newest first. */
export function runs(options: Where = {}): { runs: RunSummary[]; warnings: string[] } {
  const listed = listRuns(runDirOf(options));
  return { runs: listed.runs.map(summaryOf), warnings: listed.warnings };
}

/** Runs belong to a trace's content, so they follow a renamed file and leave an edited one. */
export const runsOf = (opened: OpenedTrace, options: Where): Run[] =>
  runsOfTrace(runDirOf(options), identifyTrace(opened)).filter(
    ({ header }) => header.trace.id === opened.trace.id,
  );

/** The saved runs of this very trace, newest first. */
export const pastRuns = (opened: OpenedTrace, options: Where = {}) =>
  runsOf(opened, options).map(summaryOf);

/** A search for a repair is saved with a proof's settings too. */
export function localizeRunsOf(opened: OpenedTrace, options: Where, commands = ['localize']) {
  return runsOf(opened, options).flatMap((run) => {
    const parsed = v.safeParse(localizeSettingsSchema, run.header.settings);
    return commands.includes(run.header.command) && parsed.success
      ? [{ run, settings: parsed.output }]
      : [];
  });
}

export function savedRun(id: string, options: Where = {}): SavedRun {
  const run = findRun(runDirOf(options), id);
  if (!run)
    throw new CulpritError(
      'usage',
      `${runDirOf(options)} holds no run "${id}". "culprit runs" lists them.`,
    );
  const summary = summaryOf(run);
  const { command } = summary;
  if (command === 'diagnose') {
    const settings = plainSettingsOf(run.header.settings);
    return { ...summary, command, settings, report: readReport(run, diagnosisSchema) };
  }
  if (command === 'triage')
    return { ...summary, command, report: readReport(run, triageReportSchema) };
  if (command === 'verify')
    return { ...summary, command, report: readReport(run, verificationSchema) };
  const settings = v.safeParse(localizeSettingsSchema, run.header.settings);
  if (!settings.success) {
    throw new CulpritError(
      'input',
      `The settings of run ${id} are damaged: ${settings.issues[0].message}`,
    );
  }
  if (command === 'fix') {
    const report = readReport(run, fixReportSchema);
    return {
      ...summary,
      command,
      settings: { ...run.header.settings, ...settings.output },
      report,
    };
  }
  const records = readJournal(run.journalFile).filter((entry) => 'purpose' in entry);
  return {
    ...summary,
    command,
    settings: settings.output,
    records,
    report: readReport(run, localizeReportSchema),
  };
}

export const operation = defineOperation({
  input: v.strictObject({ id: v.optional(v.string()) }),
  run: ({ id }, host) => Promise.resolve(id === undefined ? runs(host) : savedRun(id, host)),
  text(shown, { advice }) {
    if (!('runs' in shown))
      return shown.report ? reportText(shown.report, advice) : describe(shown);
    const rows = shown.runs.length > 0 ? shown.runs.map(describe) : ['No runs are saved here yet.'];
    return [...rows, ...shown.warnings.map((warning) => `Note: ${warning}`)].join('\n');
  },
  markdown: (shown) =>
    'report' in shown ? shown.report && formatReport(shown.report, 'markdown') : undefined,
});

function describe(run: RunSummary): string {
  const { id, command: name, status, trace_file, summary } = run;
  const head = `${id}  ${name}  ${status}  ${spentLine(run)}  ${path.relative('.', trace_file)}`;
  return summary ? `${head}\n    ${excerpt(summary, 160)}` : head;
}
