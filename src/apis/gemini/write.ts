import type { Message } from '../../trace/conversation';
import type { JsonObject } from '../../trace/json';
import { dataIn, type Dialect, type ParameterPlace } from '../dialect';
import { alternating, systemTextOf } from '../edit';
import { objectAt, parseWire, textAt } from '../wire-json';

const MODES: Record<string, string> = { auto: 'AUTO', none: 'NONE' };

export const parameters: Record<string, ParameterPlace> = {
  temperature: 'generationConfig.temperature',
  top_p: 'generationConfig.topP',
  top_k: 'generationConfig.topK',
  seed: 'generationConfig.seed',
  frequency_penalty: 'generationConfig.frequencyPenalty',
  presence_penalty: 'generationConfig.presencePenalty',
  max_tokens: 'generationConfig.maxOutputTokens',
  max_completion_tokens: 'generationConfig.maxOutputTokens',
  reasoning_effort: (effort) => ({
    'generationConfig.thinkingConfig.thinkingLevel': effort === 'none' ? null : effort,
    'generationConfig.thinkingConfig.thinkingBudget': effort === 'none' ? 0 : null,
  }),
  stop: (stop) => ({ 'generationConfig.stopSequences': stop && [stop].flat() }),
  response_format: (format) => ({
    'generationConfig.responseMimeType': format && 'application/json',
    'generationConfig.responseJsonSchema': objectAt(objectAt(format).json_schema).schema,
    'generationConfig.responseSchema': null,
  }),
  tool_choice(choice) {
    const { name } = objectAt(objectAt(choice).function);
    const config = { mode: MODES[textAt(choice)] ?? 'ANY', allowedFunctionNames: name && [name] };
    return { 'toolConfig.functionCallingConfig': choice && config };
  },
};

export const write: Dialect['write'] = ({ messages, tools }) => {
  const system = systemTextOf(messages);
  const functionDeclarations = tools.map(({ name, description, parameters }) => ({
    name,
    description,
    parametersJsonSchema: parameters,
  }));
  return {
    systemInstruction: system ? { parts: [{ text: system }] } : undefined,
    contents: alternating(messages, partsOf).map(({ isModel, parts }) => ({
      role: isModel ? 'model' : 'user',
      parts,
    })),
    tools: tools.length > 0 ? [{ functionDeclarations }] : undefined,
  };
};

export function partsOf({
  role,
  text,
  name,
  toolCalls = [],
  attachments = [],
}: Message): JsonObject[] {
  if (role === 'tool')
    return [{ functionResponse: { name, response: parseWire(text) ?? { result: text } } }];
  const files = attachments.map(({ url }) => {
    const inline = dataIn(url);
    return inline
      ? { inlineData: { mimeType: inline.type, data: inline.data } }
      : { fileData: { fileUri: url } };
  });
  const calls = toolCalls.map((call) => ({
    functionCall: { name: call.name, args: parseWire(call.arguments) ?? {} },
    thoughtSignature: objectAt(objectAt(call.providerFields?.extra_content).google)
      .thought_signature,
  }));
  return [...(text ? [{ text }] : []), ...files, ...calls];
}
