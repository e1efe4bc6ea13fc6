// Which runs count, and as what, in folders as people keep them.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { formatReport, triage } from '../../../src';
import { BIRTHDAY, deskRun, evaluation, NOTES, PROMPT } from '../../support/cinema';
import { tempFolder } from '../../support/folders';
import { llmSpan, spansOf } from '../../support/spans';
import { assistant, system, user } from '../../support/transcripts';

const RUNS = evaluation({ birthday: 3, plain: 2 });
const chat = (question, score, prompt = 'You tell the times of ferries.') => ({
  score,
  messages: [system(prompt), user(question), assistant('At noon.')],
});
const chats = (...scores) => scores.map((score, n) => chat(`When is ferry ${n}?`, score));

const timed = (question) => spansOf(llmSpan({ messages: [user(question)] }, assistant('At noon.')));

test.each([
  ['a copy with its times', { 'a.json': timed('When?'), 'b.json': timed('When?') }, 1, 1],
  ['two questions at one time', { 'a.json': timed('When?'), 'b.json': timed('Where?') }, 2, 0],
  ['two evaluations of a steady agent', { 'a.json': RUNS, 'b.json': RUNS }, 10, 0],
])('a run counts once only if it is surely the same run: %s', async (_, files, runs, notes) => {
  const report = await triage(tempFolder(files));
  expect(report.runs).toBe(runs);
  expect(report.warnings).toHaveLength(notes);
});

test('a baseline inside the folder is no part of it, and tasks that it lacks are counted', async () => {
  const old = evaluation({ birthday: 3, plain: 2 }, PROMPT.replace(`${BIRTHDAY} `, '')).slice(2);
  const folder = tempFolder({ 'new.json': RUNS, 'earlier/old.json': old });
  const report = await triage(folder, { baseline: [path.join(folder, 'earlier')] });
  expect(report).toMatchObject({ runs: 5, flaky_tasks: [], baseline: { tasks: 3 } });
  expect(formatReport(report)).toContain('Not compared, for want of an earlier outcome: 2');
  await expect(triage(folder, { baseline: [folder] })).rejects.toThrow('the baseline itself');
});

test.each([
  [[1, 2, 5], { failed: 0, good: 0, unknown: 3 }, 'reaches 5'],
  [[0, 1, 100], { failed: 1, good: 0, unknown: 2 }, 'reaches 100'],
  [[0, 0.6, 1], { failed: 1, good: 1, unknown: 1 }, '1 run scored between'],
])('scores of %j pass only on a scale of 0 to 1', async (scores, counts, note) => {
  const report = await triage(tempFolder({ 'a.json': chats(...scores) }));
  expect(report).toMatchObject({ ...counts, warnings: [expect.stringContaining(note)] });
});

test("a group is not set against another agent's good runs", async () => {
  const desk = Array.from({ length: 20 }, (_, task) => deskRun(task, NOTES.plain));
  const folder = tempFolder({ 'desk.json': desk, 'ferries.json': chats(0, 0, 0, 0, 0, 0) });
  expect((await triage(folder)).groups).toMatchObject([{ shared: [] }]);
});

test('runs with no recorded question are not one task, and files of one name are told apart', async () => {
  const mute = (score, n) => ({ score, messages: [system('Report.'), assistant(`Report ${n}.`)] });
  const report = await triage(
    tempFolder({ 'x/run.json': mute(0, 1), 'y/run.json': mute(0, 2), 'z/run.json': mute(1, 3) }),
  );
  expect(report).toMatchObject({ tasks: 3, flaky_tasks: [] });
  expect(formatReport(report)).toContain('Runs: x/run.json; y/run.json');
});

test.skipIf(process.platform === 'win32')('a pipe in the folder is not waited for', async () => {
  const folder = tempFolder({ 'a.json': RUNS });
  execFileSync('mkfifo', [path.join(folder, 'live.jsonl')]);
  expect((await triage(folder)).runs).toBe(5);
});
