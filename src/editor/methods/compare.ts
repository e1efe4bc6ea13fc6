// "Compare with Another Run": asks which, from this file or another, and aligns the two.
import path from 'node:path';
import * as vscode from 'vscode';
import { byContrastWith, isSameTask } from '../../trace/contrast';
import { plural } from '../../trace/words';
import { literal } from '../labels';
import type { Comparison, RunSummary } from '../views';
import { createWorker } from '../worker/client';
import { type Call, inWorker, method } from './call';

const MOST_FILES_OFFERED = 200;
const PICKER = { title: 'Compare with', matchOnDescription: true, matchOnDetail: true };
const ICONS = { failed: 'error', good: 'pass', unknown: 'circle-outline' };

type Choice = vscode.QuickPickItem & { run?: RunSummary; uri?: vscode.Uri };

export const compare = method({}, async (_, call): Promise<Comparison | null> => {
  const runs = await inWorker(call, 'runs', {});
  const own = runs.find(({ id }) => id === call.subject.traceId) ?? runs[0];
  const other = own && (await pickOther(call, runs, own));
  if (!other) return null;
  const file = other.file && path.basename(call.subject.traceFile);
  const aligned = await inWorker(call, 'alignWith', other.actions);
  return {
    ...aligned,
    runs: [
      { ...own, file },
      { ...other.run, file: other.file },
    ],
  };
});

async function pickOther(call: Call, runs: RunSummary[], own: RunSummary) {
  const { session, services, signal, subject } = call;
  const choices: Choice[] = [
    ...runItems(runs, own),
    ...(await fileItems(vscode.Uri.file(subject.traceFile))),
  ];
  const picked = await vscode.window.showQuickPick(choices, PICKER);
  if (picked?.run) {
    const actions = await session.worker.run('actions', { ...subject, traceId: picked.run.id }, {});
    return { run: picked.run, actions };
  }
  const uri = picked && (picked.uri ?? (await vscode.window.showOpenDialog(PICKER))?.[0]);
  if (!uri) return undefined;
  const worker = createWorker(services.workerScript);
  const file = { ...subject, traceFile: uri.fsPath };
  try {
    const items = runItems(await worker.run('runs', file, {}, { signal }), own);
    const item = items.length > 1 ? await vscode.window.showQuickPick(items, PICKER) : items[0];
    if (!item) return undefined;
    const actions = await worker.run('actions', { ...file, traceId: item.run.id }, {}, { signal });
    return { run: item.run, file: path.basename(uri.fsPath), actions };
  } finally {
    await worker.dispose();
  }
}

const runItems = (runs: RunSummary[], own: RunSummary) =>
  runs
    .filter((run) => run !== own)
    .sort(byContrastWith(own))
    .map((run) => ({
      run,
      iconPath: new vscode.ThemeIcon(ICONS[run.outcome]),
      label: literal(run.name || run.id),
      description: [
        run.outcome !== 'unknown' && run.outcome,
        isSameTask(own, run) && 'same task',
        plural(run.spans, 'span'),
      ]
        .filter(Boolean)
        .join(' · '),
      detail: run.preview === run.name ? undefined : literal(run.preview),
    }));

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
