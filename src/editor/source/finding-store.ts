// Ties traces to the source that wrote them: what was blamed, and what has been edited since.
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../errors';
import type { LocalizeReport } from '../../reports/localize';
import type { TriageGroup } from '../../reports/triage';
import type { VerifiedEdit } from '../../reports/verification';
import type { SourceMatch, SourceQuery } from '../../operations/source';
import { digestOf } from '../labels';
import { findingOf } from './blamed-line';
import { followRenames } from './renames';
import { createWatches, type Finding, type Watch } from './watches';
import { createWorker } from '../worker/client';
import type { JobSubject } from '../worker/job';
import { createChangeLog, unsavedTexts } from './workspace-files';

export type FindingStore = ReturnType<typeof createFindingStore>;

export const digestOfEdits = (edits: VerifiedEdit[]) =>
  digestOf(edits.map(({ file, before, after }) => [file, before, after]));

export function createFindingStore(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
  workerScript: string,
) {
  const worker = createWorker(workerScript);
  const storage = (context.storageUri ?? context.globalStorageUri).fsPath;
  const watches = createWatches(context);
  const withChanges = createChangeLog(context);
  let queue: Promise<unknown> = Promise.resolve();
  context.subscriptions.push(worker);

  /** One at a time, since each builds on the watch that the last one left. */
  function inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = queue.then(task);
    queue = result.catch((error) => log.warn(`The source is not watched: ${messageOf(error)}`));
    return result;
  }

  context.subscriptions.push(followRenames(watches, worker, inTurn));

  async function remember(subject: JobSubject, { run, at }: { run?: string; at?: string }) {
    const { traceFile, workspace } = subject;
    const known = watches.of(traceFile, subject.traceId);
    const baseline = known?.baseline ?? path.join(storage, 'baselines', `${randomUUID()}.json`);
    const mayRunGit = vscode.workspace.isTrusted;
    const { files, ...named } = await worker.run(
      'takeBaseline',
      { ...subject, traceId: known?.traceId ?? subject.traceId },
      { baseline, run, at, mayRunGit },
    );
    const absolute = files.map((file) => path.join(workspace, file));
    const findings = known?.findings.filter(({ group }) => group) ?? [];
    return { traceFile, ...named, workspace, baseline, runId: run, files: absolute, findings };
  }

  const programOf = (watch: Watch) => worker.run('program', watch, {}, { buffers: unsavedTexts() });

  /** What has been edited, and the verdict on just this source. It drops a watch that is stale. */
  async function statusOf(watch: Watch) {
    const { baseline, verdict } = watch;
    const edited = await worker.run('edited', watch, baseline, { buffers: unsavedTexts() });
    if (!edited) {
      watches.remove(watch);
      return undefined;
    }
    const isJudged =
      edited.unfollowed.length === 0 &&
      verdict?.edits === digestOfEdits(edited.edits) &&
      verdict.program === (await programOf(watch));
    return { ...edited, verdict: isJudged ? verdict.reason : undefined };
  }

  /** Starts to watch a run that no proof has blamed, with the call `at` as the likeliest wrong. */
  const watch = (subject: JobSubject, at?: string) =>
    inTurn(async (): Promise<Watch> => {
      const known = watches.of(subject.traceFile, subject.traceId);
      const current = known && (await statusOf(known)) ? known : undefined;
      if (current && (current.runId !== undefined || at === undefined)) return current;
      const added = Object.assign(current ?? {}, await remember(subject, { at }));
      watches.put(added);
      return added;
    });

  /** Takes the place of what an earlier proof of the same run found. */
  const watchProof = (subject: JobSubject, run: string, causes?: number) =>
    inTurn(async (): Promise<Watch> => {
      const known = watches.of(subject.traceFile, subject.traceId);
      // A resumed proof keeps its id, and may have found more.
      if (known?.runId === run && known.causes === (causes ?? known.causes)) return known;
      const remembered = await remember(subject, { run });
      const blames = await withChanges(subject.workspace, (changedFiles) =>
        worker.run('blame', subject, run, { changedFiles, buffers: unsavedTexts() }),
      );
      const findings = await Promise.all(blames.map((blame) => findingOf(blame, subject)));
      const added = {
        ...remembered,
        causes,
        findings: [...findings.flat(), ...remembered.findings],
      };
      watches.put(added);
      return added;
    });

  const markGroup = (watched: Watch, proven: TriageGroup, group: Finding['group']) =>
    inTurn(async () => {
      const blames = await withChanges(watched.workspace, (changedFiles) =>
        worker.run('blameGroup', watched, proven, { changedFiles, buffers: unsavedTexts() }),
      );
      const found = await Promise.all(blames.map((blame) => findingOf(blame, watched)));
      const others = watched.findings.filter((one) => one.group?.id !== proven.id);
      const findings = [...others, ...found.flat().map((one) => ({ ...one, group }))];
      watches.update(watched, { findings, dismissed: false });
    });

  /** The user has said which of several places is the real one, so the watch moves there. */
  async function prefer(watched: Watch, chosen: SourceMatch, places: SourceMatch[]) {
    const { workspace, baseline } = watched;
    const inWorkspace = (file: string) => path.join(workspace, file);
    const passedOver = places.map(({ file }) => file).filter((file) => file !== chosen.file);
    const files = await worker.run('preferFile', watched, {
      baseline,
      chosen: chosen.file,
      passedOver,
    });
    const findings = watched.findings.map(async (finding) => {
      if (!passedOver.some((file) => inWorkspace(file) === finding.file)) return finding;
      const [moved] = await findingOf({ ...finding, text: '', location: chosen }, watched);
      return moved?.anchor.text === finding.anchor.text ? moved : finding;
    });
    watches.update(watched, {
      files: files.map(inWorkspace),
      findings: await Promise.all(findings),
    });
  }

  return {
    worker,
    prefer: (...choice: Parameters<typeof prefer>) => inTurn(() => prefer(...choice)),
    watches,
    watch,
    watchProof,
    markGroup,
    statusOf,
    programOf,
    /** Resolves once every trace that was handed over is watched. */
    settled: () => queue,
    /** Returns at once, so that the finding is shown while its lines are looked up. */
    record({ traceFile, workspace }: JobSubject, report: LocalizeReport) {
      const { run_id: run, trace_id: traceId, root_causes, conclusion } = report;
      // A proof that stopped before it found anything does not replace the one before it.
      const isEmpty = conclusion === 'cancelled' && root_causes.length === 0;
      if (run === undefined || (isEmpty && watches.of(traceFile, traceId)?.findings.length)) return;
      watchProof({ traceFile, traceId, workspace }, run, root_causes.length).catch(() => undefined);
    },
    locate: (subject: JobSubject, query: SourceQuery) =>
      withChanges(subject.workspace, (changedFiles) =>
        worker.run('locate', subject, query, { changedFiles, buffers: unsavedTexts() }),
      ),
  };
}
