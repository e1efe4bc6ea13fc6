import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { localizeTrace } from '../../../src/operations/localize';
import { openTrace } from '../../../src/operations/open';
import { runs } from '../../../src/operations/runs';
import { snapshotSources } from '../../../src/operations/source/edits';
import { planVerification, saveRegressionCase, verify } from '../../../src/operations/verify';
import { runCli } from '../../support/cli';
import { tempFolder } from '../../support/folders';
import { desk, judge, SECRET } from './desk';

const replay = { type: 'replay' } as const;

async function localized(more = {}) {
  const made = await desk();
  const opened = await openTrace(made.trace);
  await localizeTrace(opened, { ...made.options, rerunner: replay, judge, ...more });
  made.model.requests.length = 0;
  return { ...made, opened };
}

describe('by replay', () => {
  test('the right edit is fixed, sent with its hole filled, and saved as a run', async () => {
    const { trace, options, edit, model } = await localized();
    edit('never pay a fine', 'pay like anyone');
    expect(await planVerification(trace, options)).toMatchObject({
      budget: 40,
      edits: [{ line: 3 }],
    });
    expect(model.requests).toEqual([]);
    const result = await verify(trace, options);
    expect(result).toMatchObject({
      fixed: true,
      reruns: 7,
      old_output: 'WAIVED',
      new_output: 'CHARGED',
    });
    expect(JSON.stringify(model.requests)).toContain('Regulars such as Ada pay like anyone.');
    expect(runs(options).runs[0]).toMatchObject({
      id: result.run_id,
      command: 'verify',
      status: 'done',
    });
  });

  test.each([
    ['never pay a fine', 'pay nothing', false, 'still_fails'],
    ['one word', 'one word. No exceptions', true, 'fixed'],
    ['const name', 'let name', null, 'nothing_edited'],
    ['never pay a fine', 'pay ${fee}', null, 'edit_not_found'],
  ])('%s → %s is %s', async (from, to, fixed, reason) => {
    const { trace, options, edit, model } = await localized();
    edit(from, to);
    expect((await planVerification(trace, options)).expectedReruns > 0).toBe(fixed !== null);
    expect(await verify(trace, options)).toMatchObject({ fixed, reason });
    expect(model.requests.length > 0).toBe(fixed !== null);
  });

  test('text that moved to an imported file is not taken for deleted', async () => {
    const { trace, options, edit, workspace } = await localized();
    edit('Answer in one word.`', "` + load('closing')");
    fs.writeFileSync(path.join(workspace, 'closing.txt'), 'Answer in one word.');
    expect(await verify(trace, options)).toMatchObject({ fixed: null, reason: 'edit_not_found' });
  });

  test("text that moved to a package's first file is not taken for deleted", async () => {
    const { trace, options, edit, workspace } = await localized();
    edit('Answer in one word.`', "`; import './closing'");
    fs.mkdirSync(path.join(workspace, 'closing'));
    fs.writeFileSync(path.join(workspace, 'closing/index.js'), "add('Answer in one word.');");
    expect(await verify(trace, options)).toMatchObject({ fixed: null, reason: 'edit_not_found' });
  });

  test('an edit to code says that it takes a re-run of the agent', async () => {
    const { trace, options, edit } = await localized();
    edit('const name', 'let name');
    expect((await verify(trace, options)).warnings.join()).toMatch(
      /agent.mjs has also.*re-run of the agent/,
    );
  });

  test('a judge that knows no right answer, a small budget and Cancel cannot tell', async () => {
    const { trace, options, edit } = await localized();
    edit('never pay', 'pay');
    const controller = new AbortController();
    const onEvent = ({ type }: { type: string }) => type === 'rerun' && controller.abort();
    const results = [
      await verify(trace, { ...options, judge: { type: 'patterns', badIf: 'WAIVED' } }),
      await verify(trace, { ...options, budget: 3 }),
      await verify(trace, { ...options, signal: controller.signal, onEvent }),
    ];
    expect(results.map(({ reason }) => reason)).toEqual(['only_changed', 'undecided', 'cancelled']);
    expect(results[1].reruns).toBe(3);
  });

  test('with no earlier finding, the edit is what is unsaved or uncommitted', async () => {
    const { trace, options, edit, source, workspace } = await desk();
    await expect(verify(trace, options)).rejects.toThrow(/no localize run.*give a judge/);
    const buffers = { 'agent.mjs': source().replace('never pay', 'pay') };
    expect((await verify(trace, { ...options, judge, buffers })).fixed).toBe(true);
    const identity = [
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@example.com',
      '-c',
      'commit.gpgsign=false',
    ];
    for (const args of [['init'], ['add', 'agent.mjs'], [...identity, 'commit', '-m', 'start']]) {
      execFileSync('git', args, { cwd: workspace, stdio: 'ignore' });
    }
    edit('never pay', 'pay');
    expect((await verify(trace, { ...options, judge })).fixed).toBe(true);
  });
});

