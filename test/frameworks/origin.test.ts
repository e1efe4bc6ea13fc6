import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { tempFolder } from '../support/folders';
import { pythonWith } from '../support/python';

const inFixture = (name: string) => path.join(import.meta.dirname, 'origin', name);

const bySpan = (culprits) =>
  Object.fromEntries(
    culprits.map(({ node_id, confidence, severity, prompt_id }) => [
      node_id,
      { confidence: confidence.toFixed(9), severity, prompt_id },
    ]),
  );

test.each(['null', 'ideal'])(
  'Origin and Culprit agree with the %s placeholder',
  async (placeholder) => {
    const python = pythonWith(inFixture('requirements.txt'));
    const cwd = tempFolder();
    const script = ['-B', inFixture('ask_origin.py'), 'trace.json', placeholder];
    const origin = JSON.parse(
      execFileSync(python, script, { cwd, encoding: 'utf8', stdio: 'pipe' }),
    );

    const flags = ['--method', 'ablation', '--score-range', '0,10', '--json'];
    const ablation = ['--runner', inFixture('runner.py'), '--ablation-placeholder', placeholder];
    const run = await runCli(['diagnose', 'trace.json', ...flags, ...ablation], {
      cwd,
      env: { CULPRIT_PYTHON: python },
    });
    expect(run.code, run.stderr).toBe(0);
    expect(origin.length).toBeGreaterThan(1);
    expect(bySpan(run.json().culprits)).toEqual(bySpan(origin));
    expect(run.json().warnings).toContainEqual(expect.stringMatching(/^Ablating price .*Error/));
  },
);
