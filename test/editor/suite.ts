// Runs inside the extension host, on the desktop or in code-server.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';

const extension = vscode.extensions.getExtension('culprit.culprit');
const activeInput = () => vscode.window.tabGroups.activeTabGroup.activeTab?.input;

function viewType() {
  const input = activeInput();
  return input instanceof vscode.TabInputCustom ? input.viewType : 'text';
}

async function until(what: string, holds: () => boolean | Promise<boolean>) {
  const deadline = Date.now() + 90_000;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `Gave up waiting until ${what}.`);
    await setTimeout(200);
  }
}

export async function run() {
  assert.ok(extension, 'The extension is loaded.');
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'culprit-suite-'));
  const open = async (name: string) => {
    const file = path.join(folder, name);
    const turns = [
      { role: 'user', content: 'Is the ferry running?' },
      { role: 'assistant', content: 'It sails at nine.' },
    ];
    fs.writeFileSync(file, JSON.stringify(turns));
    await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file));
    return vscode.Uri.file(file);
  };
  try {
    const plain = await open('plain.json');
    assert.equal(viewType(), 'text');
    assert.equal(extension.isActive, false, 'Ordinary JSON does not even activate it.');

    await vscode.commands.executeCommand('culprit.openTrace', plain);
    await until('the file opens as a trace', () => viewType() === 'culprit.trace');
    const registered = await vscode.commands.getCommands();
    for (const { command } of extension.packageJSON.contributes.commands) {
      assert.ok(registered.includes(command), `${command} is registered.`);
    }

    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
    await open('ferry.trace.json');
    await until('a trace file opens as a trace', () => viewType() === 'culprit.trace');
    await vscode.commands.executeCommand('culprit.copySpan');
    await until('the webview and the worker copy the answer', async () =>
      (await vscode.env.clipboard.readText()).includes('It sails at nine.'),
    );

    await vscode.commands.executeCommand('culprit.openAsText');
    await until('it opens as text', () => activeInput() instanceof vscode.TabInputText);
  } finally {
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
