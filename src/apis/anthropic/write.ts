import type { Message } from '../../trace/conversation';
import type { JsonObject } from '../../trace/json';
import { dataIn, type Dialect, type ParameterPlace, sameNames } from '../dialect';
import { alternating, systemTextOf } from '../edit';
import { objectAt, parseWire } from '../wire-json';

export const parameters: Record<string, ParameterPlace> = {
  ...sameNames('temperature top_p top_k max_tokens thinking'),
  max_completion_tokens: 'max_tokens',
  reasoning_effort: 'output_config.effort',
  stop: (stop) => ({ stop_sequences: stop && [stop].flat() }),
  response_format(format) {
    const { schema } = objectAt(objectAt(format).json_schema);
    return { 'output_config.format': schema && { type: 'json_schema', schema } };
  },
  tool_choice(choice) {
    const { name } = objectAt(objectAt(choice).function);
    const type = name ? 'tool' : choice === 'required' ? 'any' : choice;
    return { tool_choice: choice && { type, name } };
  },
};

export const write: Dialect['write'] = ({ messages, tools }) => ({
  system: systemTextOf(messages) || undefined,
  messages: alternating(messages, blocksOf).map(({ isModel, parts }) => ({
    role: isModel ? 'assistant' : 'user',
    content: parts,
  })),
  tools:
    tools.length > 0
      ? tools.map(({ parameters = { type: 'object' }, readOnly: _, ...tool }) => ({
          ...tool,
          input_schema: parameters,
        }))
      : undefined,
});

export function blocksOf(message: Message): JsonObject[] {
  const {
    role,
    text,
    toolCallId,
    failed,
    toolCalls = [],
    attachments = [],
    providerBlocks = [],
  } = message;
  const files = attachments.map(({ kind, url }) => {
    const inline = dataIn(url);
    const source = inline
      ? { type: 'base64', media_type: inline.type, data: inline.data }
      : { type: 'url', url };
    return { type: kind === 'image' ? 'image' : 'document', source };
  });
  const said = [...(text ? [{ type: 'text', text }] : []), ...files];
  if (role === 'tool')
    return [
      {
        type: 'tool_result',
        tool_use_id: toolCallId,
        content: files.length > 0 ? said : text,
        is_error: failed,
      },
    ];
  const calls = toolCalls.map(({ id, name, arguments: given }) => ({
    type: 'tool_use',
    id,
    name,
    input: parseWire(given) ?? {},
  }));
  return [...providerBlocks, ...said, ...calls];
}
