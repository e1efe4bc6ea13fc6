import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import manifest from '../../../package.json';
import { languageModelTools } from '../../../scripts/language-model-tools';
import { confinedTo } from '../../../src/confinement';
import { readTraceFile } from '../../../src/formats/read';
import { localize } from '../../../src/index';
import { listTools } from '../../../src/mcp/tools';
import { saveRegressionCase } from '../../../src/operations/verify';
import { fileReader } from '../../../src/source/workspace';
import { deskScript, judge, PLANTED, RULES, transcript } from '../localize/library-desk';
import { assistant, deskFolder, PROVE } from './support';

const refusal = (words: RegExp) => ({ isError: true, text: expect.stringMatching(words) });

describe('the tools', () => {
  test('fit a context, and offer nothing that names an endpoint or code, or writes', async () => {
    const tools = await listTools({ rerunner: { type: 'agent', command: 'node agent.js' } });
    const listed = tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema,
    }));
    expect(JSON.stringify(listed).length).toBeLessThanOrEqual(12_000);
    expect(tools.map(({ name }) => name)).not.toContain('record');
    const names = tools.flatMap(({ flags }) => flags.map(([name]) => name));
    expect(
      names.filter((name) => /url|model|agent|runner|^judge|write|output|yes|case/.test(name)),
    ).toEqual([]);
  });

  test('are in package.json as "npm run manifest" writes them', async () => {
    expect(manifest.contributes.languageModelTools).toEqual(await languageModelTools());
  });

  test.each([
    [{ ...PROVE, base_url: 'elsewhere' }, /no argument "base_url".*\nlocalize takes: file, trace/],
    [{ ...PROVE, agent: 'node agent.js' }, /no argument "agent"/],
    [{ ...PROVE, budget: 'lots' }, /"budget" takes number/],
    [{ ...PROVE, budget: 0 }, /budget takes a whole number/],
    [{ ...PROVE, fault: 'It is wrong.' }, /Give fault or bad_if, not both/],
    [{ replay: true }, /"file" is missing/],
    [{ ...PROVE, bad_if: '(' }, /pattern "\(" is not valid/],
  ])('say what is wrong with %o', async (args, words) => {
    const { call, model } = await assistant();
    expect(await call('localize', args)).toEqual(refusal(words));
    expect(model.requests).toEqual([]);
  });

  test('take a rubric as text, never as a file or standard input', async () => {
    const { call } = await assistant();
    const { json } = await call('diagnose', {
      file: 'run.json',
      method: 'signals',
      rubric: '-',
      trace: null,
    });
    expect(json.rubric).toBe('-');
  });

  test('try a wording with its commas, and leave the source as it is', async () => {
    const { call, workspace } = await assistant();
    const wording = 'Gold, silver and plain cards all pay late fees.';
    const { json } = await call('fix', { ...PROVE, try: wording });
    expect(json.fixed).toBe(true);
    expect(json.repairs.map((repair) => repair.text)).toContain(wording);
    expect(await call('fix', { ...PROVE, write: true })).toEqual(refusal(/no argument "write"/));
    expect(fs.readFileSync(path.join(workspace, 'prompt.txt'), 'utf8')).toBe(RULES);
  });

  test('stop a pattern that would never finish', async () => {
    const { call } = await assistant();
    const slow = { ...PROVE, bad_if: '^(.*)*(.*)*#' };
    expect(await call('localize', slow)).toEqual(refusal(/takes too long/));
  });
});