test('a runner file is given the edit as a replacement', async () => {
  const { trace, options, edit, workspace } = await desk();
  const runner =
    "export const rerun = ({ replace }) => (/Ada pay a/.test(replace[0]?.with) ? 'CHARGED' : 'WAIVED');";
  fs.writeFileSync(path.join(workspace, 'runner.mjs'), runner);
  const opened = await openTrace(trace);
  const sources = await snapshotSources(opened, opened.trace.spans.at(-1)!.id, options);
  edit('never pay', 'pay');
  const rerunner = { type: 'runner', file: 'runner.mjs' } as const;
  const { fixed, evidence } = await verify(trace, { ...options, rerunner, judge, sources });
  expect([fixed, evidence.unedited.same]).toEqual([true, 3]);
});

describe('a regression case', () => {
  test('holds no secret or path, and follows the source in another checkout', async () => {
    const { trace, options, workspace, source, model } = await localized();
    const { file } = await saveRegressionCase(
      trace,
      path.join(workspace, 'cases/fine.json'),
      options,
    );
    const saved = fs.readFileSync(file, 'utf8');
    for (const hidden of [SECRET, workspace, model.url]) expect(saved).not.toContain(hidden);
    const exitWith = async (agent: string) => {
      const cwd = tempFolder({ 'cases/fine.json': saved, 'agent.mjs': agent });
      return (await runCli(['verify', 'cases/fine.json', '--base-url', model.url], { cwd })).code;
    };
    expect([
      await exitWith(source().replace('never pay', 'pay')),
      await exitWith(source()),
      await exitWith(''),
    ]).toEqual([0, 1, 4]);
  });

  test.each([
    ['{"culprit_case": 3}', /newer Culprit/],
    ['{"culprit_case": 1, "workspace": 3}', /damaged at workspace/],
    ['{"culprit_case": 1, "work', /damaged/],
  ])('%s is refused', async (text, problem) => {
    await expect(verify(path.join(tempFolder({ 'case.json': text }), 'case.json'))).rejects.toThrow(
      problem,
    );
  });

  test('never overwrites another kind of file', async () => {
    const { trace, options } = await localized();
    await expect(saveRegressionCase(trace, trace, options)).rejects.toThrow(
      /not a regression case/,
    );
  });
});

test("the user's own command runs unasked, and a copied run's or a case's only with consent", async () => {
  const rerunner = { type: 'agent', command: 'node agent.mjs' };
  const { workspace, model, edit } = await localized({
    rerunner,
    deterministic: true,
    finder: 'search',
  });
  const cli = (cwd: string, ...args: string[]) =>
    runCli(['verify', ...args, '--base-url', model.url], { cwd });
  edit('never pay', 'pay');
  expect(await cli(workspace, 'run.json')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('"node agent.mjs"'),
  });
  await cli(workspace, 'run.json', '--save-case', 'case.json');
  const clone = tempFolder();
  fs.cpSync(workspace, clone, { recursive: true, preserveTimestamps: true });
  model.requests.length = 0;
  for (const file of ['run.json', 'case.json']) {
    expect(await cli(clone, file)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--yes'),
    });
  }
  expect(model.requests).toEqual([]);
  expect((await cli(clone, 'case.json', '--yes', '--json')).json()).toMatchObject({
    fixed: true,
    reruns: 1,
  });
});
