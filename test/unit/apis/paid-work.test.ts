import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { connect } from '../../../src/apis/connect';
import { DIALECTS, readResponse } from '../../../src/apis/dialects';
import { metered, priceOf } from '../../../src/apis/prices';
import { askForJson } from '../../../src/apis/structured';
import { CulpritError } from '../../../src/errors';
import { createInvestigation } from '../../../src/experiment/investigation';
import { createLedger } from '../../../src/experiment/rerunners/agent/ledger';
import { analysisModelOf } from '../../../src/operations/models';
import { refuses, requestOf, says, serveInTurn } from './server';

const usage = { prompt_tokens: 90, completion_tokens: 10 };
const model = 'gpt-4o';
const experiment = {
  description: { at: 'a', purpose: 'search', removed: [], restored: [] },
  change: {},
  mayFail: true,
};

/** Each call gives the same investigation, resumed. */
function resumable(options = {}) {
  const entries = [];
  const append = (entry) => entries.push(JSON.parse(JSON.stringify(entry)));
  return () =>
    createInvestigation({ budget: 9, ...options, journal: { past: [...entries], append } });
}

describe('what was paid for counts, also after a resume', () => {
  const schema = v.object({ verdict: v.string() });
  const ask = (investigation, chat) =>
    investigation.once('question', schema, () =>
      askForJson(chat, { system: '', user: 'Well?', schema, maxOutputTokens: 50 }),
    );

  test.each([
    ['two unusable replies', says('Hm.', { usage }), 2],
    ['one before the credit ran out', refuses(402, { message: 'Pay.' }), 1],
  ])('for %s', async (_, second, replies) => {
    const server = await serveInTurn(says('Hm.', { usage }), second);
    const start = resumable();
    await expect(ask(start(), connect({ ...server, model }))).rejects.toThrow(CulpritError);
    const usd = replies * (await priceOf({ input: 90, output: 10 }, model));
    expect(start().spent).toMatchObject({
      tokens: replies * 100,
      cost: { usd: expect.closeTo(usd, 9), is_partial: false },
    });
  });

  test("for unusable replies of the host's own model", async () => {
    const complete = async () => ({ reply: { text: 'Hm.' }, tokens: { input: 90, output: 10 } });
    const start = resumable();
    const chat = analysisModelOf({ analysis: { description: 'Mine', complete } });
    await expect(ask(start(), chat)).rejects.toThrow('unusable');
    expect(start().spent.tokens).toBe(200);
  });

  test('for a re-run that the content filter withheld', async () => {
    const server = await serveInTurn(says('', { usage, finish: 'content_filter' }));
    const start = resumable({ rerunner: { rerun: () => connect(server).complete(requestOf()) } });
    expect((await start().run(experiment)).problem).toContain('content filter');
    expect(start().spent).toEqual({ reruns: 0, tokens: 100 });
  });
});

test("a whole run is not made again when its judge fails, though the judge needs the run's trace", async () => {
  let runs = 0;
  const rerun = async () => ({ output: `run ${++runs}`, applied: true, trace: { id: 'steps' } });
  const start = resumable({ rerunner: { rerun } });
  const judgedBy = (judge) => start().run({ ...experiment, gistOf: ({ id }) => [id], judge });
  await expect(judgedBy(() => Promise.reject(new CulpritError('model', 'No.')))).rejects.toThrow(
    'No.',
  );
  const record = await judgedBy(({ gist }) => ({
    outcome: gist[0] === 'steps' ? 'fixed' : 'same',
  }));
  expect([runs, record.outcome]).toEqual([1, 'fixed']);
});

test("Anthropic's one-hour cache costs twice the input price, and its usual one a quarter more", async () => {
  const priced = (usage) =>
    priceOf(
      readResponse(DIALECTS.anthropic, {
        ...DIALECTS.anthropic.respond({ role: 'assistant', text: '' }, 'm'),
        usage: { input_tokens: 0, output_tokens: 0, cache_creation_input_tokens: 0, ...usage },
      }),
      'claude-sonnet-4-5',
    );
  const written = { cache_creation_input_tokens: 1000 };
  const plain = await priced({ input_tokens: 1000 });
  expect(await priced(written)).toBeCloseTo(1.25 * plain, 9);
  const forAnHour = { ...written, cache_creation: { ephemeral_1h_input_tokens: 1000 } };
  expect(await priced(forAnHour)).toBeCloseTo(2 * plain, 9);
});

test("an agent's calls have the price of the host that they went to", async () => {
  const [ledger, meter] = [createLedger([]), { tokens: 0 }];
  const body = { model: 'llama-3.3-70b-versatile', messages: [] };
  const address = 'https://api.groq.com/openai/v1/chat/completions';
  ledger.add(
    { api: DIALECTS.chat, body, response: says('Hi.', { usage }).body, address },
    requestOf(),
  );
  await metered(meter, ledger.charge);
  expect(meter.cost).toBeGreaterThan(0);
});
