import * as vscode from 'vscode';
import { type Services, VIEW_TYPES } from '../services';
import { activeSession } from './action';

export async function showTrace({ sessions }: Services, uri: vscode.Uri): Promise<void> {
  const open = [...sessions].find((session) => session.uri.fsPath === uri.fsPath);
  if (open) open.panel.reveal();
  else await vscode.commands.executeCommand('vscode.openWith', uri, VIEW_TYPES.default);
}

export async function openTrace(services: Services, argument: unknown): Promise<void> {
  const uri = argument instanceof vscode.Uri ? argument : await askForFile();
  if (uri) await showTrace(services, uri);
}

async function askForFile(): Promise<vscode.Uri | undefined> {
  const defaultUri = vscode.window.activeTextEditor?.document.uri;
  return (await vscode.window.showOpenDialog({ title: 'Open a Trace', defaultUri }))?.[0];
}

export async function openExample(services: Services): Promise<void> {
  await showTrace(services, await services.example.install());
}

export async function openAsText(services: Services): Promise<void> {
  const uri = activeSession(services)?.uri;
  if (uri) await vscode.commands.executeCommand('vscode.openWith', uri, 'default');
}
