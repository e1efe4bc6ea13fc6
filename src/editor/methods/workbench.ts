// Requests that show something in VS Code itself.
import path from 'node:path';
import * as v from 'valibot';
import * as vscode from 'vscode';
import { EXAMPLE_JUDGE } from '../example';
import { literal } from '../labels';
import { fixType, index, maybeText, piece, text } from '../schemas';
import { goToSource, placeNow } from '../source/go-to-source';
import { inWorker, method } from './call';

async function execute(command: string, ...rest: unknown[]) {
  await vscode.commands.executeCommand(command, ...rest);
}

export const environment = method({}, (_, { services, session }) => ({
  trusted: vscode.workspace.isTrusted,
  /** Set for the shipped example, whose model is a script that only patterns can judge. */
  exampleJudge: services.example.folderOf(session.uri) && EXAMPLE_JUDGE,
}));

export const setUp = method({ what: v.picklist(['trust', 'model']) }, ({ what }) =>
  execute(what === 'trust' ? 'workbench.trust.manage' : 'culprit.chooseModel'),
);

export const verifyEdit = method({ run: text }, ({ run: runId }, { subject }) =>
  execute('culprit.verifyEdit', { ...subject, runId }),
);

const item = v.object({ label: text, description: maybeText, detail: maybeText, icon: maybeText });

/** Asks in VS Code's own picker, and gives the index of the answer. */
export const choose = method({ title: text, items: v.array(item) }, async ({ title, items }) => {
  const picks = items.map(({ label, description, detail, icon }, index) => ({
    index,
    label: literal(label),
    description: description && literal(description),
    detail: detail && literal(detail),
    iconPath: icon === undefined ? undefined : new vscode.ThemeIcon(icon),
  }));
  const options = { title, matchOnDescription: true, matchOnDetail: true, ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(picks, options))?.index ?? null;
});

export const chooseTools = method({}, async (_, call) => {
  const [file] =
    (await vscode.window.showOpenDialog({
      title: 'Choose Tool Definitions',
      defaultUri: vscode.Uri.joinPath(call.session.uri, '..'),
      filters: { JSON: ['json', 'jsonl'] },
    })) ?? [];
  return file ? inWorker(call, 'toolsInFile', file.fsPath) : null;
});

export const chooseRunner = method({}, async (_, { subject: { workspace } }) => {
  const [file] =
    (await vscode.window.showOpenDialog({
      title: 'Choose a Runner File',
      defaultUri: vscode.Uri.file(workspace),
      filters: { 'Python or JavaScript': ['py', 'js', 'mjs', 'cjs', 'ts', 'mts', 'cts'] },
    })) ?? [];
  return file ? path.relative(workspace, file.fsPath) : null;
});

/**
 * A closing palette hands the focus back to a webview with a delay, even if a text editor has
 * covered it since. That editor would show no code lenses until it is clicked.
 */
export const tookFocus = method({}, async (_, { session }) => {
  if (!session.panel.visible) await execute('workbench.action.focusActiveEditorGroup');
});

export const openAsText = method(
  { line: v.optional(index) },
  ({ line = 1 }, { session, subject }) => {
    const uri = session.isFolder ? vscode.Uri.file(subject.traceFile) : session.uri;
    const selection = new vscode.Range(line - 1, 0, line - 1, 0);
    return execute('vscode.openWith', uri, 'default', { selection });
  },
);

export const openRaw = method({ span: text }, async (params, call) => {
  const content = await inWorker(call, 'raw', { ...params, whole: true });
  const document = await vscode.workspace.openTextDocument({ language: 'json', content });
  await vscode.window.showTextDocument(document);
});

export const openSource = method(
  { span: text, piece: v.optional(piece), text: maybeText, fixType },
  ({ span, piece, text, fixType }, { services, subject }) =>
    goToSource(services, subject, piece ? { piece, fixType } : text ? { text } : { span, fixType }),
);

export const sourcePlace = method(
  { reported: v.object({ file: text, line: index }), text: maybeText },
  async ({ reported, text }, { services, subject }) =>
    (await placeNow(services, subject, reported, text)) ?? null,
);
