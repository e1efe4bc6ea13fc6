// On a trace opened as text: what can be done with each span.
import * as vscode from 'vscode';
import type { LocalizeReport, Suspect } from '../../reports/localize';
import { confirmedIn, leadingSuspects } from '../../reports/verdicts';
import { groupBy } from '../../trace/lookup';
import { literal } from '../labels';
import type { Services } from '../services';
import { subjectOf } from './subject';
import type { SpanPlace } from '../worker/span-places';

const TRACE_NAME = /\.trace\.jsonl?$/i;
const DATA_NAME = /\.(?:jsonl?|ndjson)$/i;
const SPAN_FIELD = /"(?:resource_?spans|span_?id|dotted_order|observations)"\s*:/i;
const SNIFFED = new vscode.Range(0, 0, 200, 0);
const MOST_LINES = 2000;
const MOST_NAMED_ON_A_LINE = 3;

const SELECTOR = { scheme: 'file', pattern: '**/*.{json,jsonl,ndjson,log}' };

const known = new WeakMap<vscode.TextDocument, { key: string; places: Promise<SpanPlace[]> }>();

/** Other files are never handed to the worker. */
function mayBeTrace({ opened }: Services, document: vscode.TextDocument): boolean {
  const { scheme, fsPath } = document.uri;
  if (scheme !== 'file') return false;
  if (TRACE_NAME.test(fsPath) || opened.reports.has(fsPath)) return true;
  return DATA_NAME.test(fsPath) && SPAN_FIELD.test(document.getText(SNIFFED).slice(0, 100_000));
}

export async function spansIn(services: Services, document: vscode.TextDocument) {
  if (!mayBeTrace(services, document)) return [];
  const key = `${document.version} ${document.isDirty}`;
  let entry = known.get(document);
  if (entry?.key !== key) {
    const subject = subjectOf(services, { traceFile: document.uri.fsPath });
    const found = services.findings.worker.run('spans', subject, document.getText());
    // The trace editor is where an unreadable trace is explained.
    known.set(document, (entry = { key, places: found.catch(() => []) }));
  }
  return entry.places;
}

export function registerTraceLenses(services: Services): vscode.Disposable {
  async function offerMenu(editor = vscode.window.activeTextEditor) {
    const isTrace = editor && (await spansIn(services, editor.document)).length > 0;
    if (editor !== vscode.window.activeTextEditor) return;
    await vscode.commands.executeCommand('setContext', 'culprit.isTraceText', isTrace);
  }

  async function provideCodeLenses(document: vscode.TextDocument) {
    const traceFile = document.uri.fsPath;
    const places = await spansIn(services, document);
    const report = services.opened.reports.get(traceFile);
    const lines = [...groupBy(places, ({ start }) => document.positionAt(start).line)];
    // A run usually goes wrong near its end.
    return lines
      .slice(-MOST_LINES)
      .flatMap(([line, spans]) =>
        [...spanCommands(traceFile, spans), ...suspectCommands(traceFile, spans, report)].map(
          (command) => new vscode.CodeLens(new vscode.Range(line, 0, line, 0), command),
        ),
      );
  }

  void offerMenu();
  vscode.workspace.textDocuments.forEach(readAsLines);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(readAsLines),
    vscode.window.onDidChangeActiveTextEditor(offerMenu),
    vscode.languages.registerCodeLensProvider(SELECTOR, {
      provideCodeLenses,
      onDidChangeCodeLenses: services.opened.onDidChange,
    }),
  );
}

/** A recording has a JSON document on each line, which VS Code's JSON support marks as an error. */
function readAsLines(document: vscode.TextDocument): void {
  if (document.languageId !== 'json' || !TRACE_NAME.test(document.uri.path)) return;
  const isWhole = (line: number) =>
    line < document.lineCount && /^\{.*\}\s*$/s.test(document.lineAt(line).text);
  if (isWhole(0) && isWhole(1)) void vscode.languages.setTextDocumentLanguage(document, 'jsonl');
}

/** A crowded line gets one pair, which asks for the span. */
function spanCommands(traceFile: string, spans: SpanPlace[]): vscode.Command[] {
  const groups = spans.length > MOST_NAMED_ON_A_LINE ? [spans] : spans.map((span) => [span]);
  return groups.flatMap((group) => {
    const name = group.length > 1 ? `one of ${group.length} spans…` : literal(group[0]?.name ?? '');
    const command = (title: string, localize: boolean) => ({
      title,
      command: 'culprit.showSpan',
      arguments: [{ traceFile, spans: group, localize }],
    });
    return [command(`$(search) Localize ${name}`, true), command('Show in Trace', false)];
  });
}

const TARGETS: Partial<Record<Suspect['kind'], string>> = {
  instruction: 'Prompt',
  tool_schema: 'Tool Schema',
  document: 'Document',
};

function suspectCommands(traceFile: string, spans: SpanPlace[], report?: LocalizeReport) {
  if (!report) return [];
  const { trace_id: traceId, suspects } = report;
  const ids = new Set(spans.flatMap((place) => (place.traceId === traceId ? place.span : [])));
  const onLine = leadingSuspects(report).filter(({ span_id }) => ids.has(span_id));
  return onLine.map((suspect): vscode.Command => {
    const { kind, span_id, source_id, focus, verdict, fix_type: fixType } = suspect;
    const { text } = confirmedIn(suspect, report)?.piece ?? focus;
    const piece = { kind, span_id, source_id, text };
    const standing =
      verdict === 'confirmed' ? 'confirmed' : `#${suspects.indexOf(suspect) + 1} guess`;
    const title = `Go to ${TARGETS[kind] ?? 'Source'} (${standing})`;
    const query = { piece, fixType };
    return { title, command: 'culprit.showSuspect', arguments: [{ traceFile, traceId, query }] };
  });
}
