import * as vscode from 'vscode';
import { type CaseResult, caseSummary } from '../../reports/suite';
import { verdictMessage } from '../../reports/verification-outline';
import { maskSecrets } from '../../secrets/mask';
import { printable } from '../../trace/printable';
import type { Verification } from '../../reports/verification';

function messagesOf(text: string, verification: Verification | undefined): vscode.TestMessage[] {
  const diff = (message: string, before: string, after: string) =>
    vscode.TestMessage.diff(message, maskSecrets(before), maskSecrets(after));
  const { fixed, old_output = '', new_output = null, broken = [] } = verification ?? {};
  const others = broken.map((run) =>
    diff(`This run was right, and is now broken: ${run.file}`, run.old_output, run.new_output),
  );
  // No diff here: VS Code would head the recorded output, which was wrong, "Expected".
  const outputs =
    new_output === null || fixed
      ? ''
      : `\n\nThe output now:\n${new_output}\n\nThe recorded output, which was wrong:\n${old_output}`;
  const own = new vscode.TestMessage(printable(text + maskSecrets(outputs)));
  return [own, ...others];
}

export function showResult(run: vscode.TestRun, item: vscode.TestItem, result: CaseResult): void {
  const { status, seconds, verification } = result;
  const text = maskSecrets(verification ? verdictMessage(verification) : caseSummary(result));
  // The output is a terminal, which would obey a model's escape sequences.
  const line = printable(`${item.label}: ${text}\n`).replaceAll('\n', '\r\n');
  run.appendOutput(line, undefined, item);
  if (status === 'passed') return run.passed(item, seconds * 1000);
  if (status === 'cancelled') return run.skipped(item);
  const messages = messagesOf(text, verification);
  for (const message of messages)
    message.location = item.uri && new vscode.Location(item.uri, new vscode.Position(0, 0));
  run[status === 'failed' ? 'failed' : 'errored'](item, messages, seconds * 1000);
}