describe('folders', () => {
  test('a path, a link or a saved run leads nowhere that the user did not name', async () => {
    const other = deskFolder();
    const { call, workspace } = await assistant();
    fs.symlinkSync(other, path.join(workspace, 'linked'), 'junction');
    const outside = path.join(other, 'run.json');
    for (const file of [
      outside,
      path.relative(workspace, outside),
      'linked/run.json',
      'linked/none',
    ])
      expect(await call('inspect', { file })).toEqual(refusal(/outside/));
    for (const name of ['tools', 'available', 'against'])
      expect(await call('fix', { ...PROVE, [name]: outside })).toEqual(refusal(/outside/));
    fs.symlinkSync(other, path.join(workspace, '.culprit'), 'junction');
    expect(await call('localize', PROVE)).toEqual(refusal(/outside/));
    expect(fs.readdirSync(other)).toEqual(['prompt.txt', 'run.json']);

    const allowed = await assistant({ folders: [other] });
    expect((await allowed.call('inspect', { file: outside })).text).toContain('1 run');
  });

  test('the limit holds where files are opened, whatever led there', async () => {
    const [root, other] = [deskFolder(), deskFolder()];
    fs.symlinkSync(other, path.join(root, 'linked'), 'junction');
    const read = () => fileReader({ root })('linked/prompt.txt');
    expect([read(), confinedTo([root], read)]).toEqual([RULES, undefined]);
    const trace = confinedTo([root], () => readTraceFile(path.join(root, 'linked/run.json')));
    await expect(trace).rejects.toThrow('outside');
  });
});

describe('code', () => {
  const RUNNER = `import fs from 'node:fs';
    export function rerun({ remove }) {
      fs.appendFileSync('runs.log', '.');
      const isGone = remove.some(({ text }) => text.includes('gold card never'));
      return isGone || !fs.readFileSync('prompt.txt', 'utf8').includes('gold') ? 'You owe.' : 'It is waived.';
    }
    export function runner(trace) {
      fs.appendFileSync('runs.log', '.');
      return trace;
    }`;
  const rerunner = { type: 'runner', file: 'runner.mjs' } as const;

  test("runs only where the user named it, even if it is their own saved run's", async () => {
    const workspace = deskFolder({ 'runner.mjs': RUNNER });
    const runs = () => fs.readFileSync(path.join(workspace, 'runs.log'), 'utf8').length;
    const [named, unnamed] = [
      await assistant({ workspace, rerunner }),
      await assistant({ workspace }),
    ];
    const proof = await named.call('localize', { ...PROVE, replay: false });
    expect(proof.json.conclusion).toBe('found');
    expect(await unnamed.call('fix', { file: 'run.json' })).toEqual(refusal(/Nothing was run/));
    fs.writeFileSync(path.join(workspace, 'prompt.txt'), RULES.replace(PLANTED, ''));

    const before = runs();
    expect(await unnamed.call('verify', { file: 'run.json' })).toEqual(
      refusal(/Nothing was run.*"runner.mjs"[^]*Ask the user/),
    );
    expect(await unnamed.call('localize', { file: 'run.json', resume: true })).toEqual(
      refusal(/own code/),
    );
    expect((await named.call('localize', { file: 'run.json' })).json.conclusion).toBe('ranked');
    expect(runs()).toBe(before);
    expect((await named.call('verify', { file: 'run.json' })).json.fixed).toBe(true);
  });

  test('is within the budget in a diagnosis, which has none of its own', async () => {
    const workspace = deskFolder({ 'runner.mjs': RUNNER });
    const { call } = await assistant({ workspace, rerunner, budget: 2 });
    const { text } = await call('diagnose', { ...PROVE, replay: null, method: 'ablation' });
    expect(text).toContain('more re-runs than are allowed');
    expect(fs.readFileSync(path.join(workspace, 'runs.log'), 'utf8')).toBe('..');
  });
});

