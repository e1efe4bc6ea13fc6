import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '../../support/cli';
import { tempFolder } from '../../support/folders';
import { startScriptedModel, toolCall } from '../../support/scripted-model';

const AGENT = `const messages = [{ role: 'user', content: 'When is the last ferry?' }];
for (let turn = 0; turn < 3; turn += 1) {
  const response = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ model: 'scripted', messages }),
  });
  const { message } = (await response.json()).choices[0];
  const [call] = message.tool_calls ?? [];
  if (!call) { console.log(message.content); break; }
  messages.push(message, { role: 'tool', tool_call_id: call.id, content: 'Summer 2019: 22:40' });
}`;

test('records an agent, and proves its stale tool by repeated runs', async () => {
  const model = await startScriptedModel((prompt, { messages }) => {
    if (prompt.includes('The answer to grade')) {
      return JSON.stringify({ grade: /<answer.*\n.*19:10/.test(prompt) ? 'meets' : 'fails' });
    }
    if (messages.length === 1) return { tool_calls: [toolCall('c1', 'timetable')] };
    return prompt.includes('Summer 2019') ? 'It leaves at 22:40.' : 'It leaves at 19:10.';
  });
  onTestFinished(model.close);
  const cwd = tempFolder({ 'agent.mjs': AGENT });
  const agent = ['--agent', `"${process.execPath}" agent.mjs`, '--base-url', model.url];
  const flags = [
    '--method',
    'ablation',
    '--rubric',
    'Gives the winter time',
    '--concurrency',
    '2',
    '--json',
  ];
  const run = await runCli(['diagnose', ...agent, ...flags], { cwd });
  expect(run.code, run.stderr).toBe(0);
  expect(run.json()).toMatchObject({
    score: 0,
    ablation_calls: 3,
    ablation: { repeated: true },
    culprits: [{ node_name: 'timetable', verdict: 'proven', confidence: 1 }],
  });
  const grades = model.requests.filter(({ body }) => JSON.stringify(body).includes('to grade'));
  expect(grades.length).toBeLessThan(run.json().reruns / 2);
});
