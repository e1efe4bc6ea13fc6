// "Compare with Another Run": two runs in VS Code's own diff, which opens at their first difference.
import path from 'node:path';
import * as vscode from 'vscode';
import { plural } from '../../trace/words';
import { byContrastWith } from '../contrast';
import { literal } from '../labels';
import { previewOf } from '../previews';
import { workerFor } from '../threads';
import type { RunSummary } from '../views';
import type { TraceWorker } from '../worker/client';
import { type Call, type Handler, inWorker } from './call';

const MOST_FILES_OFFERED = 200;
const PICKER = { title: 'Compare with', matchOnDescription: true, matchOnDetail: true };

interface Side {
  name: string;
  text: string;
  /** It is another run of the open file. */
  isInFile: boolean;
}

export const compare: Handler<'compare'> = async ({ trace }, call) => {
  const runs = await inWorker(call, 'runs', {});
  const own = runs.find(({ id }) => id === trace) ?? runs[0];
  const other = await pickOther(call, runs, own);
  if (!other) return null;
  const name = nameOf(other.isInFile ? undefined : call.session.uri, runs, own);
  const text = await inWorker(call, 'transcript', { trace });
  if (text === other.text) {
    const message = 'These runs were given the same, and did the same. Only ids and times differ.';
    void vscode.window.showInformationMessage(message);
    return null;
  }
  // The manifest makes this language wrap its lines, or most differences would be off the screen.
  const left = previewOf('other.culprit-run', other.text);
  const right = previewOf('this.culprit-run', text);
  await vscode.commands.executeCommand('vscode.diff', left, right, `${other.name} ↔ ${name}`);
  return null;
};

async function pickOther(call: Call, runs: RunSummary[], own?: RunSummary) {
  const { session, services, signal } = call;
  const sideOf = async (worker: TraceWorker, uri: vscode.Uri, all: RunSummary[], run: RunSummary) =>
    ({
      name: nameOf(uri === session.uri ? undefined : uri, all, run),
      isInFile: uri === session.uri,
      text: await worker.run('transcript', { trace: run.id }, { signal }),
    }) satisfies Side;

  const picked = await vscode.window.showQuickPick<vscode.QuickPickItem & Choice>(
    [...runItems(runs, own), ...(await fileItems(session.uri))],
    PICKER,
  );
  if (picked?.run) return sideOf(session.worker, session.uri, runs, picked.run);
  const uri = picked && (picked.uri ?? (await vscode.window.showOpenDialog(PICKER))?.[0]);
  if (!uri) return undefined;
  const worker = workerFor(services.context, uri, session.workspace);
  try {
    const theirs = await worker.run('runs', {}, { signal });
    const items = runItems(theirs, own);
    const item = items.length > 1 ? await vscode.window.showQuickPick(items, PICKER) : undefined;
    const run = items.length > 1 ? item?.run : theirs[0];
    return run && (await sideOf(worker, uri, theirs, run));
  } finally {
    await worker.stop();
  }
}

interface Choice {
  run?: RunSummary;
  uri?: vscode.Uri;
}

function runItems(runs: RunSummary[], own?: RunSummary) {
  const inOrder = byContrastWith(own);
  return runs
    .map((run, index) => ({
      run,
      label: literal(`${index + 1}. ${run.name || run.id}`),
      description: literal(describe(run)),
      detail: run.preview === run.name ? undefined : literal(run.preview),
    }))
    .filter(({ run }) => run !== own)
    .sort((a, b) => inOrder(a.run, b.run));
}

function describe({ score, errors, spans }: RunSummary): string {
  const scored = score && `${score.name} ${Number(score.value.toFixed(2))}`;
  const facts = [scored, errors > 0 && plural(errors, 'error'), plural(spans, 'span')];
  return facts.filter(Boolean).join(' · ');
}

async function fileItems(own: vscode.Uri) {
  const pattern = '**/*.trace.{json,jsonl}';
  const files = await vscode.workspace.findFiles(pattern, '**/node_modules', MOST_FILES_OFFERED);
  const iconPath = vscode.ThemeIcon.File;
  const items = files
    .filter(({ fsPath }) => fsPath !== own.fsPath)
    .map((uri) => ({ uri, iconPath, label: literal(vscode.workspace.asRelativePath(uri)) }))
    .sort((a, b) => a.label.localeCompare(b.label));
  return [...items, { label: 'Another file…', iconPath: vscode.ThemeIcon.Folder }];
}

/** Two runs of one file go without its name, which would crowd their numbers out of the tab. */
function nameOf(uri: vscode.Uri | undefined, runs: RunSummary[], run?: RunSummary): string {
  const number = run && runs.length > 1 && `run ${runs.indexOf(run) + 1}`;
  return [uri && path.basename(uri.fsPath), number].filter(Boolean).join(', ');
}
