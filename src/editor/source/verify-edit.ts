import path from 'node:path';
import * as vscode from 'vscode';
import { CulpritError } from '../../errors';
import type { Verification } from '../../findings/verification';
import type { Services } from '../services';
import { approve, experimentOn, type Overrides, prepare, withRerunProgress } from './experiment';
import { digestOfEdits } from './finding-store';
import { previewOf, showBeside } from './previews';
import { answered } from './questions';
import type { Watch } from './watches';
import { unlinked, verdictMessage, verdictTitle } from './wording';
import { unsavedTexts } from './workspace-files';

const SAVE_CASE = 'Save as Regression Case…';
const RUN_AGENT = 'Run My Agent…';
const RAISE_BUDGET = 'Double the Budget…';

export async function verifyEdit(services: Services, watch: Watch, overrides: Overrides = {}) {
  const prepared = await prepare(services, watch, 'verify', overrides);
  const { experiment, plan, rerunner } = prepared;
  const name = path.basename(watch.traceFile);
  // The library answers these without sending anything, so there is no plan to approve.
  const sendsNothing =
    rerunner.type === 'replay' && (plan.problems.length > 0 || plan.edits.length === 0);
  const question = `Verify your edit against ${name}?`;
  if (!sendsNothing && !(await approve(services, watch, prepared, { question }))) {
    return verifyEdit(services, watch, overrides);
  }
  const result = await withRerunProgress('Verifying your edit', prepared, (options) =>
    services.findings.worker.run('verify', experiment, options),
  );
  services.log.info(`Verified against ${name}: ${result.summary}`, ...result.warnings);
  if (result.reason === 'cancelled') return;
  keepVerdict(services, watch, result);
  if (result.new_output !== null) {
    // Markdown is the language that wraps its lines.
    const old = previewOf('recorded.md', result.old_output);
    const now = previewOf('edited.md', result.new_output);
    await showBeside(old, now, `${verdictTitle(result.reason)}: recorded ↔ with your edit`);
  }
  const choice = await tell(result, plan.problems);
  if (choice === SAVE_CASE) await saveCase(services, watch, overrides);
  if (choice === RAISE_BUDGET)
    await verifyEdit(services, watch, { ...overrides, budget: 2 * plan.budget });
  if (choice === RUN_AGENT) await verifyEdit(services, watch, { rerunner: await askForAgent() });
}

/** A verdict is shown only while the edits are the same, so one with none cannot be kept. */
export function keepVerdict({ findings }: Services, watch: Watch, result: Verification): void {
  if (result.edits.length === 0 || result.reruns === 0) return;
  const verdict = { edits: digestOfEdits(result.edits), reason: result.reason };
  findings.watches.update(watch, { verdict, dismissed: false });
}

function tell(result: Verification, problems: string[]) {
  const { fixed, reason } = result;
  const message = unlinked([verdictMessage(result), ...problems].join(' '));
  if (fixed) return vscode.window.showInformationMessage(message, SAVE_CASE);
  const needsAgent = reason === 'edit_not_found' || reason === 'beyond_replay';
  const offers = needsAgent ? [RUN_AGENT] : reason === 'undecided' ? [RAISE_BUDGET] : [];
  return vscode.window.showWarningMessage(message, ...offers);
}

async function askForAgent(): Promise<Overrides['rerunner']> {
  const command = await vscode.window.showInputBox({
    title: 'Run My Agent',
    prompt: 'The command that runs your agent on the same input.',
    validateInput: (text) => (text.trim() ? undefined : 'Give a command.'),
  });
  return { type: 'agent', command: answered(command) };
}

export async function saveCase(services: Services, watch: Watch, overrides: Overrides = {}) {
  if (!vscode.workspace.isTrusted) {
    throw new CulpritError('usage', 'Trust this workspace to save a regression case.');
  }
  const { experiment } = await experimentOn(services, watch, overrides);
  const stem = path.basename(watch.traceFile).replace(/(\.trace)?\.\w+$/, '');
  const defaultUri = vscode.Uri.file(path.join(watch.workspace, `${stem}.case.json`));
  const title = 'Save as Regression Case';
  const uri = answered(await vscode.window.showSaveDialog({ title, defaultUri }));
  const params = { ...experiment, file: uri.fsPath };
  const options = { buffers: unsavedTexts() };
  const { warnings } = await services.findings.worker.run('saveCase', params, options);
  await vscode.window.showTextDocument(uri, { preview: false });
  const command = `culprit verify ${path.relative(watch.workspace, uri.fsPath)}`;
  const message = [`Saved. In CI, "${command}" runs it.`, ...warnings].join(' ');
  void vscode.window.showInformationMessage(unlinked(message));
}
