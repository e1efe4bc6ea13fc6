// "Choose Model" changes settings and secrets, so it has a VS Code of its own.
import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ferry } from '../unit/diagnose/support';
import { refuses, says, serve } from '../unit/apis/server';
import { deskScript, RULES, transcript } from '../unit/localize/library-desk';
import { eventually, expectCount, expectText } from './support/journey';
import { startWithLanguageModels } from './support/language-models';
import { FERRY_OPINIONS } from './support/opinions';
import { stocktake } from './support/traces';

const KEY = 'harbour-key-1234';

let vscode: Awaited<ReturnType<typeof startWithLanguageModels>>;

/** An endpoint that wants the key for everything but its list of models. */
const guardedEndpoint = () =>
  serve(({ path, headers }) => {
    if (path === '/models') return { body: { data: [{ id: 'tide-small' }, { id: 'tide-large' }] } };
    const isKnown = headers.authorization === `Bearer ${KEY}`;
    return isKnown ? says('The cellar holds 12 jars.') : refuses(401, { message: 'Who are you?' });
  });

async function type(placeholder: string | RegExp, text: string) {
  const input = vscode.picker.getByPlaceholder(placeholder);
  await input.fill(text);
  await input.press('Enter');
}

/** Enter comes before the extension hears of the text, as after a paste on a slow link. */
const pasteAndEnter = (placeholder: string, text: string) =>
  vscode.picker.getByPlaceholder(placeholder).evaluate((input: HTMLInputElement, value) => {
    input.value = value;
    input.dispatchEvent(new Event('input', { bubbles: true }));
    const enter = { key: 'Enter', code: 'Enter', keyCode: 13, bubbles: true, cancelable: true };
    input.dispatchEvent(new KeyboardEvent('keydown', enter));
  }, text);

async function enterEndpoint(baseUrl: string, key: string, model: string) {
  await type('http://localhost:8080/v1', baseUrl);
  await type(/^API key/, key);
  await vscode.picker.getByPlaceholder('Pick a model').waitFor();
  await vscode.screenshot('choose-model-list');
  await pasteAndEnter('Pick a model', model);
}

async function chooseEndpoint(...answers: Parameters<typeof enterEndpoint>) {
  await vscode.command('Culprit: Choose Model');
  await vscode.pick('Custom URL');
  await vscode.pick('Re-runs and analysis');
  await enterEndpoint(...answers);
}

const settingsText = () =>
  ['Machine', 'User']
    .map((scope) => fs.readFileSync(`${vscode.server.home}/data/${scope}/settings.json`, 'utf8'))
    .join('\n');

/** Read from the list, because VS Code shows no toast for a notice that follows others closely. */
async function expectNotice(text: string) {
  await eventually(async () => {
    const list = vscode.page.locator('.notifications-center');
    if (!(await list.isVisible())) await vscode.page.locator('#status\\.notifications').click();
    return list.textContent();
  }).toMatch(text);
  await vscode.command('Notifications: Clear All Notifications');
}

async function expectFailedTest(text: string) {
  const dialog = vscode.page.locator('.monaco-dialog-box');
  await expectText(dialog, text);
  await vscode.screenshot('choose-model-failed');
  await dialog.getByRole('button', { name: 'Cancel' }).click();
}

async function callTool(name: string, input: object, question?: string) {
  const answer = `${vscode.server.workspace}/answer.txt`;
  fs.writeFileSync(answer, '');
  vscode.write('call.json', { name: `culprit_${name}`, input });
  await vscode.command('Scripted: Call Tool');
  if (question) {
    const dialog = vscode.page.locator('.monaco-dialog-box');
    await expectText(dialog, question);
    await dialog.getByRole('button', { name: 'Yes' }).click();
  }
  await eventually(() => fs.readFileSync(answer, 'utf8')).not.toBe('');
  return fs.readFileSync(answer, 'utf8');
}

