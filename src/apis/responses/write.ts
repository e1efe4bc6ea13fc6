import type { Attachment, Message } from '../../trace/conversation';
import { isObject, type Json, type JsonObject } from '../../trace/json';
import { type Dialect, fileNameFor, type ParameterPlace, sameNames } from '../dialect';

export const parameters: Record<string, ParameterPlace> = {
  ...sameNames('temperature top_p top_k min_p repetition_penalty parallel_tool_calls'),
  max_tokens: 'max_output_tokens',
  max_completion_tokens: 'max_output_tokens',
  reasoning_effort: 'reasoning.effort',
  verbosity: 'text.verbosity',
  response_format: (format) => ({ 'text.format': lifted(format, 'json_schema') }),
  tool_choice: (choice) => ({ tool_choice: lifted(choice, 'function') }),
};

export const write: Dialect['write'] = ({ messages, tools }) => ({
  input: messages.flatMap(writeMessage),
  // Unlike Chat Completions, this API is strict unless told otherwise.
  tools:
    tools.length > 0
      ? tools.map(({ readOnly: _, ...tool }) => ({
          type: 'function',
          parameters: null,
          strict: false,
          ...tool,
        }))
      : undefined,
});

function writeMessage(message: Message): JsonObject[] {
  const { role, text, toolCalls = [], attachments = [], providerBlocks = [] } = message;
  const parts = [{ type: 'input_text', text }, ...attachments.map(writeAttachment)];
  const content = attachments.length > 0 ? parts : text;
  if (role === 'tool') {
    return [{ type: 'function_call_output', call_id: message.toolCallId, output: content }];
  }
  const calls = toolCalls.map((call) => ({
    type: 'function_call',
    call_id: call.id,
    name: call.name,
    arguments: call.arguments,
  }));
  const said = text === '' && calls.length > 0 ? [] : [{ type: 'message', role, content }];
  return [...providerBlocks, ...said, ...calls];
}

function writeAttachment({ kind, url }: Attachment): JsonObject {
  if (kind === 'image') return { type: 'input_image', image_url: url, detail: 'auto' };
  return url.startsWith('data:')
    ? { type: 'input_file', filename: fileNameFor(url), file_data: url }
    : { type: 'input_file', file_url: url };
}

/** Chat Completions nests the details under the type's name; this API puts them beside it. */
function lifted(value: Json | undefined, type: string): Json | undefined {
  return isObject(value) && isObject(value[type]) ? { type, ...value[type] } : value;
}
