import * as vscode from 'vscode';
import type { Handler } from './call';

const COMMANDS = { verify: 'culprit.verifyEdit', suggest: 'culprit.suggestFix' };

/** What comes after a proof happens in the source, so commands of their own carry it out. */
export const followUp: Handler<'followUp'> = async ({ what, trace, run }, { session }) => {
  const subject = { traceFile: session.uri.fsPath, traceId: trace, runId: run };
  await vscode.commands.executeCommand(COMMANDS[what], subject);
  return null;
};
