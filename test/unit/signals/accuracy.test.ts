import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { readLabelledRuns } from '../../bench/accuracy/labelled-runs';
import { scoreTable } from '../../bench/accuracy/scores';
import { tempFolder } from '../../support/folders';
import { startScriptedModel } from '../../support/scripted-model';

const LABELLED = {
  question: 'How tall is the lighthouse?',
  ground_truth: 'the secret height',
  mistake_reason: 'the secret reason',
  mistake_agent: 'Planner',
  mistake_step: '1',
  history: [
    { role: 'human', content: 'How tall is the lighthouse?' },
    { role: 'Planner (thought)', content: 'I recall that it stands 48 metres tall.' },
    { role: 'assistant', name: 'Writer', content: 'It is 48 metres tall.' },
  ],
};

test('steps are compared exactly, and agents apart from steps', () => {
  const agents = Array.from({ length: 20 }, (_, step) => (step % 2 ? 'odd' : 'even'));
  const runs = [1, 1, 4, 19].map((step) => ({
    file: `${step % 2}/run.json`,
    agents,
    step,
    agent: agents[step]!,
  }));
  expect(
    scoreTable(runs, 'ours', [[1], [11, 12, 1], [], [0, 2, 4, 19]])
      .split('\n')
      .slice(2),
  ).toEqual([
    '| ours (95% interval) | 25.0% (4.6 to 69.9) | 50.0% (15.0 to 85.0) | 50.0% (15.0 to 85.0) |',
    '| best constant: steps 1, 4, 19 | 50.0% | 100.0% | 75.0% |',
    '| best constant for each folder | 75.0% | 100.0% | 100.0% |',
    '| last steps | 25.0% | 25.0% | 75.0% |',
    '| random | 5.0% | 15.0% | 50.0% |',
  ]);
});

test('a file of another shape is named', () => {
  const folder = tempFolder({ 'notes.json': { question: 'Why?' } });
  expect(() => readLabelledRuns(folder)).toThrow(/notes\.json is not a Who&When run/);
});

test('a model at any endpoint is scored, and never sees the labels', async () => {
  const culprits = [
    {
      node_id: '1',
      severity: 'primary',
      confidence: 0.9,
      reasoning: 'A guess.',
      fix_type: 'prompt',
    },
  ];
  const model = await startScriptedModel(() => JSON.stringify({ summary: 'A guess.', culprits }));
  onTestFinished(model.close);
  const script = path.join(import.meta.dirname, '../../bench/accuracy/run.ts');
  const flags = ['--method', 'critic', '--base-url', model.url, '--model', 'scripted'];
  const args = ['--import', 'tsx', script, tempFolder({ 'a/1.json': LABELLED }), ...flags];
  const { stdout } = await promisify(execFile)(process.execPath, args);

  expect(stdout).toMatch(/critic \(95% interval\)( \| 100\.0% \(20\.7 to 100\.0\)){3}/);
  const sent = JSON.stringify(model.requests.map(({ body }) => body));
  expect(sent).toContain('48 metres');
  expect(sent).not.toContain('the secret');
});
