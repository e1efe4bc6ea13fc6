import type { ToolCall } from '../../trace/conversation';
import { isObject, type JsonObject } from '../../trace/json';
import { parseEmbedded } from '../text/json';
import { stringifyExactly } from '../text/large-integers';
import { field, idOf, stringOf, type Value } from '../values';

/** A call in any API's shape. Its id is empty where the file has none. */
export function toolCallOf(call: JsonObject): ToolCall {
  const inner = [call.function, call.custom].find(isObject) ?? call;
  const name =
    inner.name ?? field(call, 'toolName') ?? call['tool.name'] ?? call.tool ?? call.function;
  const given =
    inner.arguments ?? inner.args ?? inner.input ?? call['tool.args'] ?? call.tool_kwargs;
  const toolCall: ToolCall = {
    id: callIdOf(call) ?? '',
    name: stringOf(name) ?? 'unnamed_tool',
    arguments: argumentsOf(given),
  };
  if (isObject(call.extra_content)) toolCall.providerFields = { extra_content: call.extra_content };
  return toolCall;
}

/** Of a call or of its result. Microsoft Agent Framework lists the run's id before it. */
export function callIdOf(part: JsonObject): string | undefined {
  const id =
    field(part, 'toolCallId') ?? field(part, 'callId') ?? field(part, 'toolUseId') ?? part.id;
  return idOf(Array.isArray(id) ? id.at(-1) : id);
}

/** Exactly one layer of JSON, and otherwise the text as the model wrote it. */
function argumentsOf(given: Value): string {
  if (typeof given !== 'string') return stringifyExactly(given ?? {});
  let text = given;
  while (/^"\s*(\{|\\+")/.test(text)) {
    const inner = parseEmbedded(text);
    if (typeof inner !== 'string') break;
    text = inner;
  }
  return text;
}
