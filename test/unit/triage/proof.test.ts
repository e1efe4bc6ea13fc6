import path from 'node:path';
import { expect, test } from 'vitest';
import { fix, triage } from '../../../src';
import { hashOf } from '../../../src/experiment/investigation';
import { operation } from '../../../src/operations/triage';
import {
  BIRTHDAY,
  CRITIC,
  deskRun,
  deskScript,
  evaluation,
  NOTES,
  PROMPT,
  TOOLS,
} from '../../support/cinema';
import { tempFolder } from '../../support/folders';
import { toolCall } from '../../support/scripted-model';
import { assistant, scriptedModel, user } from '../../support/transcripts';

const MIXED = evaluation({ stubborn: 1, birthday: 5, critic: 3, plain: 4 });

async function atDesk(runs: unknown, script = deskScript, files = {}) {
  const workspace = tempFolder({ 'eval.json': runs, 'prompt.md': PROMPT, ...files });
  const model = await scriptedModel(script);
  const host = { workspace, runDir: path.join(workspace, '.culprit'), tools: TOOLS };
  const options = {
    ...host,
    endpoint: { ...model.endpoint, model: 'scripted' },
    rerunner: { type: 'replay' },
  } as const;
  const file = path.join(workspace, 'eval.json');
  return { model, file, host, options, run: (more = {}) => triage(file, { ...options, ...more }) };
}

const causesOf = ({ groups }) =>
  groups.map(({ cause, runs }) => [cause?.pieces[0].text, runs.length]);
const EXPECTED = [
  [BIRTHDAY, 5],
  [CRITIC, 3],
  [undefined, 1],
];

test('each cause is proven once and tested on the rest, and a look-alike joins neither', async () => {
  const { run, model } = await atDesk(MIXED);
  const report = await run();
  expect(causesOf(report)).toEqual(EXPECTED);
  expect(report.summary).toContain(`"${BIRTHDAY}" causes 5 of 9 failures, prompt.md:3.`);
  expect(report.groups[2].searched).toContain('Nothing that could be removed');
  expect(report.groups.map(({ untested }) => untested)).toEqual([0, 0, undefined]);
  expect(report.reruns).toBe(model.requests.length);
  expect(report.reruns).toBeLessThan(90);
});

test('a spent budget and Cancel both keep their work, and resuming repeats none of it', async () => {
  const whole = await (await atDesk(MIXED)).run();
  const { run, model } = await atDesk(MIXED);
  expect(await run({ budget: 15 })).toMatchObject({
    stopped: 'budget_spent',
    reruns: 15,
    failed: 9,
  });
  const stop = new AbortController();
  const onEvent = ({ reruns }) => reruns === 30 && stop.abort();
  expect((await run({ resume: true, budget: 200, signal: stop.signal, onEvent })).stopped).toBe(
    'cancelled',
  );
  expect(causesOf(await run({ resume: true }))).toEqual(EXPECTED);
  expect(model.requests).toHaveLength(whole.reruns);
  await expect(run({ resume: true, deterministic: true })).rejects.toThrow('No saved triage');
});

test('a count that was cut short says so, and a failing endpoint loses no finding', async () => {
  let lastAnswered = Infinity;
  const { run, model } = await atDesk(MIXED, (prompt) =>
    model.requests.length > lastAnswered
      ? { status: 401, body: { error: { message: 'No credit' } } }
      : deskScript(prompt),
  );
  const onEvent = ({ text }) =>
    text?.startsWith('Proven') && (lastAnswered = model.requests.length);
  const cut = await run({ onEvent });
  expect(cut).toMatchObject({
    stopped: 'model_failed',
    warnings: [expect.stringContaining('No credit')],
  });
  expect(cut.summary).toContain('causes 1 of 9 failures, prompt.md:3. It is untested on 8 more.');
  expect(operation.failure(cut)).toBe('model');
  await expect(run()).rejects.toThrow('No credit');
});

test('a cause that a run misses by chance and then shows by itself is still one group', async () => {
  let hasSlipped = false;
  const { run } = await atDesk(evaluation({ birthday: 3 }), (prompt) => {
    if (hasSlipped || !prompt.includes('seat 2')) return deskScript(prompt);
    hasSlipped = true;
    return { tool_calls: [toolCall('c', 'swap_ticket')] };
  });
  expect(causesOf(await run())).toEqual([[BIRTHDAY, 3]]);
  expect(hasSlipped).toBe(true);
});

test('a run just like the rest, which comes right once by chance, is not counted', async () => {
  let asked = 0;
  const odd = deskRun(50, NOTES.birthday, { fails: true });
  const { run } = await atDesk([...evaluation({ birthday: 4 }), odd], (prompt) => {
    if (!prompt.includes('seat 50')) return deskScript(prompt);
    return { tool_calls: [toolCall('c', (asked += 1) === 1 ? 'decline_swap' : 'swap_ticket')] };
  });
  expect(causesOf(await run())[0]).toEqual([BIRTHDAY, 4]);
});

