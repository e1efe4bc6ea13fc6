import path from 'node:path';
import * as vscode from 'vscode';
import type { Verification, VerifyReason } from '../../reports/verification';
import { answered, ensureTrusted } from '../access';
import type { Services } from '../services';
import { approve, CHANGE_JUDGE, withRerunProgress } from './approval';
import { onProgram, type Overrides, prepare, saveFirst, trialOf } from './experiment';
import { digestOfEdits } from './finding-store';
import { previewOf, showBeside } from '../previews';
import { askForAgent, askWhatIsWrong } from './questions';
import type { Watch } from './watches';
import { verifyTitle } from '../../reports/verdicts';
import { needsAgent, verdictMessage } from '../../reports/verification-outline';
import { unlinked } from '../labels';
import { unsavedTexts } from './workspace-files';
import { caseCommand } from '../../arguments/case-command';
import { savedChoice } from '../models/settings';
import { nameOfRun } from './lens-rows';

const SAVE_CASE = 'Save as Regression Case…';
const RUN_AGENT = 'Run My Agent…';
const RAISE_BUDGET = 'Double the Budget…';

const NEXT_STEPS: Partial<Record<VerifyReason, string[]>> = {
  undecided: [RAISE_BUDGET],
  only_changed: [CHANGE_JUDGE],
};

export async function verifyEdit(
  services: Services,
  watch: Watch,
  overrides: Overrides = {},
): Promise<void> {
  const prepared = await prepare(services, watch, overrides);
  const { trial, plan } = prepared;
  const name = nameOfRun(watch);
  const question = `Verify your edit against ${name}?`;
  if (plan.expectedReruns > 0 && !(await approve(services, watch, prepared, question))) {
    return verifyEdit(services, watch, overrides);
  }
  const { result, program } = await onProgram(services, watch, prepared, () =>
    withRerunProgress('Verifying your edit', prepared, (options) =>
      services.findings.worker.run('verify', watch, trial, options),
    ),
  );
  services.log.info(`Verified against ${name}: ${result.summary}`, ...result.warnings);
  if (result.reason === 'cancelled') return;
  keepVerdict(services, watch, result, program);
  if (result.new_output !== null) {
    // Markdown is the language that wraps its lines.
    const old = previewOf('recorded.md', result.old_output);
    const now = previewOf('edited.md', result.new_output);
    await showBeside(old, now, `${verifyTitle(result.reason)}: recorded ↔ with your edit`);
  }
  const choice = await tell(result);
  switch (choice) {
    case SAVE_CASE:
      return saveCase(services, watch, { rerunner: trial.rerunner });
    case RAISE_BUDGET:
      return verifyEdit(services, watch, { rerunner: trial.rerunner, budget: 2 * plan.budget });
    case RUN_AGENT: {
      const agent = await askForAgent('A replay cannot settle this edit.', result.agent_command);
      return verifyEdit(services, watch, { rerunner: agent });
    }
    case CHANGE_JUDGE:
      await askWhatIsWrong(services, watch);
      return verifyEdit(services, watch, overrides);
  }
}

/** A verdict is shown only while the source is the same. One with no edits cannot be kept. */
function keepVerdict({ findings }: Services, watch: Watch, result: Verification, program: string) {
  const { edits, reruns, reason, warnings } = result;
  if (edits.length === 0 || reruns === 0) return;
  const verdict = { edits: digestOfEdits(edits), program, reason, warnings };
  findings.watches.update(watch, { verdict, dismissed: false });
}

function tell(result: Verification) {
  const { fixed, reason } = result;
  const message = unlinked(verdictMessage(result));
  if (fixed) return vscode.window.showInformationMessage(message, SAVE_CASE);
  const steps = needsAgent(reason) ? [RUN_AGENT] : (NEXT_STEPS[reason] ?? []);
  return vscode.window.showWarningMessage(message, ...steps);
}

/** The runs of one file each get a name of their own. */
function caseNameOf({ traceFile, runName = '' }: Watch): string {
  const stem = path.basename(traceFile).replace(/(\.trace)?\.\w+$/, '');
  const words = runName.slice(0, 40).match(/[\p{L}\p{N}]+/gu) ?? [];
  return `${[stem, ...words].join('-')}.case.json`;
}

export async function saveCase(services: Services, watch: Watch, overrides: Overrides = {}) {
  ensureTrusted();
  // With the fix unsaved, the case would fail at once.
  await saveFirst(watch.workspace, 'The case');
  const { trial } = await trialOf(services, watch, overrides);
  const defaultUri = vscode.Uri.file(path.join(watch.workspace, caseNameOf(watch)));
  const title = 'Save as Regression Case';
  const uri = answered(await vscode.window.showSaveDialog({ title, defaultUri }));
  const params = { ...trial, file: uri.fsPath };
  // Nothing is sent. The chosen endpoints only go into the command that CI is to run.
  const [replay, analysis] = [savedChoice('replay')?.baseUrl, savedChoice('analysis')];
  const models = {
    endpoint: replay === undefined ? undefined : { baseUrl: replay },
    analysis:
      analysis?.baseUrl === undefined ? undefined : { ...analysis, baseUrl: analysis.baseUrl },
  };
  const options = { models, buffers: unsavedTexts() };
  const saved = await services.findings.worker.run('saveCase', watch, params, options);
  await vscode.window.showTextDocument(uri, { preview: false });
  const file = path.relative(watch.workspace, uri.fsPath).replaceAll(path.sep, '/');
  const command = caseCommand(file, saved);
  const message = [`Saved. In CI, run “${command}”.`, ...saved.requires, ...saved.warnings].join(
    ' ',
  );
  void vscode.window
    .showInformationMessage(unlinked(message), 'Copy Command')
    .then((choice) => choice && vscode.env.clipboard.writeText(command));
}
