import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startTraceWorker } from '../../../src/editor/worker/client';
import type { ChatModel } from '../../../src/model/port';
import { bakery, bakeryModel, STALE_HOURS, stocktake } from '../../editor/support/traces';
import { tempFolder } from '../../support/folders';
import { startScriptedModel } from '../../support/scripted-model';

const SCRIPT = path.resolve(import.meta.dirname, '../../../dist/trace-worker.js');
const { signal } = new AbortController();

function open(trace: unknown) {
  const folder = tempFolder({ 'run.trace.json': trace });
  const file = path.join(folder, 'run.trace.json');
  const worker = startTraceWorker(SCRIPT, file, folder);
  onTestFinished(() => worker.stop());
  const outline = async () =>
    JSON.parse(new TextDecoder().decode(await worker.run('outline', {}, { signal })));
  return { worker, file, outline };
}

test('a judge that lives in the extension host is reached from the worker', async () => {
  const replayed = await startScriptedModel(bakeryModel);
  onTestFinished(replayed.close);
  const analysis: ChatModel = {
    description: 'a script in the host',
    complete: ({ messages }) =>
      Promise.resolve({
        reply: {
          role: 'assistant',
          text: bakeryModel(messages.map(({ text }) => text).join('\n')),
        },
        finishReason: 'stop',
        tokens: { input: 1, output: 1 },
        adaptations: [],
      }),
  };
  const proof = {
    rerunner: { type: 'replay' },
    judge: { type: 'claim', wrongWords: 'Closed' },
  } as const;
  const models = { endpoint: { baseUrl: replayed.url }, analysis };
  const { report } = await open(bakery()).worker.run('prove', { proof }, { signal, models });
  expect(report.root_causes).toMatchObject([{ effect: 'fixes', pieces: [{ text: STALE_HOURS }] }]);
  expect(JSON.stringify(replayed.requests)).not.toContain('new_output');
});

test('a call shows what is new in it, and which step produced that', async () => {
  const { worker, outline } = open(stocktake(3));
  const [tool, answer] = (await outline()).spans.slice(-2);
  const { call } = await worker.run('detail', { span: answer.id }, { signal });
  expect(call?.messages.slice(call.earlier)).toMatchObject([{ role: 'tool', from: [tool.id] }]);
});

test('a message is found in the step that made it and the first call that read it', async () => {
  const { worker, outline } = open(stocktake(5));
  const ids = (await outline()).spans.map(({ id }: { id: string }) => id);
  expect(await worker.run('search', { query: 'shelf 2 HOLDS' }, { signal })).toEqual({
    spans: ids.slice(3, 5),
  });
});

test('a worker that died starts again, and a changed file is read again', async () => {
  const { worker, file, outline } = open(stocktake(1));
  await worker.stop();
  expect((await outline()).spans).toHaveLength(3);
  fs.writeFileSync(file, '{\n"messages": [}');
  worker.invalidate();
  await expect(outline()).rejects.toMatchObject({ kind: 'input', line: 2 });
});
