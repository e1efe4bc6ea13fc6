import { CulpritError, messageOf } from '../errors';
import type { Subject } from '../experiment/experiment';
import { createInvestigation, type Investigation, Stopped } from '../experiment/investigation';
import type { Spent } from '../reports/finding';
import type { RerunRecord } from '../reports/localize';
import { type JournalEntry, journalWriter, readJournal } from '../store/journal';
import {
  createRun,
  reopenRun,
  type Run,
  type RunHeader,
  saveReport,
  updateRun,
} from '../store/runs';
import { sealRun } from '../store/seal';
import { identifyTrace, type OpenedTrace, runDirOf } from './open';
import type { CommonOptions } from './options';
import { learnSecrets } from './secrets';

export type RerunEvent = { type: 'rerun'; record: RerunRecord; budget: number } & Spent;

interface Brief extends Subject, Pick<RunHeader, 'command' | 'settings'> {
  /** Work on many traces names them in place of one. */
  opened: OpenedTrace | RunHeader['trace'];
  budget: number;
  /** The run to go on with. */
  earlier?: Run;
  /** Refuses the work before a run is saved, or gives warnings for its report. */
  check?: () => Promise<string[]>;
  onRerun?: (event: RerunEvent) => void;
  /** Also called for paid work that is no re-run. */
  onSpent?: (spent: Spent) => void;
}

/** The life of a saved run, from its start or resumption to its report. It closes the subject. */
export async function investigate<Report extends { summary: string }>(
  { command, opened, settings, earlier, check, onRerun, onSpent, ...brief }: Brief,
  options: CommonOptions,
  work: (investigation: Investigation) => Promise<Report>,
): Promise<Report & { run_id: string }> {
  const { signal, allowance } = options;
  learnSecrets(options);
  let run: Run | undefined;
  // The check may pay for a judge's verdicts before there is a run to keep them in.
  const held: JournalEntry[] = [];
  let keep = (entry: JournalEntry): void => void held.push(entry);
  const investigation = createInvestigation({
    ...brief,
    allowance,
    signal,
    journal: {
      past: earlier ? readJournal(earlier.journalFile) : [],
      append: (entry) => keep(entry),
    },
    onSpent(spent, record) {
      if (run) updateRun(run, spent);
      onSpent?.(spent);
      if (record) onRerun?.({ type: 'rerun', record, ...spent, budget: brief.budget });
    },
  });
  try {
    const warnings = await check?.().catch((error: unknown) => {
      // The work then ends at once for the same reason, with a report that says so.
      if (!signal?.aborted && !(error instanceof Stopped)) throw error;
    });
    run = earlier
      ? reopenRun(earlier)
      : createRun(runDirOf(options), {
          command,
          trace: 'trace' in opened ? identifyTrace(opened) : opened,
          settings,
        });
    if (earlier) updateRun(run, { settings: { ...run.header.settings, ...settings } });
    else sealRun(run);
    keep = journalWriter(run.journalFile);
    held.forEach(keep);
    for (const warning of warnings ?? []) investigation.warnings.add(warning);
    const found = await work(investigation).finally(() => investigation.idle());
    const { tokens, cost } = investigation.spent;
    const report = { ...found, ...('tokens' in found && { tokens }), cost, run_id: run.header.id };
    saveReport(run, report);
    updateRun(run, { status: signal?.aborted ? 'cancelled' : 'done', summary: report.summary });
    return report;
  } catch (error) {
    throw run ? markFailed(run, error) : error;
  } finally {
    await Promise.all([brief.rerunner?.close?.(), brief.judge?.close?.()]);
  }
}

function markFailed(run: Run, error: unknown): unknown {
  try {
    updateRun(run, { status: 'failed', summary: messageOf(error) });
  } catch {
    // The disk is the likely cause, and the first error already says so.
  }
  if (!(error instanceof CulpritError) || run.header.reruns === 0) return error;
  const saved = 'The re-runs so far are saved: resume the run to go on from them.';
  return new CulpritError(error.kind, `${error.message}\n${saved}`, {
    cause: error,
    options: error.options,
  });
}
