// What the proxy adds to a model call: the same calls straight to a loopback server, and through
// the built `culprit record`. The agent is this file, run again as a child.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { CLI } from '../support/cli';
import { startThreeApiModel } from '../unit/proxy/three-api-model';

const GOAL_MS = 5;
const WARM_UP = 50;
const CALLS = 200;
const TURN =
  'The harbour office lists each crossing with its time, its berth and its fare. '.repeat(10);
const CASES = [
  { path: '/chat/completions', turns: 20, stream: false },
  { path: '/chat/completions', turns: 20, stream: true },
  { path: '/responses', turns: 20, stream: true },
  { path: '/messages', turns: 20, stream: true },
  { path: '/chat/completions', turns: 200, stream: false },
];

function bodyFor({ path: api, turns, stream }: (typeof CASES)[number]) {
  const messages = Array.from({ length: turns }, (_, at) => ({
    role: at % 2 ? 'user' : 'assistant',
    content: `${at}. ${TURN}`,
  }));
  return JSON.stringify({
    model: 'm',
    stream,
    [api === '/responses' ? 'input' : 'messages']: messages,
  });
}

/** Calls follow each other at once, so the time to record one is charged to the next. */
async function medianMs(url: string, body: string) {
  const times = [];
  for (let call = 0; call < WARM_UP + CALLS; call += 1) {
    const start = performance.now();
    const response = await fetch(url, { method: 'POST', body });
    if (!response.ok) throw new Error(await response.text());
    await response.arrayBuffer();
    times.push(performance.now() - start);
  }
  return times.slice(WARM_UP).sort((a, b) => a - b)[CALLS / 2];
}

async function measure(directUrl: string) {
  console.log('| Call | Request | Direct | Recorded | Ratio | Added |\n|---|---|---|---|---|---|');
  for (const one of CASES) {
    const body = bodyFor(one);
    const direct = await medianMs(directUrl + one.path, body);
    const recorded = await medianMs(process.env.OPENAI_BASE_URL + one.path, body);
    const added = recorded - direct;
    const cells = [
      one.path + (one.stream ? ', streamed' : ''),
      `${Math.round(body.length / 1000)} kB`,
      `${direct.toFixed(2)} ms`,
      `${recorded.toFixed(2)} ms`,
      (recorded / direct).toFixed(1),
      `${added.toFixed(2)} ms${added < GOAL_MS ? '' : `, over the goal of ${GOAL_MS}`}`,
    ];
    console.log(`| ${cells.join(' | ')} |`);
  }
}

async function recordMeasuring() {
  const model = await startThreeApiModel(() => ({ text: TURN.slice(0, 250) }));
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'culprit-bench-'));
  const flags = ['--output', path.join(folder, 'run.trace.jsonl'), '--base-url', model.url];
  const agent = [process.execPath, '--import', 'tsx', import.meta.filename, model.url];
  try {
    const run = promisify(execFile)(process.execPath, [CLI, 'record', ...flags, '--', ...agent]);
    console.log((await run).stdout);
  } finally {
    model.close();
    fs.rmSync(folder, { recursive: true });
  }
}

await (process.argv[2] ? measure(process.argv[2]) : recordMeasuring());
