// Small traces for tests, and the two ways that tests look at what was read.
import { parseTraceText } from '../../../src/formats/read';
import type { Trace } from '../../../src/trace/model';

export const read = (value: unknown) =>
  parseTraceText(typeof value === 'string' ? value : JSON.stringify(value), 'run.json');

export const readOne = (value: unknown) => read(value).traces[0];

export const callsOf = (trace: Trace) => trace.spans.flatMap((span) => span.call ?? []);

export const edgesOf = (trace: Trace, kind: string) =>
  trace.edges
    .filter((edge) => edge.kind === kind)
    .map(({ from, to }) => `${from}>${to}`)
    .sort();

/** A call's messages and reply, one line each. */
export function said({ request, reply }: ReturnType<typeof callsOf>[number]) {
  return [...request.messages, ...(reply ? [reply] : [])].map(({ role, text, toolCalls = [] }) =>
    [`${role}:`, text, ...toolCalls.map((call) => `${call.name}${call.arguments}`)]
      .filter(Boolean)
      .join(' '),
  );
}

export const pairs = (values: object) =>
  Object.entries(values)
    .filter(([, value]) => value !== null)
    .map(([key, value]) => ({
      key,
      value:
        typeof value === 'number'
          ? { intValue: String(value) }
          : { stringValue: typeof value === 'string' ? value : JSON.stringify(value) },
    }));

/** An OTLP span that starts at second `at`, and lasts one unless told otherwise. */
export function span(
  id: string,
  at: number,
  attributes: object = {},
  { lasts = 1, ...more }: Record<string, unknown> = {},
) {
  const nanos = (seconds: number) => `${1_750_000_000 + seconds}000000000`;
  const times = { startTimeUnixNano: nanos(at), endTimeUnixNano: nanos(at + Number(lasts)) };
  return { traceId: 't1', spanId: id, name: id, ...times, attributes: pairs(attributes), ...more };
}

export const otlp = (...spans: object[]) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

export const user = (content: unknown) => ({ role: 'user', content });
export const assistant = (content: unknown) => ({ role: 'assistant', content });

export const asks = (...calls: [id: string | undefined, name: string, args: unknown][]) => ({
  role: 'assistant',
  content: null,
  tool_calls: calls.map(([id, name, args]) => ({
    id,
    type: 'function',
    function: { name, arguments: args },
  })),
});

export const result = (id: string | undefined, content: string) => ({
  role: 'tool',
  tool_call_id: id,
  content,
});

/** The attributes of a model call in the current GenAI form. */
export const chat = (messages: object[], reply: object, more: object = {}) => ({
  'gen_ai.operation.name': 'chat',
  'gen_ai.input.messages': messages,
  'gen_ai.output.messages': [reply],
  ...more,
});
