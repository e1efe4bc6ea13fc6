import { expect, onTestFinished, test } from 'vitest';
import {
  eventually,
  expectAccessible,
  expectCount,
  expectInView,
  expectText,
  useWorkbench,
} from '../support/journey';
import { hire } from '../support/conversations';
import { HARBOUR, otlp, stocktake } from '../support/traces';

test('graph, timeline and loops share filters, selection, keys and the menu', async () => {
  const vscode = await useWorkbench();
  const { editor, page, span, pane, button } = vscode;
  await vscode.open('harbour.trace.json', HARBOUR);
  const [tide, wind] = [await span('tide').boundingBox(), await span('wind').boundingBox()];
  expect(tide?.y).toBe(wind?.y);
  expect(tide?.x).toBeLessThan(Number(wind?.x));
  await expectCount(span('parser'), 0);
  await button('Show plumbing').click();
  await expectCount(span('parser'), 1);
  await button('Show plumbing').click();
  await expectCount(span('parser'), 0);

  await vscode.chooseFromMenu(span('advise'), 'Show Only What Fed This Span');
  await expectCount(span('audit'), 0);
  await expectCount(span('tide'), 1);
  await button('Show all').click();
  await expectCount(span('audit'), 1);

  await vscode.tab('Timeline').click();
  await span('tide').click();
  await page.keyboard.press('ArrowDown');
  await expectText(pane('Span'), /read_wind.*force 6/s);
  await vscode.chooseFromMenu(span('wind'), 'Localize Cause');
  await vscode.pick('Its result');
  await expectText(span('advise'), 'Wrong output');
  await expectAccessible(vscode);

  await vscode.command('Culprit: Show Loops');
  await expectText(editor.locator('.turn'), /Read.*read_tides.*read_wind.*advise/s);
  await expectAccessible(vscode);
  await vscode.chooseFromMenu(span('tide'), 'Copy as Markdown');
  await eventually(vscode.clipboard).toContain('High water');

  await vscode.tab('Graph').click();
  await button('Fold harbour_agent').click();
  await expectCount(span('audit'), 0);
  await expectText(span('tide'), 'Guess');
});

test('search reaches into folded turns, and the place survives a reload', async () => {
  const vscode = await useWorkbench();
  const { editor, page, pane } = vscode;
  const result = (shelf: number) => (shelf === 42 ? 'One cracked amphora.' : `${shelf} jars.`);
  await vscode.open('cellar.trace.json', stocktake(300, result));
  await editor.locator('.card', { hasText: 'The cellar holds' }).waitFor();
  expect(await editor.locator('.card').count()).toBeLessThan(100);
  const found = editor.locator('.card[aria-current=true]', { hasText: 'amphora' });

  await vscode.command('Culprit: Search This Run');
  await expectCount(editor.locator('#search-field:focus'), 1);
  await page.keyboard.type('AMPHORA');
  await expectText(editor.locator('.folded .tag.hit'), '1 result');
  await page.keyboard.press('Enter');
  await found.click();
  await expectText(pane('Span').locator('mark.hit'), 'amphora');
  await vscode.screenshot('search');

  await vscode.open('notes.txt', 'Something else.');
  await page.getByRole('tab', { name: 'cellar.trace.json' }).dblclick();
  await found.waitFor();
  await Promise.all([page.waitForEvent('load'), vscode.command('Developer: Reload Window')]);
  await found.click();
});

test('a file of many runs lists its failures first, and refreshes', async () => {
  const vscode = await useWorkbench();
  const { editor, picker } = vscode;
  const runs = (count: number) =>
    otlp(
      Array.from({ length: count }, (_, index) => ({
        run: index + 1,
        id: `call${index + 1}`,
        name: `ticket ${index + 1}`,
        kind: 'LLM',
        at: [index * 10, index * 10 + 5],
        input: `Where is the parcel of ticket ${index + 1}?`,
        output: 'On its way.',
        error: index + 1 === 137 ? 'The model timed out.' : undefined,
      })),
    );
  await vscode.open('tickets.trace.json', runs(200));
  await editor.getByRole('row', { name: /ticket 1\b/ }).click();
  await editor.locator('.picker').click();
  await expectText(picker.locator('.monaco-list-row[data-index="0"]'), /ticket 137.*1 error/);
  await vscode.pick('ticket 137');
  await expectText(editor.locator('.card'), 'The model timed out.');
  vscode.write('tickets.trace.json', runs(201));
  await expectText(editor.locator('.run-bar'), 'ticket 137');
  await vscode.button('All Runs').click();
  await expectText(editor.locator('.overview-header'), '201 runs');
});

test('a failed conversation opens at its wrong step, and is compared with a good one', async () => {
  const vscode = await useWorkbench();
  const { editor, page, picker, pane, button } = vscode;
  const failed = hire({ days: 3, chatter: 200 });
  await vscode.open('hire.trace.json', [
    failed,
    hire({ task: 2 }),
    hire({ trial: 1, greeting: 'Hello!' }),
  ]);
  const departure = pane('Expected and actual');
  await expectText(departure, /bikes\[0\]\.days: 2.*bikes\[0\]\.days: 3/);
  await expectInView(departure);
  await expectText(editor.locator('.is-selected .margin'), 'Wrong step');
  await expectText(pane('Findings'), /Failed.*wrong bikes/);
  await expectAccessible(vscode);
  await vscode.screenshot('conversation');
  expect(await editor.locator('.entry').count()).toBeLessThan(100);
  await button(/earlier steps$/).click();
  await expectText(editor.locator('.given.user'), 'Not route 90.');
  await expectText(editor.locator('.passage .strong'), /^route 90$/m);
  await expectInView(editor.locator('.given.user', { hasText: 'Not route 123.' }));

  await button('Compare with another run').click();
  await expectText(picker.locator('[data-index="0"]'), /task 1, trial 1.*good · same task/);
  await page.keyboard.press('Enter');
  await expectText(editor.locator('.compare-heads'), /trial 0.*Failed.*trial 1.*Good/);
  await expectText(editor.locator('.pair.is-current'), /book_bike.*days: 3.*days: 2/);
  await expectAccessible(vscode);
  await vscode.screenshot('compared');
});

test('a run is compared with one from another file', async () => {
  const vscode = await useWorkbench();
  const spoilt = (index: number) =>
    `Shelf ${index} holds ${index * 3} jars.${index === 30 ? ' Mould.' : ''}`;
  vscode.write('full.trace.json', stocktake(40));
  await vscode.open('spoilt.trace.json', stocktake(40, spoilt));
  await vscode.button('Compare with another run').click();
  await vscode.picker.locator('input[type=text]').fill('full');
  await vscode.pick('full.trace.json');
  await expectInView(vscode.editor.locator('.pair.is-current mark', { hasText: 'Mould' }));
});

test('in a narrow editor a search result comes into view', async () => {
  const vscode = await useWorkbench();
  const { editor, page } = vscode;
  const size = page.viewportSize();
  onTestFinished(() => page.setViewportSize(size!));
  await page.setViewportSize({ width: 860, height: 800 });
  await vscode.open('narrow.trace.json', hire());
  await vscode.tab('Graph').click();
  await editor.locator('#search-field input').fill('"late_returns": 0');
  await expectText(editor.locator('search output'), '1 span');
  await page.keyboard.press('Enter');
  await expectInView(editor.locator('mark.hit').first());
});
