import path from 'node:path';
import { expect, test } from 'vitest';
import { formatReport, triage } from '../../../src';
import { BIRTHDAY, deskRun, evaluation, NOTES, PROMPT } from '../../support/cinema';
import { runCli } from '../../support/cli';
import { tempFolder } from '../../support/folders';
import { toolCall } from '../../support/scripted-model';
import { assistant, calling, result, user } from '../../support/transcripts';

const chat = (answer: string) => ({
  messages: [user('When is the late show?'), assistant(answer)],
});
const sizes = ({ groups }) => groups.map(({ title, runs }) => [title, runs.length]);
const withTurns = (run, ...turns) => ({
  ...run,
  reward: 0,
  traj: [...run.traj.slice(0, 2), ...turns],
});

test('failures are grouped by their wrong step, whatever else the folder holds', async () => {
  const seat = (task: number) => ({
    ...withTurns(
      deskRun(task, NOTES.plain),
      calling(toolCall('c', 'swap_ticket', { seat: 'B' })),
      result('c', 'ok'),
      assistant('Swapped.'),
    ),
    info: { task: { actions: [{ name: 'swap_ticket', kwargs: { seat: 'A' } }] } },
  });
  const folder = tempFolder({
    'a/desk.json': [...evaluation({ birthday: 3, plain: 2 }), seat(10), seat(11)],
    'b/chat.json': chat('At ten.'),
    'b/broken.json': '{"messages": [',
    'notes.txt': 'No trace.',
  });
  const report = await triage(folder);
  expect(report).toMatchObject({ runs: 8, failed: 5, good: 2, unknown: 1, mode: 'correlational' });
  expect(sizes(report)).toEqual([
    ['Calls swap_ticket when it should not', 3],
    ['Calls swap_ticket with the wrong seat', 2],
  ]);
  expect(report.groups[0].runs[0]).toMatchObject({ name: 'task 0, trial 0', span_id: 'm2' });
  expect(report.unreadable).toEqual([
    {
      file: expect.stringMatching(/broken\.json$/),
      problem: expect.stringContaining('not valid JSON'),
    },
  ]);
  expect(report.rows.filter(({ group }) => group)).toHaveLength(5);
  expect(report.rows.at(-1)).toMatchObject({ name: 'chat.json', outcome: 'unknown' });
});

test("it shows what a group's runs share, but not what the trials of one task do", async () => {
  const triageOf = (runs) => triage(tempFolder({ 'eval.json': runs }));
  const [{ shared }] = (await triageOf(evaluation({ birthday: 8, plain: 30 }))).groups;
  expect(shared).toContainEqual({
    text: 'The user says "birthday"',
    runs: 8,
    others: 0,
    of_others: 30,
  });
  const trials = [0, 1, 2, 3].map((trial) => deskRun(99, NOTES.birthday, { trial }));
  expect((await triageOf([...trials, ...evaluation({ plain: 30 })])).groups[0].shared).toEqual([]);
});

test('a task that fails only sometimes is named, and two suites do not share a task 0', async () => {
  const trials = [true, false, false].map((fails, trial) =>
    deskRun(7, NOTES.plain, { trial, fails }),
  );
  const other = { ...deskRun(0, NOTES.plain), reward: 0, info: { task: { actions: [] } } };
  const report = await triage(
    tempFolder({ 'a.json': [deskRun(0, NOTES.plain), ...trials], 'b.json': [other] }),
  );
  expect(report.flaky_tasks).toEqual([{ task: 'task 7', failed: 1, runs: 3 }]);
  expect(report.tasks).toBe(3);
});

test.each([
  [undefined, { failed: 0, good: 0, unknown: 3 }],
  [
    { type: 'patterns', badIf: 'noon' },
    { failed: 1, good: 2, unknown: 0 },
  ],
  [
    { type: 'patterns', badIf: 'noon', goodIf: 'ten' },
    { failed: 1, good: 1, unknown: 1 },
  ],
  [(output: string) => (output.includes('ten') ? 'fixed' : 'same'), { failed: 2, good: 1 }],
])('runs with no score are told apart by the judge %j', async (judge, counts) => {
  const folder = tempFolder({
    '1.json': chat('At noon.'),
    '2.json': chat('At ten.'),
    '3.json': chat('Soon.'),
  });
  expect(await triage(folder, { judge })).toMatchObject(counts);
});

test('against a baseline, it says what newly fails and how the requests differ', async () => {
  const before = PROMPT.replace(`${BIRTHDAY} `, '').replace('upstairs', 'downstairs');
  const counts = { birthday: 2, critic: 1, plain: 2 };
  const folder = tempFolder({
    'old.json': evaluation(counts, before),
    'new.json': evaluation(counts),
  });
  const report = await triage(path.join(folder, 'new.json'), {
    baseline: [path.join(folder, 'old.json')],
  });
  expect(report.baseline.newly_failing.map(({ task }) => task)).toEqual(['task 0', 'task 1']);
  expect(report.baseline.differences).toEqual([
    { in: 'prompt', before: '', after: BIRTHDAY, pairs: 2 },
    {
      in: 'prompt',
      before: 'Popcorn is sold downstairs.',
      after: 'Popcorn is sold upstairs.',
      pairs: 2,
    },
  ]);
  expect(formatReport(report)).toContain(`prompt: added "${BIRTHDAY}"`);
});

test('the command prints the groups and the next step, and refuses what it cannot use', async () => {
  const cwd = tempFolder({
    'eval.json': evaluation({ birthday: 2, plain: 1 }),
    'empty/notes.txt': '',
  });
  const { stdout, code } = await runCli(['triage', 'eval.json'], { cwd });
  expect(code).toBe(0);
  expect(stdout).toMatch(/^2 of 3 runs failed\.[^]*culprit fix eval.json --group \w{6}/);
  const refused = await runCli(['triage', 'eval.json', '--agent', 'node a.js'], { cwd });
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('Replay them') });
  await expect(triage(path.join(cwd, 'empty'))).rejects.toThrow('There is no trace file in');
  await expect(triage(cwd, { rerunner: { type: 'agent', command: 'x' } })).rejects.toThrow(
    'Replay them',
  );
});

test('a demand explains a missing action only while it is unmet', async () => {
  const asks = assistant('I need your booking number first.');
  const ends = assistant('The film lasts two hours.');
  const looksUp = [calling(toolCall('c', 'get_booking')), result('c', 'Seat 2')];
  const runs = [
    withTurns(deskRun(1, NOTES.plain), asks, user('I lost it.'), ends),
    withTurns(deskRun(2, NOTES.plain), asks, user('It is 77.'), ...looksUp, ends),
  ];
  expect(sizes(await triage(tempFolder({ 'eval.json': runs })))).toEqual([
    ['Demands the booking number instead of acting', 1],
    ['Ends without doing what it should', 1],
  ]);
});

test("a title that ends in an error's own full stop is not given a second", async () => {
  const failing = (task: number) => ({
    reward: 0,
    task_id: task,
    traj: [
      user('Swap?'),
      calling(toolCall('c', 'get_seats')),
      result('c', 'Error: The hall is closed.'),
    ],
    info: {},
  });
  const folder = tempFolder({ 'eval.json': [failing(1), failing(2)] });
  expect((await triage(folder)).summary).toMatch(/ The hall is closed\.$/);
});
