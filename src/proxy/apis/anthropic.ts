import type { Message } from '../../trace/conversation';
import { isObject, type JsonObject } from '../../trace/json';
import { EMPTIED_MESSAGE } from '../../trace/rewrite';
import { numberAt, objectAt, objectsAt, parseWire, textAt, writeWire } from '../wire-json';
import { assembleAnthropic, streamAnthropic } from './anthropic-stream';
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
import { newId } from './events';

/** Anthropic's Messages. */
export const anthropic: Api = {
  name: 'anthropic',
  path: '/messages',
  edit,
  respond,
  isResponse: ({ type, content }) => type === 'message' && Array.isArray(content),
  usage({ usage }) {
    if (!isObject(usage)) return undefined;
    const cached =
      numberAt(usage.cache_read_input_tokens) + numberAt(usage.cache_creation_input_tokens);
    return { input: numberAt(usage.input_tokens) + cached, output: numberAt(usage.output_tokens) };
  },
  assemble: assembleAnthropic,
  stream: streamAnthropic,
};

function edit(request: JsonObject, editor: Editor): JsonObject {
  const toolNames = new Map<string, string>();
  const turns = objectsAt(request.messages).flatMap((message) => {
    const type = roleOf(message) ?? 'user';
    const content = editContent(message.content, (text) => editor.text({ type }, text));
    const blocks = objectsAt(content).map((block) => editBlock(block, editor, toolNames));
    return withContent(message, blocks.length > 0 ? blocks : content, false);
  });
  const given = editContent(request.system, (text) => editor.text({ type: 'system' }, text));
  const system = appended(given, editor.systemAddition);
  const messages = withAdditions(turns, { ...editor, systemAddition: '' });
  const edited = { ...request, system: isBlank(system) ? undefined : system, messages };
  return withTools(edited, editor, 'input_schema');
}

function editBlock(block: JsonObject, editor: Editor, toolNames: Map<string, string>): JsonObject {
  if (block.type === 'tool_use') {
    const toolName = textAt(block.name);
    toolNames.set(textAt(block.id), toolName);
    const edited = editor.text({ type: 'arguments', toolName }, writeWire(block.input ?? {}));
    return { ...block, input: parseWire(edited) ?? {} };
  }
  const source = objectAt(block.source);
  if (block.type === 'document' && source.type === 'text') {
    const data = editor.text({ type: 'user' }, textAt(source.data)) || EMPTIED_MESSAGE;
    return { ...block, source: { ...source, data } };
  }
  if (block.type !== 'tool_result') return block;
  const callId = textAt(block.tool_use_id);
  const slot = { type: 'tool', toolName: toolNames.get(callId), callId } as const;
  const content = editContent(block.content, (text) => editor.text(slot, text));
  if (content === block.content) return block;
  // An error with no content is refused.
  return isBlank(content) ? { ...block, content: '', is_error: undefined } : { ...block, content };
}

function respond(
  { text, toolCalls = [], providerBlocks = [] }: Message,
  model: string,
): JsonObject {
  const calls = toolCalls.map(({ id, name, arguments: given }) => ({
    type: 'tool_use',
    id: id || newId('toolu_'),
    name,
    input: parseWire(given) ?? {},
  }));
  const said = text === '' && calls.length > 0 ? [] : [{ type: 'text', text }];
  return {
    id: newId('msg_'),
    type: 'message',
    role: 'assistant',
    model,
    content: [...providerBlocks, ...said, ...calls],
    stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: { input_tokens: 0, output_tokens: 0 },
  };
}
