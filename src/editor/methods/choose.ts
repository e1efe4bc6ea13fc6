import * as vscode from 'vscode';
import { literal } from '../labels';
import type { Handler } from './call';

/** Asks in VS Code's own picker, and gives the index of the answer. */
export const choose: Handler<'choose'> = async ({ title, items }) => {
  const picks = items.map(({ label, description, detail, icon }, index) => ({
    index,
    label: literal(label),
    description: description && literal(description),
    detail: detail && literal(detail),
    iconPath: icon === undefined ? undefined : new vscode.ThemeIcon(icon),
  }));
  const options = { title, matchOnDescription: true, matchOnDetail: true, ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(picks, options))?.index ?? null;
};
