import { expect, test } from 'vitest';
import { judgeIn } from './support';

test('takes outcomes, booleans, scores and objects', async () => {
  const judge = judgeIn({ 'j.mjs': 'export const judge = async (out) => JSON.parse(out);' }, '0.4');
  const verdicts = [
    ['other', { outcome: 'other' }],
    [true, { outcome: 'fixed', score: 1 }],
    [false, { outcome: 'same', score: 0 }],
    [0.9, { outcome: 'fixed', score: 0.9 }],
    [0.5, { outcome: 'same', score: 0.5 }],
    [0.1, { outcome: 'other', score: 0.1 }],
    [
      { score: 1, reason: 'right' },
      { outcome: 'fixed', score: 1, reason: 'right' },
    ],
    [null, undefined],
  ];
  for (const [given, read] of verdicts)
    expect(await judge.judge(JSON.stringify(given))).toEqual(read);
  await expect(judge.judge('"pass"')).rejects.toThrow('but it returned "pass"');
  await expect(judge.judge('{"pass":true}')).rejects.toThrow('must return');
  await expect(judge.judge('4')).rejects.toThrow('from 0 to 1');
});

test('a Python judge is given the original', async () => {
  const text = 'def judge(output, original):\n  return "same" if output == original else "other"';
  const judge = judgeIn({ 'j.py': text }, 'Plenty');
  expect(await judge.judge('Plenty')).toEqual({ outcome: 'same' });
  expect(await judge.judge('None left')).toEqual({ outcome: 'other' });
});
