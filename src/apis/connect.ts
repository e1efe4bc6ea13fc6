import { CulpritError } from '../errors';
import { replyText, type ModelRequest } from '../trace/conversation';
import type { JsonObject } from '../trace/json';
import { addressOf } from './address';
import { payloadOf, readResponse } from './dialects';
import { endpointFor } from './endpoints';
import { createExchange } from './exchange';
import { headersFor } from './transport';
import { explainFault } from './fault';
import type { ChatModel, Completion, CompletionOptions, Endpoint } from './port';
import { prepare, type PreparedRequest } from './prepare';
import { charge } from './prices';
import { knownOf, quirkBehind } from './quirks';
import { estimateTokens } from './tokens';
import { refuseTruncation } from './truncation';
import { objectAt, textAt } from './wire-json';

/** Otherwise OpenRouter cuts the middle out of a prompt that is too long for a small model. */
const OPENROUTER_FIELDS = { plugins: [{ id: 'context-compression', enabled: false }] };

/** Half a reply may lack the wrong words only because it never got to them. */
const BROKEN_OFF = /^(pause_turn|abort|cancelled|insufficient_system_resource)$/;

/** A model behind an endpoint of any dialect. Nothing is loaded or sent until it is asked. */
export function connect(chosen: Endpoint): ChatModel {
  // A key that cannot be sent is reported now, and any other is masked from now on.
  headersFor(chosen);
  const exchanges = new Map<string, ReturnType<typeof createExchange>>();

  function send(
    endpoint: Endpoint,
    { dialect, body, headers }: PreparedRequest,
    signal?: AbortSignal,
  ) {
    const key = JSON.stringify([endpoint.baseUrl, dialect.name, headers]);
    const exchange =
      exchanges.get(key) ??
      createExchange({ ...endpoint, headers: { ...headers, ...endpoint.headers } }, dialect);
    exchanges.set(key, exchange);
    const hostFields = addressOf(endpoint.baseUrl).startsWith('https://openrouter.ai/')
      ? OPENROUTER_FIELDS
      : {};
    return exchange(dialect.path(body), payloadOf(dialect, { ...hostFields, ...body }), signal);
  }

  async function complete(request: ModelRequest, options: CompletionOptions = {}) {
    const endpoint = endpointFor(request, chosen);
    const address = addressOf(endpoint.baseUrl);
    const { model = endpoint.model ?? request.model, ...changed } =
      options.replay?.change?.parameters ?? {};
    // A server that refuses one value of a parameter, such as a judge's, may take another.
    const known = knownOf([address, model, request.parameters, Boolean(options.jsonSchema)]);
    const quirks = new Set(known.quirks);
    // Each turn of the loop adds a quirk, and there are only so many.
    for (;;) {
      const sent = prepare(request, options, endpoint, quirks);
      const answer = await send(endpoint, sent, options.signal);
      if (!answer.fault) {
        // A quirk is a guess until a request works with it.
        for (const quirk of quirks) known.quirks.add(quirk);
        known.apis.add(sent.dialect.name);
        return completionOf(sent, objectAt(answer.body), address);
      }
      const quirk = quirkBehind(answer.fault, sent, known, Object.keys(changed));
      if (!quirk || quirks.has(quirk)) throw explainFault(answer.fault, endpoint);
      quirks.add(quirk);
    }
  }

  return {
    description: `${chosen.model ?? 'the recorded model'} at ${addressOf(chosen.baseUrl)}`,
    complete,
  };
}

async function completionOf(
  { dialect, body, request, adaptations, applied }: PreparedRequest,
  response: JsonObject,
  address: string,
): Promise<Completion> {
  if (!dialect.isResponse(response))
    throw new CulpritError('attempt', `${address} answered without a reply in it.`);
  const read = readResponse(dialect, response);
  const { reply = { role: 'assistant', text: '' }, input, output } = read;
  const finishReason = read.finishReason ?? (reply.toolCalls ? 'tool_calls' : 'stop');
  const tokens = {
    input: input || estimateTokens(request),
    output: output || estimateTokens(replyText(reply)),
  };
  // A reply is paid for, also where it is of no use.
  await charge({ ...read, ...tokens }, textAt(body.model), address);
  if (input > 0) refuseTruncation(request, input, address);
  if (finishReason === 'content_filter' || objectAt(response.promptFeedback).blockReason) {
    throw new CulpritError('attempt', `${address} withheld the reply with its content filter.`);
  }
  if (BROKEN_OFF.test(finishReason))
    throw new CulpritError(
      'attempt',
      `${address} stopped before the reply ended (${finishReason}).`,
    );
  return { reply, finishReason, tokens, adaptations, ...(applied && { applied }) };
}
