// The Vercel AI SDK's own attributes.
import type { Facts, FileReading } from '../draft';
import { readParameters } from '../messages/parameters';
import { finishReasonOf, replyIn } from '../messages/reply';
import { readBody } from '../messages/request';
import { readMessages } from '../messages/shapes';
import { tokensOf } from '../messages/usage';
import { decode, decodeObject } from '../text/json';
import { fillIn, idOf, stringOf } from '../values';
import type { Attributes } from './attributes';
import type { Vocabulary } from './vocabulary';

export const vercel: Vocabulary = ({ attributes, name }, reading) => {
  const named = name.startsWith('ai.') && attributes.get('ai.model.id') ? name : undefined;
  const operation = stringOf(attributes.get('ai.operationId')) ?? named;
  if (operation === undefined) return undefined;
  if (operation === 'ai.toolCall') {
    return {
      kind: 'tool',
      toolName: stringOf(attributes.get('ai.toolCall.name')),
      toolCallId: idOf(attributes.get('ai.toolCall.id')),
      input: attributes.take('ai.toolCall.args') ?? attributes.take('ai.toolCall.input'),
      output: attributes.take('ai.toolCall.result') ?? attributes.take('ai.toolCall.output'),
    };
  }
  const facts = outcomeOf(attributes);
  if (/\.do(Generate|Stream)$/.test(operation)) return fillIn(facts, callOf(attributes, reading));
  if (!/^ai\.(generate|stream)/.test(operation)) {
    const input = attributes.take('ai.value') ?? attributes.take('ai.values');
    return { kind: 'other', input, tokens: facts.tokens };
  }
  const input = attributes.take('ai.prompt');
  const schema = decodeObject(attributes.get('ai.schema'));
  const { messages, system } = readBody({ model: '', ...decodeObject(input) });
  const parameters = schema && readParameters({ response_format: { schema } });
  return { ...facts, kind: 'agent', input, messages, system, parameters };
};

function callOf(attributes: Attributes, { repeats }: FileReading): Facts {
  const toolChoice = decode(attributes.get('ai.prompt.toolChoice'));
  return {
    kind: 'llm',
    ...repeats.history(attributes.take('ai.prompt.messages')),
    tools: repeats.tools(attributes.take('ai.prompt.tools')),
    model: stringOf(attributes.get('ai.model.id')),
    parameters: readParameters({ ...attributes.under('ai.settings.'), toolChoice }),
  };
}

/** Version 3 wrote `ai.result` where later ones write `ai.response`. */
function outcomeOf(attributes: Attributes): Facts {
  const take = (name: string) =>
    attributes.take(`ai.response.${name}`) ?? attributes.take(`ai.result.${name}`);
  const usage = (name: string) => attributes.get(`ai.usage.${name}Tokens`);
  const [text, object, toolCalls] = [take('text'), take('object'), take('toolCalls')];
  const said = {
    role: 'assistant',
    content: object ?? text,
    toolCalls,
    reasoning: take('reasoning'),
  };
  const hasReply = (text ?? object ?? toolCalls) !== undefined;
  return {
    reply: hasReply ? replyIn(readMessages([said])) : undefined,
    finishReason: finishReasonOf(
      attributes.get('ai.response.finishReason') ?? attributes.get('ai.finishReason'),
    ),
    tokens: tokensOf(
      usage('input') ?? usage('prompt') ?? usage(''),
      usage('output') ?? usage('completion'),
      usage('total'),
    ),
  };
}
