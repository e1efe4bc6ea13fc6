import * as vscode from 'vscode';
import { ACTIONS } from '../protocol';
import { recordRun } from '../record';
import type { Services } from '../services';
import { sendAction } from './action';
import { openAsText, openExample, openTrace } from './open';
import { showFinding } from './show-finding';

/** Anyone can call a command, so its argument is unknown until checked. */
type Command = (services: Services, argument: unknown) => unknown;

/** Each is `culprit.NAME`, and is also declared in package.json. */
const COMMANDS: Record<string, Command> = {
  openTrace,
  openAsText,
  openExample,
  recordRun,
  showFinding,
  showLog: ({ log }) => log.show(),
  ...Object.fromEntries(ACTIONS.map((action) => [action, sendAction(action)])),
};

export function registerCommands(services: Services): vscode.Disposable[] {
  return Object.entries(COMMANDS).map(([name, command]) =>
    vscode.commands.registerCommand(`culprit.${name}`, (argument) => command(services, argument)),
  );
}