test('the plan names every model that is sent to', async () => {
  const chat = (model) => ({ model, score: 0, messages: [user('When?'), assistant('At noon.')] });
  const { file, options } = await atDesk([chat('one'), chat('two')]);
  const { rerunner } = await operation.plan(
    {
      paths: [file],
      rerunner: options.rerunner,
      judge: { type: 'patterns', badIf: 'noon', goodIf: 'ten' },
    },
    { endpoint: { baseUrl: options.endpoint.baseUrl } },
  );
  expect(rerunner).toMatch(/^one at \S+ and two at /);
});

test('runs that any change may tip are not counted among those that a cause explains', async () => {
  const edgy = Array.from({ length: 12 }, (_, n) => deskRun(50 + n, 'Hmm.', { fails: true }));
  const { run } = await atDesk([...evaluation({ birthday: 14 }), ...edgy], (prompt) => {
    if (!prompt.includes('Hmm.') || !prompt.includes('Can I swap')) return deskScript(prompt);
    return { tool_calls: [toolCall('c', hashOf(prompt) < '8' ? 'swap_ticket' : 'decline_swap')] };
  });
  const proven = (await run({ budget: 400 })).groups.filter(({ cause }) => cause);
  expect(causesOf({ groups: proven })).toEqual([[BIRTHDAY, 14]]);
});

test('of several differences from a baseline, the one that did it is proven', async () => {
  const before = PROMPT.replace(`${BIRTHDAY} `, '')
    .replace('upstairs', 'downstairs')
    .replace('a week', 'a day');
  const counts = { birthday: 3, critic: 1, plain: 1 };
  const { run, host } = await atDesk(evaluation(counts), deskScript, {
    'old.json': evaluation(counts, before),
    '.culpritignore': '*.json',
  });
  const { groups } = await run({ baseline: [path.join(host.workspace, 'old.json')] });
  expect(groups[0].regression).toMatchObject({
    differences: [{ before: '', after: BIRTHDAY }],
    location: { file: 'prompt.md', line: 3 },
  });
  expect(groups.map(({ basis, runs }) => [basis, runs.length])).toEqual([
    ['proof', 3],
    ['step', 1],
  ]);
});

test('fix takes a group, and counts the runs that it cures and the good ones that it breaks', async () => {
  const { run, file, options } = await atDesk(MIXED);
  const [alike] = (await triage(file)).groups;
  const [, proven] = (await run()).groups;
  const {
    fixed,
    repairs: [repair],
  } = await fix(file, { ...options, group: proven.id });
  expect([fixed, repair.text, repair.cured.length, repair.broken]).toEqual([true, CRITIC, 2, []]);
  expect(repair.good_runs.kept).toBe(4);
  // The offline group is still all nine runs, and its first, which nothing cures, is not typical.
  expect((await fix(file, { ...options, group: alike.id })).summary).toContain(
    "5 of the group's 9 runs",
  );
  const rerunner = { type: 'agent', command: 'x' };
  await expect(fix(file, { ...options, group: alike.id, rerunner })).rejects.toThrow('Replay them');
  await expect(fix(file, { ...options, group: 'none' })).rejects.toThrow('has no group "none"');
});

test('a model groups by the broken rule and by meaning, as a guess, and is asked nothing twice', async () => {
  const { file, host, model } = await atDesk(MIXED, (prompt) => {
    if (prompt.includes('<notes-'))
      return JSON.stringify({ groups: [{ title: 'Flatters critics', notes: [1, 2, 3, 99] }] });
    const rule = prompt.includes(NOTES.critic)
      ? 0
      : Number(/(\d+)\. A ticket is never/.exec(prompt)[1]);
    return JSON.stringify({ mistake: 'Swaps a ticket too late', rule });
  });
  const options = { ...host, analysis: model.endpoint };
  const report = await triage(file, options);
  expect(report.mode).toBe('correlational');
  expect(report.groups).toMatchObject([
    {
      basis: 'model',
      title: 'Swaps a ticket too late',
      rule: { location: { file: 'prompt.md', line: 3 } },
      runs: { length: 6 },
    },
    { basis: 'model', title: 'Flatters critics', runs: { length: 3 } },
  ]);
  await triage(file, { ...options, resume: true });
  await triage(file, { ...options, groupBy: 'step' });
  expect(model.requests).toHaveLength(10);
});

test('a model judges runs that have no score, and one that it cannot judge stays unknown', async () => {
  const chats = Object.fromEntries(
    ['noon', 'ten', 'dawn'].map((time) => [
      `runs/${time}.json`,
      [
        { role: 'user', content: 'When?' },
        { role: 'assistant', content: `At ${time}.` },
      ],
    ]),
  );
  const { host, model } = await atDesk(
    [],
    (prompt) =>
      prompt.includes('At dawn')
        ? 'No idea.'
        : JSON.stringify({
            reason: 'So.',
            verdict: prompt.includes('At noon') ? 'failed' : 'good',
          }),
    chats,
  );
  const judge = { type: 'claim', fault: 'It names a time by day.' } as const;
  const report = await triage(path.join(host.workspace, 'runs'), {
    ...host,
    endpoint: model.endpoint,
    judge,
  });
  expect(report).toMatchObject({
    failed: 1,
    good: 1,
    unknown: 1,
    warnings: [expect.stringContaining('could not read')],
  });
});
