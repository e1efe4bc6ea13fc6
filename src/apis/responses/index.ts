import type { Message } from '../../trace/conversation';
import type { JsonObject } from '../../trace/json';
import type { Dialect, Editor } from '../dialect';
import {
  appended,
  editContent,
  isBlank,
  roleOf,
  turnsIn,
  withAdditions,
  withoutEmptied,
  withTools,
} from '../edit';
import { newId, nowInSeconds } from '../events';
import { textAt } from '../wire-json';
import { assembleResponses, streamResponses } from './stream';
import { parameters, write } from './write';

const isReasoning = ({ type }: JsonObject) => type === 'reasoning';

export const responses: Dialect = {
  name: 'responses',
  label: 'Responses API',
  pattern: /\/responses\/?$/,
  path: () => '/responses',
  turns: 'input',
  parameters,
  write,
  // Reasoning without its encrypted content is a reference to something that may not be stored.
  carries: (block) => isReasoning(block) && Boolean(block.encrypted_content),
  // An item that keeps its id is refused without the reasoning that led to it.
  withoutReasoning: (items) =>
    items.some(isReasoning)
      ? items
          .filter((item) => !isReasoning(item))
          .map((item) => (item.role || item.call_id ? { ...item, id: undefined } : item))
      : items,
  edit,
  respond,
  isResponse: ({ output }) => Array.isArray(output),
  assemble: assembleResponses,
  stream: streamResponses,
};

function edit(request: JsonObject, editor: Editor): JsonObject {
  const toolNames = new Map<string, string>();
  const recorded = turnsIn(request.input);
  const items = recorded.map((item) => {
    if (typeof item.name === 'string') toolNames.set(textAt(item.call_id), item.name);
    const type = roleOf(item);
    if (!type) return editToolItem(item, editor, toolNames);
    return { ...item, content: editContent(item.content, (text) => editor.text({ type }, text)) };
  });
  const hasSystemItem = items.slice(0, 1).some((item) => roleOf(item) === 'system');
  const [forItems, forInstructions] = hasSystemItem
    ? [editor.systemAddition, '']
    : ['', editor.systemAddition];
  const given = editContent(request.instructions, (text) => editor.text({ type: 'system' }, text));
  const additions = { systemAddition: forItems, restoredTurns: editor.restoredTurns };
  const all = withAdditions(withoutEmptied(recorded, items), additions, (text) => ({
    type: 'input_text',
    text,
  }));
  const input = typeof request.input === 'string' && all.length === 1 ? all[0]?.content : all;
  const instructions =
    appended(given, forInstructions) || (request.instructions ? undefined : request.instructions);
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
  return output === item.output ? item : { ...item, output: isBlank(output) ? '' : output };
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
