import { readWireReply } from '../formats/wire';
import type { JsonObject } from '../trace/json';
import { anthropic } from './anthropic';
import { chat } from './chat';
import type { ApiName, Dialect } from './dialect';
import { gemini } from './gemini';
import { responses } from './responses';
import { numberAt, objectAt, unmarked, writeWire } from './wire-json';

export const DIALECTS: Record<ApiName, Dialect> = { chat, responses, anthropic, gemini };

/** Assistants threads also have a `/messages`, which is not a model call. */
export const dialectAt = (pathname: string) =>
  Object.values(DIALECTS).find(
    ({ pattern }) => pattern.test(pathname) && !pathname.includes('/threads/'),
  );

export function fieldsInUrl({ pattern }: Dialect, pathname: string): JsonObject | undefined {
  const { model, stream } = pattern.exec(pathname)?.groups ?? {};
  return model ? { model: decodeURIComponent(model), stream: stream && true } : undefined;
}

/** The body as it goes out, less what the URL says. */
export function payloadOf(dialect: Dialect, body: JsonObject): string {
  const isInUrl = fieldsInUrl(dialect, dialect.path(body));
  return writeWire(isInUrl ? { ...body, model: undefined, stream: undefined } : body);
}

/** Of a request's headers, those that are part of its meaning. No other is recorded or replayed. */
export const versionHeaders = (headers: object = {}): Record<string, string> =>
  Object.fromEntries(
    Object.entries(headers)
      .map(([name, value]) => [name.toLowerCase(), String(value)] as const)
      .filter(
        ([name, value]) =>
          /^(anthropic|openai)-(version|beta)$/.test(name) && /^[ -~]+$/.test(value),
      ),
  );

/** `input` includes cached tokens, which some servers count apart, and is 0 where none counts. */
export function readResponse({ name }: Dialect, response: JsonObject) {
  const { tokens, ...read } = readWireReply(name, unmarked(response));
  const usage = objectAt(response.usage);
  const details = objectAt(usage.prompt_tokens_details ?? usage.input_tokens_details);
  const cacheRead = numberAt(
    usage.cache_read_input_tokens ??
      details.cached_tokens ??
      objectAt(response.usageMetadata).cachedContentTokenCount,
  );
  const cacheWrite = numberAt(usage.cache_creation_input_tokens ?? details.cache_write_tokens);
  const cached = cacheRead + cacheWrite;
  const { input = 0, output = 0, total = 0 } = tokens ?? {};
  const isApart = cached > input;
  // Gemini counts thinking only in the total.
  const written = isApart ? output : Math.max(output, total - input);
  return {
    ...read,
    input: isApart ? input + cached : input,
    output: written,
    cacheRead,
    cacheWrite,
    cacheWriteForAnHour: numberAt(objectAt(usage.cache_creation).ephemeral_1h_input_tokens),
  };
}