describe('Choose Model', () => {
  beforeAll(async () => {
    vscode = await startWithLanguageModels(FERRY_OPINIONS);
  }, 900_000);
  afterAll(() => vscode?.stop());

  test('opens when a proof needs a model, and the re-runs carry its key', async () => {
    onTestFinished(vscode.closeAll);
    const { baseUrl, requests } = await guardedEndpoint();
    await vscode.open('cellar.trace.json', stocktake(1));
    await vscode.button('Localize Cause').click();
    await vscode.button('Prove It').click();
    await vscode.button('Advanced').click();
    await vscode.editor.getByRole('textbox', { name: 'Wrong if it matches' }).fill('12 jars');
    await vscode.button('Review Plan').click();
    await vscode.pick('Custom URL');
    await enterEndpoint(baseUrl, KEY, 'recorded');
    await vscode.button('Start').click();

    // The first request only checks the key.
    const rerun = () => requests.findLast(({ path }) => path === '/chat/completions');
    await eventually(() => rerun()?.body.model).toBe('counter');
    expect(rerun()?.headers.authorization).toBe(`Bearer ${KEY}`);
    expect(settingsText()).toContain(baseUrl);
    expect(settingsText() + vscode.server.logs()).not.toContain(KEY);
  });

  test('keeps a key for its own endpoint alone, until it is forgotten', async () => {
    const [first, second] = [await guardedEndpoint(), await guardedEndpoint()];
    await chooseEndpoint(first.baseUrl, KEY, 'tide-large');
    await expectNotice(`will use tide-large at ${first.baseUrl} for re-runs and analysis`);

    await chooseEndpoint(second.baseUrl, '', 'tide-large');
    await expectFailedTest('Who are you?');
    expect(JSON.stringify(second.requests)).not.toContain(KEY);
    expect(settingsText()).not.toContain(second.baseUrl);

    await chooseEndpoint(first.baseUrl, '', 'unlisted');
    await expectNotice('will use unlisted');

    await vscode.command('Culprit: Forget Keys');
    await expectNotice('has forgotten its keys');
    await chooseEndpoint(first.baseUrl, '', 'tide-small');
    await expectFailedTest('refused access');
  });

  test('agent mode proves a cause with the chosen model and key, and shows the span', async () => {
    onTestFinished(vscode.closeAll);
    const { baseUrl } = await serve(({ path, headers, body }) => {
      if (path === '/models') return { body: { data: [{ id: 'desk' }] } };
      const isKnown = headers.authorization === `Bearer ${KEY}`;
      return isKnown ? says(deskScript(JSON.stringify(body))) : refuses(401, { message: 'Who?' });
    });
    await chooseEndpoint(baseUrl, KEY, 'desk');
    await expectNotice('will use desk');
    vscode.write('desk.json', transcript());
    vscode.write('rules.txt', RULES);

    const proof = { file: 'desk.json', replay: true, bad_if: 'waived', good_if: 'owe' };
    const answer = await callTool('localize', proof, 'up to 100 requests');
    expect(answer).toMatch(/PROVEN CAUSE[^]*gold card never[^]*rules\.txt:3/);
    expect(await callTool('inspect', { file: '../data/User/settings.json' })).toContain('outside');

    expect(await callTool('show', { file: 'desk.json', span: 'm2.0' })).toContain('is open');
    // The last call, at which a proof opens, quotes this result too.
    await expectText(vscode.pane('Span'), /^(?!.*fee is waived).*twelve days overdue/s);
    await vscode.screenshot('agent-mode-show');
  });

  test("offers VS Code's own models for analysis, and tests them", async () => {
    await vscode.command('Culprit: Choose Model');
    await vscode.picker.getByText('scripted/steady').waitFor();
    await vscode.screenshot('choose-model');
    await vscode.pick('Spent');
    await expectFailedTest('quota may be spent');

    await vscode.command('Culprit: Choose Model');
    await vscode.pick('Steady');
    await expectNotice('will use Steady in VS Code (scripted) for analysis');
    expect(settingsText()).toMatch(/"culprit.analysis.source": ?"vscode"/);
  });

  test('one of them diagnoses a run, with no key', async () => {
    const { editor, button, pane } = vscode;
    await vscode.open('ferry.trace.json', ferry);
    await button('Diagnose').click();
    await button('Look Deeper').click();
    await editor.getByRole('textbox', { name: 'Score of this run' }).fill('0.4');
    await button('Review Plan').click();
    await expectText(pane('Findings'), 'Steady in VS Code (scripted)');
    await button('Start').click();
    await editor.getByText('How it was weighed').first().click();
    await expectText(pane('Findings'), /not proof.*timetable.*critic 0\.80.*1 of 3 met/s);
    await expectText(vscode.span('times'), '#1 Guess');
    await expectCount(editor.locator('.proven, .is-proven'), 0);
    await vscode.screenshot('diagnosed-guesses');
  });
});
