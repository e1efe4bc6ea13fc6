import path from 'node:path';
import * as vscode from 'vscode';
import { literal } from '../labels';
import type { Services } from '../services';
import type { SourceFinding } from './finding-store';

export function registerFindingLenses({ findings }: Services): vscode.Disposable {
  return vscode.languages.registerCodeLensProvider(
    { scheme: 'file' },
    {
      onDidChangeCodeLenses: findings.onDidChange,
      provideCodeLenses: (document) =>
        findings.in(document.uri).map((finding) => lensFor(finding, document)),
    },
  );
}

function lensFor(finding: SourceFinding, document: vscode.TextDocument): vscode.CodeLens {
  const moved = currentLine(finding, document);
  const line = moved ?? Math.min(finding.line, document.lineCount - 1);
  const what =
    finding.effect === 'fixes' ? 'Proven cause of a wrong output' : 'Changes the outcome';
  const notes = [
    finding.approximate ? ', on an approximation' : '',
    moved === undefined ? ' (this line has been edited since)' : '',
  ];
  return new vscode.CodeLens(document.lineAt(line).range, {
    title: `$(target) ${what} in ${literal(path.basename(finding.traceFile))}${notes.join('')}`,
    tooltip: 'Show the trace and the re-runs behind this finding',
    command: 'culprit.showFinding',
    arguments: [finding],
  });
}

/** The nearest line that still reads as the blamed one did. */
function currentLine({ line, lineText }: SourceFinding, document: vscode.TextDocument) {
  const reads = (index: number) =>
    index >= 0 && index < document.lineCount && document.lineAt(index).text === lineText;
  for (let distance = 0; distance <= Math.max(line, document.lineCount); distance++) {
    const found = [line - distance, line + distance].find(reads);
    if (found !== undefined) return found;
  }
  return undefined;
}
