import path from 'node:path';
import * as vscode from 'vscode';
import { CulpritError } from '../../errors';
import { type Handler, inWorker } from './call';

export const copy: Handler<'copy'> = async (params, call) => {
  const { report } = call.session;
  await vscode.env.clipboard.writeText(await inWorker(call, 'markdown', { ...params, report }));
  vscode.window.setStatusBarMessage('$(check) Copied as Markdown', 3000);
  return null;
};

export const exportReport: Handler<'exportReport'> = async ({ trace, format, diagnosis }, call) => {
  const { report, uri } = call.session;
  const exported = diagnosis
    ? (await inWorker(call, 'savedDiagnosis', { trace, ...diagnosis })).diagnosis
    : report;
  if (!exported) throw new CulpritError('usage', 'There is no report yet. Localize a cause first.');
  const name = path.parse(uri.fsPath).name.replace(/\.trace$/, '');
  const file = `${name}.${diagnosis ? 'diagnosis' : 'report'}.${format === 'json' ? 'json' : 'md'}`;
  const target = await vscode.window.showSaveDialog({
    defaultUri: vscode.Uri.joinPath(uri, '..', file),
  });
  if (!target) return null;
  const text =
    format === 'json'
      ? `${JSON.stringify(exported, null, 2)}\n`
      : await inWorker(call, 'markdown', { trace, report, diagnosis });
  await vscode.workspace.fs.writeFile(target, Buffer.from(text));
  await vscode.window.showTextDocument(target);
  return null;
};