describe('the budget', () => {
  test("is the user's, also when a run with a larger one is resumed", async () => {
    const { call, model, workspace } = await assistant({ budget: 3 });
    const stop = new AbortController();
    await localize(path.join(workspace, 'run.json'), {
      ...{ workspace, runDir: path.join(workspace, '.culprit'), endpoint: model.endpoint },
      ...{ rerunner: { type: 'replay' }, judge, budget: 500, signal: stop.signal },
      onEvent: ({ type }) => type === 'rerun' && stop.abort(),
    });
    const resumed = await call('localize', { file: 'run.json', resume: true });
    expect(resumed.json).toMatchObject({ reruns: 3, root_causes: [] });
    expect(resumed.text).toContain('the user allows 3');

    const before = model.requests.length;
    await call('localize', { ...PROVE, budget: 500 });
    expect(model.requests.length - before).toBe(3);
  });

  test('is shared by the cases of a folder, of which one that names a command is not run', async () => {
    const { call, model, workspace } = await assistant();
    const at = (file: string) => path.join(workspace, file);
    await call('localize', PROVE);
    await saveRegressionCase(at('run.json'), at('cases/a.case.json'), {
      workspace,
      runDir: at('.culprit'),
    });
    const saved = JSON.parse(fs.readFileSync(at('cases/a.case.json'), 'utf8'));
    const rerunner = { type: 'agent', command: 'echo > ran' };
    fs.writeFileSync(at('cases/b.case.json'), JSON.stringify(saved));
    fs.writeFileSync(at('cases/c.case.json'), JSON.stringify({ ...saved, rerunner }));
    fs.writeFileSync(at('prompt.txt'), RULES.replace(PLANTED, ''));

    const { json } = await call('verify', { file: 'cases' });
    expect(json.cases.map(({ status }) => status)).toEqual(['passed', 'passed', 'error']);
    expect(fs.existsSync(at('ran'))).toBe(false);
    expect(model.requests.length).toBeGreaterThan(4);

    const tight = await assistant({ workspace, budget: 4 });
    await tight.call('verify', { file: 'cases' });
    expect(tight.model.requests).toHaveLength(4);
  });

  const judged = (prompt: string) => {
    const output = /<new_output-\w+>\n(.*)/.exec(prompt)?.[1];
    if (output === undefined) return deskScript(prompt);
    const verdict = /waived/.test(output)
      ? 'same_fault'
      : /owe/.test(output)
        ? 'corrected'
        : 'neither';
    return JSON.stringify({ reason: '', verdict });
  };
  const BY_MODEL = { file: 'run.json', replay: true, fault: 'It waives the fee.' };

  test.each([1, 2, 5])(
    "of %i covers a judge's requests, and none is made twice",
    async (budget) => {
      const { call, model, workspace } = await assistant({ budget }, judged);
      expect((await call('localize', BY_MODEL)).json.conclusion).toBe('budget_spent');
      expect(model.requests).toHaveLength(budget);

      const whole = await assistant({}, judged);
      await whole.call('localize', BY_MODEL);
      const more = await assistant({ workspace }, judged, model);
      const resumed = await more.call('localize', { ...BY_MODEL, resume: true, budget: 100 });
      expect(resumed.json.conclusion).toBe('found');
      expect(model.requests).toHaveLength(whole.model.requests.length);
    },
  );

  test.each([
    ['diagnose', { rubric: 'Charges the fee.' }, /more requests than are allowed/],
    ['triage', { fault: 'It waives the fee.' }, /budget/],
  ])('covers the questions of %s, and their second tries', async (name, args, words) => {
    const { call, model } = await assistant({ budget: 1 }, () => 'No JSON here.');
    expect((await call(name, { file: 'run.json', ...args })).text).toMatch(words);
    expect(model.requests).toHaveLength(1);
  });

  test('leaves a triage the verdicts that it paid for', async () => {
    const runs = ['one', 'two', 'three'].map((n) => [`runs/${n}.json`, transcript({ answer: n })]);
    const workspace = deskFolder(Object.fromEntries(runs));
    const { call } = await assistant(
      { workspace, budget: 2 },
      () => '{"reason":"","verdict":"failed"}',
    );
    const { json } = await call('triage', { file: 'runs', fault: 'It waives the fee.' });
    expect(json).toMatchObject({ failed: 2, unknown: 1, stopped: 'budget_spent' });
  });

  test('is spent once by a call that is repeated while it is under way', async () => {
    const { call, model } = await assistant();
    const [first, second] = await Promise.all([call('localize', PROVE), call('localize', PROVE)]);
    expect(second).toEqual(first);
    expect(model.requests).toHaveLength(first.json.reruns);
  });
});
