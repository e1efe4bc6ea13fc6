import type { Message } from '../../trace/conversation';
import { isObject, type JsonObject } from '../../trace/json';
import { numberAt, objectAt, objectsAt, textAt } from '../wire-json';
import type { Api, Editor } from './api';
import { assembleChat, streamChat } from './chat-stream';
import { editContent, isBlank, roleOf, withAdditions, withContent, withTools } from './edit';
import { newId, nowInSeconds } from './events';

/** OpenAI's Chat Completions. */
export const chat: Api = {
  name: 'chat',
  path: '/chat/completions',
  edit(request, editor) {
    const toolNames = new Map<string, string>();
    const messages = objectsAt(request.messages).flatMap((message) => {
      for (const call of objectsAt(message.tool_calls)) {
        toolNames.set(textAt(call.id), textAt(objectAt(call.function).name));
      }
      return editMessage(message, editor, toolNames);
    });
    const edited = { ...request, messages: withAdditions(messages, editor) };
    return withTools(edited, editor, 'parameters');
  },
  respond,
  isResponse: ({ choices }) => isObject(objectsAt(choices)[0]?.message),
  usage: ({ usage }) =>
    isObject(usage)
      ? { input: numberAt(usage.prompt_tokens), output: numberAt(usage.completion_tokens) }
      : undefined,
  assemble: assembleChat,
  stream: streamChat,
};

function editMessage(message: JsonObject, editor: Editor, toolNames: Map<string, string>) {
  const type = roleOf(message);
  if (!type) return [message];
  if (type === 'tool') {
    const callId = textAt(message.tool_call_id);
    const slot = { type, callId, toolName: toolNames.get(callId) ?? textAt(message.name) };
    const result = editContent(message.content, (text) => editor.text(slot, text));
    return [{ ...message, content: Array.isArray(result) && isBlank(result) ? '' : result }];
  }
  const content = editContent(message.content, (text) => editor.text({ type }, text));
  const calls = objectsAt(message.tool_calls).map((call) => editCall(call, editor));
  if (calls.length === 0) return withContent(message, content, false);
  const isEmptied = content !== message.content && isBlank(content);
  return [{ ...message, content: isEmptied ? null : content, tool_calls: calls }];
}

function editCall(call: JsonObject, editor: Editor): JsonObject {
  const { name, arguments: given } = objectAt(call.function);
  if (typeof given !== 'string') return call;
  const edited = editor.text({ type: 'arguments', toolName: textAt(name) }, given);
  return { ...call, function: { ...objectAt(call.function), arguments: edited } };
}

function respond(
  { text, toolCalls = [], providerFields: own }: Message,
  model: string,
): JsonObject {
  const calls = toolCalls.map(({ id, name, arguments: given, providerFields }) => ({
    ...providerFields,
    id: id || newId('call_'),
    type: 'function',
    function: { name, arguments: given },
  }));
  const [message, finish_reason] =
    calls.length > 0
      ? [{ role: 'assistant', content: text || null, tool_calls: calls }, 'tool_calls']
      : [{ role: 'assistant', content: text }, 'stop'];
  return {
    id: newId('chatcmpl-'),
    object: 'chat.completion',
    created: nowInSeconds(),
    model,
    choices: [{ index: 0, message: { ...own, ...message }, finish_reason }],
    usage: { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 },
  };
}
