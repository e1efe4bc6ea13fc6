// OpenClaw event lines. A start and an end with one id are one span.
import { asText, type JsonObject } from '../../trace/json';
import type { SpanKind } from '../../trace/model';
import type { Container, Draft } from '../draft';
import { readUsage, tokensOf } from '../messages/usage';
import { timeOf } from '../time';
import { groupBy } from '../../trace/lookup';
import { at, idOf, objectOf, stringOf, without } from '../values';

const KINDS = new Map<string, SpanKind>([
  ['llm', 'llm'],
  ['tool', 'tool'],
  ['mcp', 'tool'],
  ['agent', 'agent'],
  ['task', 'agent'],
  ['sub_agent', 'agent'],
  ['cron', 'agent'],
  ['acp', 'agent'],
]);
const STARTS = /[._](request|start|started|begin|created)$/;
const SHOWN_ELSEWHERE =
  'type span_id parent_span_id name input arguments messages output result error'.split(' ');

const typeOf = (event: JsonObject) => stringOf(event.type ?? event.event ?? event.event_type) ?? '';
const kindOf = (event: JsonObject) => KINDS.get(typeOf(event).split('.')[0] ?? '');

export const openClaw: Container = {
  name: 'openclaw',
  matches: (record) =>
    typeOf(record).includes('.') && !record.attributes && Boolean(kindOf(record) ?? record.span_id),
  read: (records) =>
    [...groupBy(records, (event) => idOf(event.trace_id))].map(([id, events]) => {
      const bySpan = groupBy(
        [...events.entries()],
        ([index, event]) => idOf(event.span_id ?? event.id) ?? `n${index}`,
      );
      const spans = [...bySpan].map(([spanId, own]) =>
        draftOf(
          spanId,
          own.map(([, event]) => event),
        ),
      );
      return { id, spans, ordered: true, literal: true };
    }),
};

function draftOf(id: string, events: JsonObject[]): Draft {
  const merged = events.reduce((all, event) => ({ ...all, ...without(event) }), {});
  const [first = {}] = events;
  const kind = kindOf(first) ?? 'other';
  const output = merged.output ?? merged.result ?? merged.response ?? merged.completion;
  const failure = merged.error ?? merged.error_message;
  const error = failure ? asText(at(failure, 'message') ?? failure) : undefined;
  const isOpen =
    output === undefined &&
    events.every((event) => event.phase === 'start' || STARTS.test(typeOf(event)));
  const name = stringOf(merged.tool_name ?? merged.name ?? merged.tool ?? merged.prompt_id);
  return {
    id,
    parentId: idOf(merged.parent_span_id ?? merged.parent_id),
    name: name ?? typeOf(first),
    kind,
    status: error ? 'error' : isOpen ? 'unfinished' : 'ok',
    error,
    input: merged.input ?? merged.arguments ?? merged.args ?? merged.messages ?? merged.payload,
    output: merged.tool_calls ? { content: output, tool_calls: merged.tool_calls } : output,
    startMs: timeOf(merged.started_at ?? merged.start_time ?? first.timestamp),
    endMs: timeOf(merged.ended_at ?? merged.end_time ?? (isOpen ? undefined : merged.timestamp)),
    tokens:
      tokensOf(undefined, undefined, merged.tokens) ?? readUsage(merged.usage ?? merged.tokens),
    model: stringOf(merged.model ?? at(merged, 'metadata', 'model')),
    toolName: kind === 'tool' ? name : undefined,
    toolCallId: idOf(merged.tool_call_id ?? merged.tool_use_id ?? merged.call_id),
    promptId: idOf(merged.prompt_id),
    attributes: {
      ...without(merged, [...SHOWN_ELSEWHERE, 'metadata']),
      ...objectOf(merged.metadata),
    },
  };
}
