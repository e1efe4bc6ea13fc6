import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startScriptedModel } from '../../support/scripted-model';
import { eventually, expectCount, expectText, useWorkbench } from '../support/journey';
import { bakery, bakeryModel, STALE_HOURS } from '../support/traces';

test('selected words are judged by a model, and a cancelled proof goes on later', async () => {
  const vscode = await useWorkbench();
  const { editor, page, button, pane } = vscode;
  let stallFrom = 3;
  let replays = 0;
  const model = await startScriptedModel((prompt) => {
    const isStalled = !prompt.includes('<new_output') && ++replays >= stallFrom;
    return isStalled ? new Promise(() => undefined) : bakeryModel(prompt);
  });
  onTestFinished(model.close);
  await vscode.useModel(model.url);
  await vscode.open('bakery.trace.json', bakery());
  await button('Localize Cause').click();
  await button('Prove It').click();
  await editor.locator('blockquote').dblclick({ position: { x: 20, y: 16 } });
  await expectText(pane('Findings'), 'Wrong: Closed');
  await button('Review Plan').click();
  await expectText(pane('Findings'), 'Nothing has been sent yet');
  expect(model.requests).toEqual([]);

  await button('Start').click();
  await expectCount(editor.locator('button.rerun'), 2);
  await vscode.screenshot('running');
  await button('Cancel').click();
  await expectText(pane('Findings'), 'Stopped after 2 re-runs');
  await vscode.screenshot('cancelled');

  await vscode.closeAll();
  await vscode.open('bakery.trace.json');
  [stallFrom, replays] = [Infinity, 0];
  await button('Continue').click();
  await button('Start').click();
  await expectText(editor.locator('.cause.proven .quote'), STALE_HOURS);
  await expectCount(editor.locator('button.rerun'), 2 + replays);
  expect(JSON.stringify(model.requests)).toMatch(/<wrong_words[^>]*>\\nClosed/);

  await button('Clear findings').click();
  await button('Past investigations').click();
  await vscode.pick('done');
  await expectText(editor.locator('.cause.proven .quote'), STALE_HOURS);
  await button('Export report').click();
  await vscode.pick('JSON');
  await vscode.picker.getByRole('button', { name: 'OK' }).click();
  await expectText(page.locator('.editor-instance .view-lines'), /"mode":\s"causal"/);
});

const AGENT = `
import fs from 'node:fs';
fs.appendFileSync('runs.log', 'ran\\n');
const response = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
  method: 'POST',
  headers: { 'content-type': 'application/json' },
  body: fs.readFileSync('request.json'),
});
console.log((await response.json()).choices[0].message.content);`;

test('the agent’s own command runs only after a dialog that names it', async () => {
  const vscode = await useWorkbench();
  const { editor, page, button } = vscode;
  const model = await startScriptedModel(bakeryModel);
  onTestFinished(model.close);
  await vscode.useModel(model.url);
  const trace = bakery('Can I buy bread on Monday?');
  vscode.write('agent.mjs', AGENT);
  vscode.write('request.json', { ...trace, messages: trace.messages.slice(0, -1) });
  const hasRun = () => fs.existsSync(path.join(vscode.server.workspace, 'runs.log'));

  await vscode.open('counter.trace.json', trace);
  await button('Localize Cause').click();
  await button('Prove It').click();
  await editor.getByRole('textbox', { name: 'Or describe the fault' }).fill('We open on Mondays.');
  await editor.getByRole('combobox', { name: 'How to re-run' }).click();
  await editor.getByRole('option', { name: 'Run my agent’s command' }).click();
  await editor.getByRole('textbox', { name: 'Command' }).fill('node agent.mjs');
  await button('Review Plan').click();
  await button('Start').click();
  const dialog = page.locator('.monaco-dialog-box');
  await expectText(dialog, /up to \d+ times.*node agent\.mjs.*tools really run/s);
  await vscode.screenshot('consent');
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await button('Start').click();
  await dialog.waitFor();
  expect(hasRun()).toBe(false);

  await dialog.getByRole('button', { name: 'Run', exact: true }).click();
  await eventually(hasRun).toBe(true);
  await expectText(editor.locator('.cause.proven'), /closed on Mondays.*whole run/s);
});
