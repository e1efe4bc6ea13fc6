import { CulpritError } from '../../errors';
import { type Diagnosis, diagnosisSchema } from '../../reports/diagnosis';
import { runsOfTrace, readReport, type Run } from '../../store/runs';
import { identifyTrace, runDirOf, type OpenedTrace } from '../open';

/** The saved diagnoses of this very content, newest first. */
export const diagnosisRuns = (opened: OpenedTrace, options: { runDir?: string }): Run[] =>
  runsOfTrace(runDirOf(options), identifyTrace(opened)).filter(
    ({ header }) => header.command === 'diagnose',
  );

/** The newest finished diagnosis. One by signals alone never hides one that was paid for. */
export function latestDiagnosis(opened: OpenedTrace, options: { runDir?: string } = {}) {
  const isFree = ({ header }: Run) => Number(header.settings.method === 'signals');
  const finished = diagnosisRuns(opened, options).filter(({ header }) => header.status === 'done');
  for (const run of finished.sort((a, b) => isFree(a) - isFree(b))) {
    try {
      const report = readReport(run, diagnosisSchema);
      if (report) return report;
    } catch (error) {
      // A damaged report is a reason to use an older one, not to stop.
      if (!(error instanceof CulpritError)) throw error;
    }
  }
  return undefined;
}

/** Confidence by span id, for the localizer. A lower score shows that a span is needed, not that it is faulty. */
export function priorOf({ culprits }: Diagnosis): Record<string, number> {
  const entries = culprits.flatMap(({ node_id, confidence, direction, opinions }) => {
    if (direction !== 'load_bearing') return [[node_id, confidence] as const];
    const guesses = opinions.filter(({ method }) => method !== 'ablation');
    const highest = Math.max(...guesses.map((guess) => guess.confidence));
    return guesses.length > 0 ? [[node_id, highest] as const] : [];
  });
  return Object.fromEntries(entries);
}
