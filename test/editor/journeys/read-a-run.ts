import { expect, test } from 'vitest';
import {
  eventually,
  expectAccessible,
  expectCount,
  expectText,
  useWorkbench,
} from '../support/journey';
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
  await expectText(editor.locator('.folded .tag.hit'), '2 results');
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
  await vscode.button('Run 1 of 200').click();
  await expectText(picker.locator('.monaco-list-row[data-index="0"]'), /ticket 137.*1 error/);
  await vscode.pick('ticket 137');
  await expectText(editor.locator('.card'), 'The model timed out.');
  vscode.write('tickets.trace.json', runs(201));
  await expectText(editor.locator('.picker'), 'Run 137 of 201');
});

test('two runs are compared at their first difference', async () => {
  const vscode = await useWorkbench();
  const { page } = vscode;
  const spoilt = (index: number) =>
    `Shelf ${index} holds ${index * 3} jars.${index === 30 ? `${' Dust.'.repeat(60)} Mould.` : ''}`;
  vscode.write('full.trace.json', stocktake(40));
  await vscode.open('spoilt.trace.json', stocktake(40, spoilt));
  await vscode.button('Compare with another run').click();
  await vscode.picker.locator('input[type=text]').fill('full');
  await vscode.pick('full.trace.json');
  await page.getByRole('tab', { name: 'full.trace.json ↔ spoilt.trace.json' }).waitFor();
  // The end of a long line is on the screen only if lines wrap.
  const lastLine = page.locator('.editor.modified .view-line', { hasText: 'Mould' });
  await expectText(lastLine, /^(?!.*Shelf).*Mould/);
  await vscode.screenshot('compared');
});
