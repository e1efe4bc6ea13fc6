import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '../../support/cli';
import { startScriptedModel } from '../../support/scripted-model';
import { expectCount, expectText, useWorkbench } from '../support/journey';
import { controlsOf } from '../support/source-controls';
import { otlp } from '../support/traces';

const RULE = 'No map may leave the reading room.';
const PROMPT = `You keep the loans desk of a map library.\n${RULE}\nPencils only, please.`;

const loan = (question: string) => ({
  model: 'desk',
  messages: [
    { role: 'system', content: PROMPT },
    { role: 'user', content: question },
    { role: 'assistant', content: 'Refused.' },
  ],
});

test('one row marks a line for two runs, through a rename, Dismiss and an edit', async () => {
  const vscode = await useWorkbench();
  const { page, button, picker } = vscode;
  const { lens, diff, toasts, press } = controlsOf(vscode);
  const inWorkspace = (name: string) => path.join(vscode.server.workspace, name);
  const model = await startScriptedModel((text) => (text.includes(RULE) ? 'Refused.' : 'Lent.'));
  onTestFinished(model.close);
  await vscode.configure({ 'files.autoSave': 'off', 'culprit.replay.baseUrl': model.url });
  vscode.write('maps/desk.txt', PROMPT);
  const flags = `--replay --bad-if Refused --good-if Lent --deterministic --base-url ${model.url}`;
  for (const name of ['atlas', 'chart']) {
    vscode.write(`${name}.trace.json`, loan(`May I borrow the ${name}?`));
    const args = ['localize', `${name}.trace.json`, ...flags.split(' ')];
    expect(await runCli(args, { cwd: vscode.server.workspace })).toMatchObject({ code: 0 });
    await vscode.closeAll();
    await vscode.open(`${name}.trace.json`);
    await button('desk.txt:2').waitFor();
  }
  async function goToSource(place: string) {
    await page.getByRole('tab', { name: 'chart.trace.json' }).click();
    await button(place).click();
  }
  await goToSource('desk.txt:2');
  await lens('Caused the failure in chart.trace.json and 1 more run · proven').waitFor();
  await expectCount(lens('Dismiss'), 1);
  await vscode.screenshot('one-row');

  await vscode.command('View: Close Editor');
  fs.renameSync(inWorkspace('maps/desk.txt'), inWorkspace('maps/loans.txt'));
  await vscode.open('maps/loans.txt');
  await lens('and 1 more run').waitFor();
  await vscode.command('File: Reveal Active File in Explorer View');
  await page.keyboard.press('F2');
  await page.locator('.explorer-folders-view input').fill('rules.txt');
  await page.keyboard.press('Enter');
  await page.getByRole('tab', { name: 'rules.txt' }).click();
  await lens('Dismiss').click();
  await expectCount(lens('Caused'), 0);
  await goToSource('rules.txt:2');
  await lens('Caused the failure in chart.trace.json · proven').waitFor();
  await vscode.command('Notifications: Clear All Notifications');

  await lens('Find a Fix').click();
  await button('Start').click();
  await button('Apply').waitFor();
  await expectText(vscode.editor.locator('.span .tag.wrong'), 'Wrong output');
  vscode.write('maps/rules.txt', `Be brief.\n${PROMPT}`);
  await button('rules.txt:2').click();
  await expectText(diff, /Be\sbrief/);
  await vscode.command('View: Close Editor');
  await button('Apply').click();
  await button('Undo').waitFor();
  await page.getByRole('tab', { name: 'rules.txt' }).click();
  await lens('Verify My Edit').first().waitFor();
  await vscode.command('Notifications: Clear All Notifications');
  await lens('Verify My Edit').last().click();
  await press('Start');
  await expectText(toasts, 'Fixed.');
  await lens('Save as Regression Case').last().click();
  await picker.getByRole('button', { name: 'OK' }).click();
  await expectText(toasts, 'culprit verify');
  onTestFinished(() => fs.rmSync(inWorkspace('chart.case.json')));
  const verify = ['verify', 'chart.case.json', '--base-url', model.url];
  expect(await runCli(verify, { cwd: vscode.server.workspace })).toMatchObject({ code: 0 });

  await vscode.command('View: Close Editor');
  await page.getByRole('tab', { name: 'rules.txt' }).click();
  await lens('Fixed').first().waitFor();
  vscode.write('maps/desk.py', 'LOANS = False\n');
  await lens('Verify My Edit').first().waitFor();
  await expectCount(lens('Fixed'), 0);
});

test('a recording opened as text is valid, and a click on a line takes that line’s span', async () => {
  const vscode = await useWorkbench();
  const lines = ['dawn', 'dusk'].map((name, index) =>
    otlp([
      { id: name, name, kind: 'LLM', at: [index, index + 1], input: `At ${name}?`, output: name },
    ]),
  );
  await vscode.open('tides.trace.json', lines.map((line) => JSON.stringify(line)).join('\n'));
  await vscode.span('dawn').click();
  await vscode.command('Culprit: Open as Text');
  await controlsOf(vscode).lens('Localize dusk').waitFor();
  await expectText(vscode.page.locator('.statusbar'), 'JSON Lines');
  await vscode.page
    .locator('.view-line')
    .nth(1)
    .click({ position: { x: 30, y: 8 } });
  await vscode.page.keyboard.press('Shift+F10');
  await vscode.page.getByRole('menuitem', { name: 'Localize Cause' }).click({ delay: 300 });
  await expectText(vscode.span('dusk'), 'Wrong output');
});
