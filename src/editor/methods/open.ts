import * as vscode from 'vscode';
import { CulpritError } from '../../errors';
import { goToSource } from '../source/go-to-source';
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

export const openSource: Handler<'openSource'> = async (params, { services, session }) => {
  const { trace, span, piece, fixType } = params;
  const run = { traceFile: session.uri.fsPath, traceId: trace };
  await goToSource(services, run, piece ? { piece, fixType } : { span, fixType });
  return null;
};
