// What comes before an edit is verified: the gates, the questions and the plan.
import path from 'node:path';
import * as vscode from 'vscode';
import { CulpritError } from '../../errors';
import type { SourceTrial } from '../../operations/source/trial';
import { plural } from '../../trace/words';
import { answered, ensureTrusted, modelsFor } from '../access';
import type { Services } from '../services';
import { askForAgent, askWhatIsWrong } from './questions';
import type { Watch } from './watches';
import { unsavedDocuments, unsavedTexts } from './workspace-files';

export type Prepared = Awaited<ReturnType<typeof prepare>>;
export type Overrides = Pick<SourceTrial, 'rerunner' | 'budget' | 'run'>;

const NOTHING_EDITED =
  'No prompt or tool description that the call used has been edited yet. Edit one, then verify.';

/** What the proof, the watch and `overrides` together settle. It asks nothing. */
export async function trialOf(services: Services, watch: Watch, overrides: Overrides = {}) {
  const { worker, statusOf } = services.findings;
  const { traceFile, baseline, runId: run, judge } = watch;
  const status = await statusOf(watch);
  if (!status) {
    const name = path.basename(traceFile);
    throw new CulpritError('usage', `${name} no longer holds that run. Open it and start again.`);
  }
  const trial = { baseline, run, at: status.at, judge, ...overrides };
  const isEdited = status.edits.length + status.unfollowed.length > 0;
  return { ...(await worker.run('resolve', watch, trial)), isEdited };
}

/** Asks for whatever is still missing, and makes the plan. Nothing is run or sent. */
export async function prepare(services: Services, watch: Watch, overrides?: Overrides) {
  ensureTrusted();
  let resolved = await trialOf(services, watch, overrides);
  if (!resolved.runsSource && !resolved.isEdited) {
    await selectBlamedText(watch);
    void vscode.window.showInformationMessage(NOTHING_EDITED);
    throw new vscode.CancellationError();
  }
  if (!resolved.canRerun) {
    const rerunner = await askForAgent('This call cannot be replayed, so your agent must run.');
    overrides = { ...overrides, rerunner };
  }
  if (!resolved.canJudge) await askWhatIsWrong(services, watch);
  if (!resolved.canRerun || !resolved.canJudge)
    resolved = await trialOf(services, watch, overrides);

  const { trial, needs, runsSource } = resolved;
  const models = await modelsFor({ services, subject: watch }, needs);
  if (runsSource) await saveFirst(watch.workspace);
  const options = { models, buffers: unsavedTexts() };
  const plan = await services.findings.worker.run('planTrial', watch, trial, options);
  return { trial: { ...trial, allowed: plan.needsConsent }, plan, models, needs, runsSource };
}

/** Does the work, and gives the digest of the program that its result speaks for. */
export async function onProgram<Result>(
  { findings }: Services,
  watch: Watch,
  { runsSource }: Prepared,
  work: () => Thenable<Result>,
) {
  const before = await findings.programOf(watch);
  let hasTyped = false;
  const typing = vscode.workspace.onDidChangeTextDocument(({ document }) => {
    hasTyped ||= document.isDirty && document.uri.scheme === 'file';
  });
  const result = await Promise.resolve(work()).finally(() => typing.dispose());
  // An agent may write files as it runs. What the user changes meanwhile was not tried.
  return { result, program: runsSource && !hasTyped ? await findings.programOf(watch) : before };
}

async function selectBlamedText({ findings: [finding] }: Watch): Promise<void> {
  if (!finding) return;
  const document = await vscode.workspace.openTextDocument(finding.file);
  const { start, end } = finding.anchor;
  const selection = new vscode.Range(document.positionAt(start), document.positionAt(end));
  await vscode.window.showTextDocument(document, { selection, preview: false });
}

/** A command or a runner reads its files from disk. */
export async function saveFirst(workspace: string, reader = 'Your agent'): Promise<void> {
  const unsaved = unsavedDocuments().filter(({ uri }) =>
    uri.fsPath.startsWith(workspace + path.sep),
  );
  if (unsaved.length === 0) return;
  const detail = `${reader} reads them from disk: ${unsaved.map(({ uri }) => path.basename(uri.fsPath)).join(', ')}`;
  const question = `Save ${plural(unsaved.length, 'file')} first?`;
  answered(await vscode.window.showInformationMessage(question, { modal: true, detail }, 'Save'));
  const saved = await Promise.all(unsaved.map(async (document) => document.save()));
  if (saved.includes(false)) throw new CulpritError('usage', 'A file could not be saved.');
}
