import * as vscode from 'vscode';
import { CulpritError } from '../../errors';
import type { SourceLocation } from '../../findings/finding';
import { literal } from '../labels';
import { showLocation } from '../source/show-location';
import { type Handler, inWorker } from './call';

export const outline: Handler<'outline'> = (params, call) => {
  const { scheme } = call.session.uri;
  if (scheme === 'file' || scheme === 'vscode-userdata') return inWorker(call, 'outline', params);
  const message = `The trace editor reads files on disk, and this one comes from "${scheme}".`;
  throw new CulpritError('input', `${message} Save a copy and open that, or open it as text.`);
};

export const openAsText: Handler<'openAsText'> = async ({ line = 1 }, { session }) => {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  await vscode.commands.executeCommand('vscode.openWith', session.uri, 'default', { selection });
  return null;
};

export const openRaw: Handler<'openRaw'> = async (params, call) => {
  const content = await inWorker(call, 'wholeSpan', params);
  const document = await vscode.workspace.openTextDocument({ language: 'json', content });
  await vscode.window.showTextDocument(document);
  return null;
};

export const openSource: Handler<'openSource'> = async (params, call) => {
  const found = await inWorker(call, 'locate', params);
  const [best] = found.locations;
  if (!best) throw new CulpritError('usage', found.note ?? 'Its source is not in the workspace.');
  const location = found.ambiguous ? await pickLocation(found.locations) : best;
  if (location) await showLocation(call.session.workspace, location);
  if (location && found.note) vscode.window.setStatusBarMessage(literal(found.note), 8000);
  return null;
};

async function pickLocation(locations: SourceLocation[]) {
  const picks = locations.map((place) => ({
    place,
    label: literal(`${place.file}:${place.line}`),
  }));
  return (await vscode.window.showQuickPick(picks, { title: 'Several places match' }))?.place;
}
