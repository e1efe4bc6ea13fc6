import * as v from 'valibot';
import { afterAll, expect, test } from 'vitest';
import { connect } from '../../src/apis/connect';
import { listModels } from '../../src/apis/list-models';
import { askForJson, quoted } from '../../src/apis/structured';
import { type Message, type ModelRequest, replyText } from '../../src/trace/conversation';
import { CONTEXT_TOKENS, isOwnServer, startLiveModel } from './server';

const live = await startLiveModel();
afterAll(() => void live.stop());
const model = connect(live.endpoint);

const complete = (messages: Message[], parts: Partial<ModelRequest> = {}) =>
  model.complete({ messages, tools: [], parameters: { temperature: 0, max_tokens: 30 }, ...parts });

const call = { id: 'x'.repeat(43), name: 'find_pier', arguments: '{}' };
const conversation: Message[] = [
  { role: 'user', text: 'Find my pier.' },
  { role: 'assistant', text: '', toolCalls: [call] },
  { role: 'tool', text: 'Pier 7', toolCallId: call.id },
  { role: 'assistant', text: 'Your ferry leaves from Pier 7.' },
  { role: 'user', text: 'Which pier does my ferry leave from?' },
];

test.each(['chat', 'responses'] as const)(
  'replays a conversation recorded with %s',
  async (api) => {
    const tools = [{ name: 'find_pier', parameters: { type: 'object', properties: {} } }];
    const { reply, adaptations } = await complete(conversation, { api, tools });
    // A small model may well look the pier up again.
    expect(replyText(reply)).toMatch(/7|find_pier/);
    expect(adaptations).toContainEqual(expect.stringContaining('ids'));
  },
);

test('gets a validated object', async () => {
  const { value } = await askForJson(model, {
    system: 'Give the number of the pier that the notice names.',
    user: quoted('notice', 'The ferry leaves from Pier 7.'),
    schema: v.object({ pier: v.number() }),
    maxOutputTokens: 30,
  });
  expect(value).toEqual({ pier: 7 });
});

test.runIf(isOwnServer)('lists the model', async () => {
  expect(await listModels(live.endpoint)).toEqual([expect.stringContaining(live.endpoint.model)]);
});

test.runIf(isOwnServer)('says how to fit a prompt that is too long', async () => {
  const asked = complete([{ role: 'user', text: 'ferry '.repeat(CONTEXT_TOKENS + 100) }]);
  const message = expect.stringContaining('ctx-size');
  await expect(asked).rejects.toMatchObject({ kind: 'model', message });
});
