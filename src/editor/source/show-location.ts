import * as vscode from 'vscode';
import type { SourceLocation } from '../../findings/finding';

export async function showLocation(workspace: vscode.Uri, location: SourceLocation): Promise<void> {
  const document = await vscode.workspace.openTextDocument(
    vscode.Uri.joinPath(workspace, location.file),
  );
  const line = document.lineAt(Math.min(location.line, document.lineCount) - 1);
  const start = line.range.start.translate(0, line.firstNonWhitespaceCharacterIndex);
  await vscode.window.showTextDocument(document, {
    selection: new vscode.Range(start, line.range.end),
    preview: false,
  });
}
