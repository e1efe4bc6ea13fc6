// Texts that are shown in a diff, and are no file.
import * as vscode from 'vscode';

const SCHEME = 'culprit-preview';
const MOST_KEPT = 40;
const texts = new Map<string, string>();
const offers = new Map<string, (isAccepted: boolean) => void>();
let lastId = 0;

export const registerPreviews = () =>
  vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => texts.get(query) ?? 'This preview has expired.',
  });

/** The name's extension picks the language. */
export function previewOf(name: string, text: string): vscode.Uri {
  texts.set(String(++lastId), text);
  texts.delete(String(lastId - MOST_KEPT));
  return vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query: String(lastId) });
}

/** Beside the source, which keeps the focus. The next one takes its place. */
export async function showBeside(old: vscode.Uri, now: vscode.Uri, title: string): Promise<void> {
  const options = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: true };
  await vscode.commands.executeCommand('vscode.diff', old, now, title, options);
}

export const whenAccepted = ({ query }: vscode.Uri) =>
  new Promise<boolean>((resolve) => offers.set(query, resolve));

/** The button in the title bar of a suggestion's diff. */
export function acceptPreview(uri: unknown): void {
  if (uri instanceof vscode.Uri) offers.get(uri.query)?.(true);
}

export async function closeDiff(now: vscode.Uri): Promise<void> {
  offers.delete(now.query);
  const shows = ({ input }: vscode.Tab) =>
    input instanceof vscode.TabInputTextDiff && input.modified.toString() === now.toString();
  const { tabGroups } = vscode.window;
  await tabGroups.close(tabGroups.all.flatMap(({ tabs }) => tabs.filter(shows)));
}
