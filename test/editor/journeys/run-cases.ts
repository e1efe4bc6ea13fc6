import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { saveRegressionCase } from '../../../src/operations/verify';
import { startScriptedModel } from '../../support/scripted-model';
import { shop } from '../../unit/verify/shop';
import { eventually, expectCount, expectText, useWorkbench } from '../support/journey';
import { controlsOf } from '../support/source-controls';

test('cases are listed, run and cancelled in the Testing view', async () => {
  const vscode = await useWorkbench();
  const { page } = vscode;
  const { dialog, press } = controlsOf(vscode);
  const { saveCases, workspace, at, write, options, sources, judge, broken, WRONG } = await shop();
  await saveCases('cases/deposit.case.json');
  const rerunner = { type: 'agent', command: 'node agent.mjs' } as const;
  const settings = { ...options, sources, judge, rerunner };
  await saveRegressionCase(at('run.json'), at('cases/whole-agent.case.json'), settings);
  write('cases/damaged.case.json', '');
  const folder = path.join(vscode.server.workspace, 'hire');
  fs.cpSync(workspace, folder, { recursive: true });
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  let hangs = false;
  const model = await startScriptedModel((prompt) => {
    if (hangs) return new Promise(() => {});
    return prompt.includes(WRONG) ? 'LENT, since you live next door.' : 'REFUSED';
  });
  onTestFinished(model.close);
  await vscode.useModel(model.url);

  const tree = page.locator('.test-explorer');
  const row = (name: string) => tree.getByRole('treeitem').filter({ hasText: name });
  const expectState = (name: string, state: string) =>
    expectCount(row(name).locator(`.codicon-testing-${state}-icon`), 1);
  // VS Code starts to watch files some time after it opens, so a case is touched until it is seen.
  await eventually(() => {
    vscode.write('hire/cases/damaged.case.json', '');
    return page.waitForTimeout(1000).then(() => page.locator('.codicon-test-view-icon').count());
  }).toBeGreaterThan(0);
  await vscode.command('Testing: Focus on Test Explorer View');
  await expectCount(tree.getByRole('treeitem'), 3);

  await vscode.command('Test: Run All Tests');
  await expectText(dialog, /3 regression cases.*127\.0\.0\.1.*asks to run: node agent\.mjs/s);
  await vscode.screenshot('cases-plan');
  await press('Start');
  await expectText(dialog, 'Its tools really run');
  await press('Cancel');
  expect(model.requests).toEqual([]);

  fs.rmSync(path.join(folder, 'cases/whole-agent.case.json'));
  await expectCount(tree.getByRole('treeitem'), 2);
  async function runAll() {
    await vscode.command('Test: Run All Tests');
    await press('Start');
  }
  await runAll();
  await expectState('deposit', 'passed');
  await expectState('damaged', 'error');

  fs.rmSync(path.join(folder, 'cases/damaged.case.json'));
  await expectCount(tree.getByRole('treeitem'), 1);
  vscode.write('hire/prompt.md', broken);
  await runAll();
  await expectState('deposit', 'failed');
  await vscode.open('hire/cases/deposit.case.json');
  await vscode.command('Test: Peek Output');
  await expectText(page.locator('.test-output-peek .view-lines'), /output\snow.*next\sdoor/s);
  await vscode.screenshot('cases-failed');

  hangs = true;
  const sent = model.requests.length;
  await runAll();
  await eventually(() => model.requests.length).toBeGreaterThan(sent);
  await vscode.command('Test: Cancel Test Run');
  await expectState('deposit', 'skipped');
  await vscode.command('View: Show Explorer');
});
