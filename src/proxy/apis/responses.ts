import type { Message } from '../../trace/conversation';
import { isObject, type JsonObject } from '../../trace/json';
import { numberAt, objectsAt, textAt } from '../wire-json';
import type { Api, Editor } from './api';
import {
  appended,
  editContent,
  isBlank,
  roleOf,
  withAdditions,
  withContent,
  withTools,
} from './edit';
import { newId, nowInSeconds } from './events';
import { assembleResponses, streamResponses } from './responses-stream';

/** OpenAI's Responses. */
export const responses: Api = {
  name: 'responses',
  path: '/responses',
  edit,
  respond,
  isResponse: ({ output }) => Array.isArray(output),
  usage: ({ usage }) =>
    isObject(usage)
      ? { input: numberAt(usage.input_tokens), output: numberAt(usage.output_tokens) }
      : undefined,
  assemble: assembleResponses,
  stream: streamResponses,
};

export const inputItems = ({ input }: JsonObject): JsonObject[] =>
  typeof input === 'string' ? [{ role: 'user', content: input }] : objectsAt(input);

function edit(request: JsonObject, editor: Editor): JsonObject {
  const toolNames = new Map<string, string>();
  const items = inputItems(request).flatMap((item, index, all) => {
    if (typeof item.name === 'string') toolNames.set(textAt(item.call_id), item.name);
    const type = roleOf(item);
    if (!type) return [editToolItem(item, editor, toolNames)];
    const content = editContent(item.content, (text) => editor.text({ type }, text));
    // A reasoning item is refused without the item that followed it.
    return withContent(item, content, all[index - 1]?.type === 'reasoning');
  });
  const hasSystemItem = items.slice(0, 1).some((item) => roleOf(item) === 'system');
  const [forItems, forInstructions] = hasSystemItem
    ? [editor.systemAddition, '']
    : ['', editor.systemAddition];
  const given = editContent(request.instructions, (text) => editor.text({ type: 'system' }, text));
  const additions = { systemAddition: forItems, restoredTurns: editor.restoredTurns };
  const input = withAdditions(items, additions, 'input_text');
  const instructions = appended(given, forInstructions) || undefined;
  return withTools({ ...request, instructions, input }, editor, 'parameters');
}

function editToolItem(item: JsonObject, editor: Editor, toolNames: Map<string, string>) {
  const callId = textAt(item.call_id);
  const toolName = toolNames.get(callId);
  if (item.type === 'function_call' || item.type === 'custom_tool_call') {
    const key = item.type === 'function_call' ? 'arguments' : 'input';
    return { ...item, [key]: editor.text({ type: 'arguments', toolName }, textAt(item[key])) };
  }
  if (item.type !== 'function_call_output' && item.type !== 'custom_tool_call_output') return item;
  const slot = { type: 'tool', toolName, callId } as const;
  const output = editContent(item.output, (text) => editor.text(slot, text));
  return { ...item, output: isBlank(output) ? '' : output };
}

function respond({ text, toolCalls = [] }: Message, model: string): JsonObject {
  const status = 'completed';
  const content = [{ type: 'output_text', text, annotations: [] }];
  const message = { type: 'message', id: newId('msg_'), role: 'assistant', status, content };
  const calls = toolCalls.map(({ id, name, arguments: given }) => ({
    type: 'function_call',
    id: newId('fc_'),
    call_id: id || newId('call_'),
    name,
    arguments: given,
    status,
  }));
  return {
    id: newId('resp_'),
    object: 'response',
    created_at: nowInSeconds(),
    model,
    status,
    output: text === '' && calls.length > 0 ? calls : [message, ...calls],
    parallel_tool_calls: true,
    tool_choice: 'auto',
    tools: [],
    usage: {
      input_tokens: 0,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens: 0,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: 0,
    },
  };
}
