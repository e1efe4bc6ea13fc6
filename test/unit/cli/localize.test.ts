import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { runCli, startCli } from '../../support/cli';
import { tempFolder } from '../../support/folders';
import { scriptedModel } from '../../support/transcripts';
import { deskScript, PLANTED, RULES, transcript, WAIVED } from '../localize/library-desk';

const KEY = 'a-key-that-must-never-be-saved';
const proving = (url: string) => [
  'localize',
  'run.json',
  '--replay',
  '--base-url',
  url,
  '--bad-if',
  'waived',
  '--good-if',
  'owe',
];
const workspace = (trace: object = transcript()) =>
  tempFolder({ 'run.json': trace, 'prompt.txt': RULES });

test('proves a cause, saves the run without the key, and shows it again', async () => {
  const [cwd, model] = [workspace(), await scriptedModel(deskScript)];
  const run = await runCli([...proving(model.url), '--output', 'report.md'], {
    cwd,
    env: { CULPRIT_API_KEY: KEY },
  });
  expect(run.code).toBe(0);
  expect(run.stderr).toMatch(
    new RegExp(`^Re-running with scripted at ${model.url}.*\\n.*tokens each`),
  );
  expect(run.stdout).toMatch(
    /PROVEN CAUSE\n.*gold card never.*\n.*fixed 3 of 3.*wrong 3 of 3[^]*prompt\.txt:3/,
  );
  expect(fs.readFileSync(path.join(cwd, 'report.md'), 'utf8')).toContain(`\`\`\`text\n${PLANTED}`);

  const [saved] = (await runCli(['runs', '--json'], { cwd })).json().runs;
  expect(saved).toMatchObject({
    command: 'localize',
    status: 'done',
    reruns: model.requests.length,
  });
  expect((await runCli(['runs', saved.id], { cwd })).stdout).toBe(run.stdout);
  const folder = path.join(cwd, '.culprit/runs', saved.id);
  expect(model.requests[0]?.headers.authorization).toContain(KEY);
  for (const file of fs.readdirSync(folder))
    expect(fs.readFileSync(path.join(folder, file), 'utf8')).not.toContain(KEY);
});

test.skipIf(process.platform === 'win32').each([
  ['SIGKILL', 'interrupted'],
  ['SIGINT', 'cancelled'],
] as const)('after %s the run is %s, and resuming repeats nothing', async (signal, status) => {
  const stuck = new EventTarget();
  let requests = 0;
  const model = await scriptedModel((prompt) => {
    if (++requests !== 5) return deskScript(prompt);
    stuck.dispatchEvent(new Event('request'));
    return new Promise(() => {});
  });
  const cwd = workspace();
  const { child, done } = startCli(proving(model.url), { cwd });
  await once(stuck, 'request');
  child.kill(signal);
  await done;
  const [saved] = (await runCli(['runs', '--json'], { cwd })).json().runs;
  expect(saved).toMatchObject({ status, reruns: 4 });
  fs.appendFileSync(path.join(cwd, '.culprit/runs', saved.id, 'journal.jsonl'), '{"at":"half a li');

  const report = (
    await runCli(['localize', 'run.json', '--resume', '--base-url', model.url, '--json'], { cwd })
  ).json();
  expect(report).toMatchObject({ run_id: saved.id, conclusion: 'found', reruns: requests - 1 });
  const uninterrupted = (await runCli([...proving(model.url), '--json'], { cwd })).json();
  expect(report.reruns).toBe(uninterrupted.reruns);
});

test('an edited trace does not resume the run of the old one', async () => {
  const [cwd, model] = [workspace(), await scriptedModel(deskScript)];
  await runCli([...proving(model.url), '--budget', '2'], { cwd });
  fs.writeFileSync(
    path.join(cwd, 'run.json'),
    JSON.stringify(transcript({ loan: 'Another loan.' })),
  );
  expect(await runCli([...proving(model.url), '--resume'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no saved run'),
  });
});

test('text from a trace cannot drive the terminal', async () => {
  const cwd = workspace(transcript({ loan: `\u001b]0;title\u0007 ${WAIVED}` }));
  const { stdout } = await runCli(['localize', 'run.json'], { cwd });
  expect(stdout).toContain(']0;title');
  expect(stdout).not.toContain('\u001b');
});

describe('bad usage exits with 2 and names the cause', () => {
  test.each([
    [['nonsense'], 'no command "nonsense"'],
    [['localize'], 'Give one trace file'],
    [['localize', 'run.json', '--budgte', '3'], '--budgte'],
    [['localize', 'run.json', '--budget', 'many'], '--budget takes a whole number'],
    [['localize', 'run.json', '--replay', '--agent', 'x'], '--replay or --agent'],
    [['localize', 'run.json', '--replay'], '--base-url'],
    [['localize', 'run.json', '--available', 'run.json'], 'list of {id, text, role?}'],
    [['localize', 'run.json', '--trace', 'nope'], 'no run "nope"'],
    [['runs', '../outside'], 'holds no run'],
  ])('%j', async (args, problem) => {
    const { code, stderr } = await runCli(args, { cwd: workspace() });
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(problem) });
  });
});
