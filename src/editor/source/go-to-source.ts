import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { CulpritError } from '../../errors';
import type { SourceMatch, SourceQuery } from '../../operations/source';
import { literal } from '../labels';
import type { Services } from '../services';
import type { JobSubject } from '../worker/job';
import { follow, isIntact } from './anchor';
import { showLocation } from './show-location';
import { subjectOf, type TraceRun } from './subject';
import type { Finding } from './watches';
import { textOf } from './workspace-files';

const NOTE_MS = 10_000;

/** Selects the text in its source file. Where there is none, the error says so. */
export async function goToSource(services: Services, run: TraceRun, query: SourceQuery) {
  const { findings } = services;
  const subject = subjectOf(services, run);
  await findings.settled();
  const known = findings.watches.of(subject.traceFile, subject.traceId);
  if (known?.dismissed) findings.watches.update(known, { dismissed: false });
  const blamed = known?.findings.find(
    ({ piece }) => 'piece' in query && piece === query.piece.text,
  );
  if (blamed && (await showIfEdited(blamed))) return;
  const progress = { location: vscode.ProgressLocation.Window, title: 'Finding the source' };
  const { locations, ambiguous, note } = await vscode.window.withProgress(progress, () =>
    findings.locate(subject, query),
  );
  const [best] = locations;
  if (!best) throw new CulpritError('usage', note ?? 'Its source is not in the workspace.');
  const location = ambiguous ? await pickLocation(subject.workspace, locations) : best;
  if (!location) return;
  // An edit is likely to follow. A failure to watch for it is logged, and hinders no jump.
  findings
    .watch(subject, 'span' in query ? query.span : undefined)
    .then((watch) => (ambiguous ? findings.prefer(watch, location, locations) : undefined))
    .catch(() => undefined);
  await showLocation(vscode.Uri.file(subject.workspace), location);
  if (note) vscode.window.setStatusBarMessage(literal(note), NOTE_MS);
}

/** Where a report's place is now. Undefined where its file is gone, and was not followed. */
export async function placeNow(
  { findings }: Services,
  { traceFile, traceId, workspace }: JobSubject,
  reported: Pick<SourceMatch, 'file' | 'line'>,
  text?: string,
) {
  const known = findings.watches.of(traceFile, traceId);
  const blamed =
    text === undefined ? undefined : known?.findings.find(({ piece }) => piece === text);
  const source = blamed && (await textOf(blamed.file));
  if (!blamed || source === undefined)
    return fs.existsSync(path.join(workspace, reported.file)) ? reported : undefined;
  const line = source.slice(0, follow(blamed.anchor, source).start).split('\n').length;
  return { file: path.relative(workspace, blamed.file), line };
}

/** No search finds a text that was edited away, but its anchor has followed the edit. */
async function showIfEdited({ file, anchor: last }: Finding): Promise<boolean> {
  const source = await textOf(file);
  if (source === undefined) return false;
  const anchor = follow(last, source);
  if (isIntact(anchor, source)) return false;
  const document = await vscode.workspace.openTextDocument(file);
  const selection = new vscode.Range(
    document.positionAt(anchor.start),
    document.positionAt(anchor.end),
  );
  await vscode.window.showTextDocument(document, { selection, preview: false });
  vscode.window.setStatusBarMessage('This text has been edited since the run.', NOTE_MS);
  return true;
}

async function pickLocation(workspace: string, locations: SourceMatch[]) {
  const picks = locations.map(async (location) => {
    const { file, line } = location;
    const lines = (await textOf(path.join(workspace, file)))?.split('\n', line);
    const detail = literal(lines?.at(-1)?.trim().slice(0, 200) ?? '');
    return { location, label: literal(`${file}:${line}`), detail };
  });
  const options = { title: 'Several places match', placeHolder: 'The likeliest comes first' };
  return (await vscode.window.showQuickPick(Promise.all(picks), options))?.location;
}
