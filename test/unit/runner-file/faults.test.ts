import { expect, test, vi } from 'vitest';
import fs from 'node:fs';
import path from 'node:path';
import { AT, runnerIn } from './support';

const moody = {
  'r.mjs': `import fs from 'node:fs';
export function rerun({ seed }) {
  fs.writeSync(1, '{"value": "printed"}\\n');
  if (seed === 1) throw new Error('no stock');
  if (seed === 2) process.exit(9);
  if (seed === 3) for (fs.writeFileSync('pid', String(process.pid)); ; );
  return seed === 4 ? undefined : 'fine';
}`,
  'r.py': `import os, sys, time
def rerun(seed):
    os.write(1, b'{"value": "printed"}\\n'); sys.stdin.read()
    if seed == 1: raise ValueError("no stock")
    if seed == 2: os._exit(9)
    if seed == 3: time.sleep(600)
    return None if seed == 4 else "fine"`,
};

test.each(Object.entries(moody))('a fault in %s loses only that re-run', async (name, text) => {
  const runner = runnerIn({ [name]: text });
  const results = await Promise.allSettled(
    [1, 2, 4, 5].map((seed) => runner.rerun({}, { ...AT, seed })),
  );
  const lost = (pattern: RegExp) => ({
    reason: { kind: 'attempt', message: expect.stringMatching(pattern) },
  });
  expect(results).toMatchObject([
    lost(/no stock\n.*r\.\w+:4/),
    lost(/exited with code 9.*printed/s),
    lost(/must return the new output/),
    { value: { output: 'fine' } },
  ]);
});

test('a hang ends at the time limit, and the next re-run works', async () => {
  const runner = runnerIn({ 'r.py': moody['r.py'] }, 2500);
  await expect(runner.rerun({}, { ...AT, seed: 3 })).rejects.toThrow('no answer within 2.5 s');
  expect((await runner.rerun({}, AT)).output).toBe('fine');
});

test('cancelling ends a busy process', async () => {
  const runner = runnerIn({ 'r.mjs': moody['r.mjs'] });
  const cancel = new AbortController();
  const busy = runner.rerun({}, { ...AT, seed: 3, signal: cancel.signal });
  const pidFile = path.join(runner.cwd, 'pid');
  await vi.waitFor(() => expect(fs.readFileSync(pidFile, 'utf8')).not.toBe(''), 30_000);
  cancel.abort();
  await expect(busy).rejects.toMatchObject({ name: 'AbortError' });
  expect(() => process.kill(Number(fs.readFileSync(pidFile, 'utf8')), 0)).toThrow('ESRCH');
});

test.each([
  ['r.ts', 'export const rerun = (: string', /Cannot load r\.ts: SyntaxError/],
  ['r.mjs', 'export const other = 1;', /must export a function rerun/],
  ['r.py', 'import not_installed_here', /not_installed_here.*CULPRIT_PYTHON/s],
])('%s that cannot be used stops the work', async (name, text, message) => {
  await expect(runnerIn({ [name]: text }).rerun({}, AT)).rejects.toMatchObject({
    kind: 'runner',
    message: expect.stringMatching(message),
  });
});

test('another language is refused before anything runs', () => {
  expect(() => runnerIn({ 'r.rb': '' })).toThrow('JavaScript, TypeScript or Python');
});

test("an error does not quote the environment's keys", async () => {
  vi.stubEnv('STOCK_API_KEY', 'plain-key-0123456789');
  const runner = runnerIn({
    'r.mjs': 'export function rerun() { throw Error(`no ${process.env.STOCK_API_KEY}`); }',
  });
  await expect(runner.rerun({}, AT)).rejects.toThrow('no [secret]');
  vi.unstubAllEnvs();
});
