// What verifying an edit and suggesting a fix share: the gates, the plan and the progress.
import path from 'node:path';
import * as v from 'valibot';
import * as vscode from 'vscode';
import { CulpritError } from '../../errors';
import type { VerifyPlan } from '../../library/verify';
import { excerpt, plural } from '../../trace/words';
import { confirmRunning, modelsFor } from '../methods/access';
import type { Services } from '../services';
import type { Models } from '../worker/jobs';
import { exampleWriter } from './example-writer';
import { answered, askWhatIsWrong } from './questions';
import type { Watch } from './watches';
import type { JobOptions } from './worker/client';
import type { Experiment } from './worker/jobs';
import { unsavedDocuments, unsavedTexts } from './workspace-files';

export interface Prepared {
  experiment: Experiment;
  plan: VerifyPlan;
  models: Models;
  /** What will run: the experiment's own, or else the proof's. */
  rerunner: NonNullable<Experiment['rerunner']>;
}

export type Overrides = Pick<Experiment, 'rerunner' | 'budget'>;

const MOST_SHOWN_EDITS = 3;
const CHANGE_JUDGE = 'Change What Is Wrong…';

const NOTHING_EDITED =
  'No prompt or tool description that the call used has been edited yet. Edit one, then verify.';
const ALREADY_EDITED = 'You have edited this prompt since the run. Verify that edit, or undo it.';

const gateFor = (services: Services, { traceFile, workspace }: Watch) => ({
  services,
  session: { uri: vscode.Uri.file(traceFile), workspace: vscode.Uri.file(workspace) },
});

/** What the proof, the watch and `overrides` together settle. It asks nothing. */
export async function experimentOn(services: Services, watch: Watch, overrides: Overrides = {}) {
  const { worker, statusOf } = services.findings;
  const { traceFile, traceId, workspace, baseline, runId: run } = watch;
  const status = await statusOf(watch);
  if (!status) {
    const name = path.basename(traceFile);
    throw new CulpritError('usage', `${name} no longer holds that run. Open it and start again.`);
  }
  const subject = { traceFile, traceId, workspace };
  const saved = run === undefined ? undefined : await worker.run('settings', { ...subject, run });
  const usable = saved?.rerunner.type === 'function' ? undefined : saved?.rerunner;
  const rerunner = overrides.rerunner ?? usable ?? { type: 'replay' };
  const experiment: Experiment = {
    ...{ ...subject, baseline, run, at: status.at, judge: watch.judge },
    // The proof's own is left to the library, which knows whether it needs consent.
    ...(usable ? overrides : { ...overrides, rerunner }),
  };
  const isEdited = status.edits.length + status.unfollowed.length > 0;
  return { experiment, rerunner, isEdited, judge: watch.judge ?? saved?.judge };
}

/** Asks for whatever is still missing, and makes the plan. Nothing is run or sent. */
export async function prepare(
  services: Services,
  watch: Watch,
  purpose: 'verify' | 'suggest',
  overrides?: Overrides,
): Promise<Prepared> {
  const gate = gateFor(services, watch);
  // This refuses an untrusted workspace before any question is asked.
  await modelsFor(gate, {});
  const { experiment, rerunner, isEdited, judge } = await experimentOn(services, watch, overrides);
  if (purpose === 'verify' && rerunner.type === 'replay' && !isEdited) {
    throw new CulpritError('usage', NOTHING_EDITED);
  }
  if (purpose === 'suggest' && isEdited) throw new CulpritError('usage', ALREADY_EDITED);
  // Seeing that an output changed is not enough to call it fixed.
  if (!judge || judge.type === 'changed' || judge.type === 'function') {
    await askWhatIsWrong(services, watch);
    return prepare(services, watch, purpose, overrides);
  }
  const isExample = services.example.folderOf(gate.session.uri) !== undefined;
  const analysis =
    judge.type === 'claim' || judge.type === 'rubric' || (purpose === 'suggest' && !isExample);
  const models = await modelsFor(gate, { replay: rerunner.type !== 'runner', analysis });
  if (isExample) models.analysis ??= exampleWriter;
  if (rerunner.type !== 'replay') await saveFirst(watch.workspace);
  const options = { models, buffers: unsavedTexts() };
  const plan = await services.findings.worker.run('plan', experiment, options);
  return { experiment: { ...experiment, allowed: plan.needsConsent }, plan, models, rerunner };
}

/** A command or a runner reads its files from disk. */
async function saveFirst(workspace: string): Promise<void> {
  const unsaved = unsavedDocuments().filter(({ uri }) =>
    uri.fsPath.startsWith(workspace + path.sep),
  );
  if (unsaved.length === 0) return;
  const detail = `Your agent reads them from disk: ${unsaved.map(({ uri }) => path.basename(uri.fsPath)).join(', ')}`;
  const question = `Save ${plural(unsaved.length, 'file')} first?`;
  answered(await vscode.window.showInformationMessage(question, { modal: true, detail }, 'Save'));
  const saved = await Promise.all(unsaved.map(async (document) => document.save()));
  if (saved.includes(false)) throw new CulpritError('usage', 'A file could not be saved.');
}

/** Shows the plan. False when the user has changed the judge, so that it must be made again. */
export async function approve(
  services: Services,
  watch: Watch,
  { plan, rerunner }: Prepared,
  { question, notes = [], trials = 1 }: { question: string; notes?: string[]; trials?: number },
): Promise<boolean> {
  const edits = plan.edits.slice(0, MOST_SHOWN_EDITS).map(({ file, line, before, after }) => {
    const wording = after ? `"${excerpt(after, 160)}"` : `deleted "${excerpt(before, 160)}"`;
    return `${file}:${line}: ${wording}`;
  });
  const hidden = plan.edits.length - edits.length;
  const detail = [
    [
      `Re-runs: ${plan.rerunner}`,
      `Judge: ${plan.judge}`,
      `At most ${plural(plan.budget, 're-run')}`,
      ...notes,
    ],
    [...edits, ...(hidden > 0 ? [`and ${hidden} more`] : [])],
    plan.needsConsent.map(
      (code) => `A file that someone else may have written asks to run: ${code}`,
    ),
  ]
    .flatMap((lines) => lines.join('\n') || [])
    .join('\n\n');
  const options = { modal: true, detail };
  const choice = await vscode.window.showInformationMessage(
    question,
    options,
    'Start',
    CHANGE_JUDGE,
  );
  if (answered(choice) === CHANGE_JUDGE) {
    await askWhatIsWrong(services, watch);
    return false;
  }
  const mostRuns = plan.budget + trials * (plan.mostRuns - plan.budget);
  await confirmRunning(gateFor(services, watch), rerunner, mostRuns);
  return true;
}

const rerunEvent = v.object({ type: v.literal('rerun'), reruns: v.number(), budget: v.number() });

export function withRerunProgress<Result>(
  title: string,
  { models }: Prepared,
  run: (options: JobOptions) => Promise<Result>,
): Thenable<Result> {
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    const stop = new AbortController();
    token.onCancellationRequested(() => stop.abort());
    const onProgress = (event: unknown) => {
      if (!v.is(rerunEvent, event)) return;
      progress.report({ message: `re-run ${event.reruns} of at most ${event.budget}` });
    };
    try {
      return await run({ models, buffers: unsavedTexts(), signal: stop.signal, onProgress });
    } catch (error) {
      throw stop.signal.aborted ? new vscode.CancellationError() : error;
    }
  });
}
