// The offers of a finding's CodeLens, for the keyboard and the Problems panel.
import * as vscode from 'vscode';
import type { Services } from '../services';
import { isIntact } from './anchor';

export function registerQuickFixes({ findings }: Services): vscode.Disposable {
  const { QuickFix } = vscode.CodeActionKind;

  function provideCodeActions(document: vscode.TextDocument, range: vscode.Range) {
    const [from, to] = [document.offsetAt(range.start), document.offsetAt(range.end)];
    return findings.watches.active().flatMap(({ findings: blamed, traceFile, traceId, runId }) => {
      const finding = blamed.find(
        ({ file, anchor }) =>
          file === document.uri.fsPath && anchor.start <= to && from <= anchor.end,
      );
      if (!finding) return [];
      const offers = {
        ...(isIntact(finding.anchor, document.getText())
          ? { suggestFix: 'Suggest a fix' }
          : { verifyEdit: 'Verify my edit' }),
        showFinding: 'Show the trace',
        dismissFinding: 'Dismiss this finding',
      };
      return Object.entries(offers).map(([name, title]) => {
        const action = new vscode.CodeAction(title, QuickFix);
        const run = { traceFile, traceId, runId };
        action.command = { title, command: `culprit.${name}`, arguments: [run] };
        return action;
      });
    });
  }

  return vscode.languages.registerCodeActionsProvider(
    { scheme: 'file' },
    { provideCodeActions },
    { providedCodeActionKinds: [QuickFix] },
  );
}
