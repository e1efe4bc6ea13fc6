// Marks the source lines that a triage has proven. Each stands on the run that it was proven on.
import path from 'node:path';
import type { TriageReport } from '../../reports/triage';
import type { JobSubject } from '../worker/job';
import type { FindingStore } from './finding-store';

/** `traceFile` is the file or folder that was triaged. */
export async function recordTriage(
  findings: FindingStore,
  { traceFile: triaged, workspace }: JobSubject,
  { groups, failed, run_id: run }: TriageReport,
): Promise<void> {
  const { watches } = findings;
  const proven = groups.filter(({ basis }) => basis === 'proof');
  // A triage that proved nothing does not replace the one before it.
  if (run === undefined || proven.length === 0) return;
  await findings.settled();
  for (const watch of watches.all()) {
    const kept = watch.findings.filter(({ group }) => group?.path !== triaged || group.run === run);
    if (kept.length < watch.findings.length) watches.update(watch, { findings: kept });
  }
  for (const group of proven) {
    const [first] = group.runs;
    if (!first) continue;
    const subject = { traceFile: path.resolve(first.file), traceId: first.trace, workspace };
    const share = { id: group.id, run, path: triaged, runs: group.runs.length, failed };
    const isMarked = watches
      .of(subject.traceFile, subject.traceId)
      ?.findings.some(
        ({ group: one }) => one?.id === share.id && one.run === run && one.runs === share.runs,
      );
    if (!isMarked)
      await findings.markGroup(await findings.watch(subject, first.span_id), group, share);
  }
}
