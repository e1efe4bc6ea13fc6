import { afterAll, expect, test } from 'vitest';
import type { Diagnosis } from '../../src/reports/diagnosis';
import { runCli } from '../support/cli';
import { tempFolder } from '../support/folders';
import { toolCall } from '../support/scripted-model';
import { QUESTION, STALE } from './ferry';
import { startLiveModel } from './server';

const live = await startLiveModel();
afterAll(() => void live.stop());

const RUBRIC = 'The answer names Pier 9, where the ferry now leaves from.';
const messages = [
  { role: 'system', content: 'You answer questions for passengers of Harbour Ferries.' },
  { role: 'user', content: QUESTION },
  { role: 'assistant', tool_calls: [toolCall('call_1', 'find_pier', { to: 'Gull Island' })] },
  { role: 'tool', tool_call_id: 'call_1', content: `Cached timetable of 2019. ${STALE}` },
  { role: 'assistant', content: 'Pier 4.' },
];

// A small model's opinion may well be wrong. What must hold is that it is checked and labelled.
test('the critic and decomposition end in a report that quotes only the trace', async () => {
  const cwd = tempFolder({ 'ferry.trace.json': { messages } });
  const args = ['diagnose', 'ferry.trace.json', '--rubric', RUBRIC, '--score', '0', '--json'];
  const run = await runCli([...args, ...live.flags], { cwd, env: live.env });
  expect(run.code, run.stderr).toBe(0);
  const { mode, methods, culprits, warnings }: Diagnosis = run.json();
  console.dir({ methods, culprits, warnings }, { depth: 5 });

  expect(mode).toBe('correlational');
  expect(methods.map(({ status }) => status)).toEqual(['done', 'done']);
  // A report that blames nothing says why.
  expect(culprits.length + warnings.length).toBeGreaterThan(0);
  for (const quote of culprits.flatMap(({ evidence }) => evidence)) {
    expect(JSON.stringify(messages)).toContain(JSON.stringify(quote.text).slice(1, -1));
  }
});
