import { expect, test } from 'vitest';
import { connect } from '../../../src/apis/connect';
import type { ModelRequest } from '../../../src/trace/conversation';
import { requestOf, says, serveInTurn } from './server';

const prose = 'The night ferry leaves from the north pier. '.repeat(120);
const saying = (text: string) => ({ messages: [{ role: 'user' as const, text }] });
const image = { kind: 'image' as const, url: `data:image/png;base64,${'Ab+/'.repeat(9000)}` };

async function complete(parts: Partial<ModelRequest>, usage: object | undefined) {
  return connect(await serveInTurn(says('Yes.', { usage }))).complete(requestOf(parts));
}

test.each<[string, Partial<ModelRequest>, number]>([
  ['a short window', saying(prose), 200],
  ['two thirds of the prompt', saying(prose), 720],
  ['JSON', saying(JSON.stringify(Array(300).fill({ pier: 4, at: '09:40' }))), 1024],
  ['tool descriptions', { tools: [{ name: 'ferry', description: prose }] }, 200],
  ['Chinese', saying('夜间渡轮从北码头出发。'.repeat(400)), 512],
])('truncation gives no reply: %s', async (_, parts, prompt_tokens) => {
  await expect(complete(parts, { prompt_tokens })).rejects.toMatchObject({
    kind: 'model',
    message: expect.stringMatching(/truncated.*OLLAMA_CONTEXT_LENGTH/),
  });
});

test('where only the tools went unread, the chat template is suspected', async () => {
  const asked = complete({ tools: [{ name: 'ferry', description: prose }] }, { prompt_tokens: 20 });
  await expect(asked).rejects.toThrow('supports tools');
});

test.each<[string, Partial<ModelRequest>, object | undefined]>([
  ['a token for each word', saying(prose), { prompt_tokens: 960 }],
  ['a quarter of the characters', saying('渡轮 a 1, '.repeat(900)), { prompt_tokens: 1800 }],
  ['no usage', saying(prose), undefined],
  ['a usage of zero', saying(prose), { prompt_tokens: 0 }],
  ['cache reads counted apart', saying(prose), { prompt_tokens: 9, cache_read_input_tokens: 1070 }],
  ['cache writes', saying(prose), { prompt_tokens: 9, cache_creation_input_tokens: 1070 }],
  ['cached', saying(prose), { prompt_tokens: 1, prompt_tokens_details: { cached_tokens: 1079 } }],
  [
    'whitespace and rules',
    saying(`${' '.repeat(9000)}${'-'.repeat(9000)}`),
    { prompt_tokens: 300 },
  ],
  ['Russian', saying('Ночной паром отправляется вечером. '.repeat(100)), { prompt_tokens: 500 }],
  ['Hindi', saying('रात की नौका उत्तर से चलती है। '.repeat(100)), { prompt_tokens: 800 }],
  ['Chinese', saying('夜间渡轮从北码头出发。'.repeat(100)), { prompt_tokens: 500 }],
  [
    'an image',
    { messages: [{ role: 'user', text: '', attachments: [image] }] },
    { prompt_tokens: 9 },
  ],
  [
    'earlier thinking',
    { messages: [{ role: 'assistant', text: `<think>${prose}</think>Yes.` }] },
    { prompt_tokens: 9 },
  ],
])('no false alarm: %s', async (_, parts, usage) => {
  expect((await complete(parts, usage)).reply.text).toBe('Yes.');
});
