// Ties each tool span to the call that asked for it, where the file leaves that out.
import type { Message, ToolCall } from '../../trace/conversation';
import { asText, type Json } from '../../trace/json';
import type { Span } from '../../trace/model';
import { decode } from '../text/json';
import { at, idOf } from '../values';
import { isInvented, signatureOf } from './pairing';

interface Request {
  call: ToolCall;
  caller: Span;
}

/** Calls whose tools have no spans must not pile up. */
const MAX_WAITING = 256;

export function linkToolSpans(spans: Span[]): void {
  const parents = new Set(spans.map((span) => span.parentId));
  const outerTools = new Map<Span['parentId'], Span>();
  let waiting: Request[] = [];
  const renamable: (Request & { tool: Span })[] = [];
  const silent = new Map<string | undefined, Span>();
  for (const span of spans) {
    if (span.call) {
      if (silent.size > 0) fillOutputs(span.call.request.messages, silent);
      if (renamable.length > 0) adoptRecordedIds(span, renamable);
      const asked = span.call.reply?.toolCalls?.map((call) => ({ call, caller: span }));
      if (asked) waiting = [...asked, ...waiting.slice(0, MAX_WAITING)];
      continue;
    }
    if (span.kind === 'tool' && parents.has(span.id)) outerTools.set(span.id, span);
    if (waiting.length === 0) continue;
    // Frameworks without a kind for tools still name the span after the tool.
    const mayBeTool =
      span.kind === 'other' && !span.node && !parents.has(span.id) && span.status !== 'handoff';
    const repeatsParent = mayBeTool && outerTools.get(span.parentId)?.toolName === span.name;
    const isTool = span.kind === 'tool' || (mayBeTool && !repeatsParent);
    const request = isTool ? requestFor(span, waiting) : undefined;
    if (!request) continue;
    waiting.splice(waiting.indexOf(request), 1);
    Object.assign(span, { kind: 'tool', toolName: request.call.name, toolCallId: request.call.id });
    const lacksArguments = span.input === null || holdsValue(request.call, span.input);
    if (lacksArguments && !span.node) span.input = decode(request.call.arguments) ?? null;
    if (span.output === null && !span.node) silent.set(span.toolCallId, span);
    if (isInvented(request.call.id)) renamable.push({ ...request, tool: span });
  }
}

function requestFor(tool: Span, waiting: Request[]): Request | undefined {
  const id = tool.toolCallId ?? idOf(at(tool.output, 'tool_call_id'));
  const byId = waiting.find(({ call }) => call.id === id);
  if (byId) return byId;
  const name = tool.toolName ?? tool.name;
  const named = waiting.filter(({ call }) => call.name === name && (!id || isInvented(call.id)));
  if (named.length <= 1) return named[0];
  const signature = signatureOf({ name, arguments: asText(tool.input) });
  const matches = ({ call }: Request) =>
    signatureOf({ name, arguments: asText(decode(call.arguments)) }) === signature;
  return named.find(matches) ?? named.find(({ call }) => holdsValue(call, tool.input)) ?? named[0];
}

/** A tool with one argument often records just its value. */
const holdsValue = (call: ToolCall, input: Json) =>
  typeof input === 'string' && call.arguments.includes(JSON.stringify(input));

/** A reply may lack the ids that the next request's history has. */
function adoptRecordedIds({ call: reader }: Span, renamable: (Request & { tool: Span })[]): void {
  const recorded = reader?.request.messages.findLast(({ role }) => role === 'assistant')?.toolCalls;
  const unclaimed = [...(recorded ?? [])];
  for (const { call, caller, tool } of renamable.splice(0)) {
    const index = unclaimed.findIndex((other) => signatureOf(other) === signatureOf(call));
    const [twin] = index < 0 ? [] : unclaimed.splice(index, 1);
    const reply = caller.call?.reply;
    if (!twin || twin.id === call.id || !caller.call || !reply) continue;
    const toolCalls = reply.toolCalls?.map((other) =>
      other === call ? { ...call, id: twin.id } : other,
    );
    caller.call.reply = { ...reply, toolCalls };
    tool.toolCallId = twin.id;
  }
}

/** A result that its own span did not record is in the next request. */
function fillOutputs(messages: Message[], silent: Map<string | undefined, Span>): void {
  const answered = messages.findLastIndex(({ role }) => role === 'assistant');
  for (const { role, toolCallId, text } of messages.slice(answered + 1)) {
    const tool = role === 'tool' ? silent.get(toolCallId) : undefined;
    if (!tool) continue;
    tool.output = decode(text) ?? null;
    silent.delete(toolCallId);
  }
}
