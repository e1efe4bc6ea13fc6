import { isObject, type JsonObject } from '../../trace/json';
import { CLIENT_OPTION, UNSET } from '../sent';
import { at, field, nonEmpty, numberOf, objectOf, stringOf, type Value, without } from '../values';

/** Chat Completions names, and what other APIs call them (in camelCase or snake_case). */
const NUMBERS = {
  temperature: ['temperature'],
  top_p: ['topP'],
  top_k: ['topK'],
  max_tokens: ['maxTokens', 'maxOutputTokens', 'maxNewTokens'],
  max_completion_tokens: ['maxCompletionTokens'],
  frequency_penalty: ['frequencyPenalty'],
  presence_penalty: ['presencePenalty'],
  repetition_penalty: ['repetitionPenalty'],
  min_p: ['minP'],
  seed: ['seed'],
};
const AS_GIVEN = ['logit_bias', 'thinking', 'previous_response_id', 'conversation'];

const squeezed = (name: string) => name.replace(/[_.]/g, '').toLowerCase();
const namesOf = (list: string) => new Set(list.split(/\s+/).map(squeezed));

/** Fields that are read here, or as the call's messages and tools. */
const READ = namesOf(`model messages input contents system instructions systemInstruction tools
  functions prompt stop stopSequences toolChoice parallelToolCalls reasoningEffort verbosity
  responseFormat responseMimeType responseJsonSchema generationConfig
  ${[...AS_GIVEN, ...Object.values(NUMBERS).flat()].join(' ')}`);
/** Fields of some API that Chat Completions has no name for, or that are read only in part. */
const OTHERS = namesOf(`toolConfig safetySettings cachedContent function_call reasoning text
  output_config include truncation max_tool_calls context_management container mcp_servers
  prediction modalities audio web_search_options chat_template_kwargs`);
/** What says how a call was made or filed, and not what the model wrote. */
const INCIDENTAL =
  /^(ls_|model_?(name|id)$)|stream|metadata|cache_(key|retention)|logprobs|finish_?reason|key$|secret|password|token$|credential|^(n|choice.count|candidate_?count|type|config|kwargs|args|inferenceConfig|store|user|labels|tags|name|service_?tier|safety_identifier|http_?options|include_usage|automatic_function_calling|previous_response.id)$/i;

/** Whether some API has a request field of this name that shapes the reply. */
export const isKnownField = (name: string) =>
  READ.has(squeezed(name)) || OTHERS.has(squeezed(name));

/** Those that Chat Completions has no name for. */
export const unusualParameters = (parameters: JsonObject) =>
  Object.keys(parameters).filter((name) => !READ.has(squeezed(name)));

/** Where `reasoning`, `text` and the like hold nothing but what is read from them. */
const PARTS_READ = new Map([
  ['reasoning', ['effort', 'summary']],
  ['text', ['format', 'verbosity']],
  ['output_config', ['format']],
  ['toolConfig', ['tools']],
]);

function isUnread([name, value]: [string, Value]): boolean {
  if (READ.has(squeezed(name)) || INCIDENTAL.test(name) || CLIENT_OPTION.test(name)) return false;
  if (isObject(value)) return Object.keys(without(value, PARTS_READ.get(name))).length > 0;
  return Array.isArray(value) ? value.length > 0 : !UNSET.test(stringOf(value) ?? '');
}

/** The settings that shape a reply. `pure` is the part of `given` that holds nothing else. */
export function readParameters(given: JsonObject, pure = given): JsonObject | undefined {
  const unread = Object.entries({ ...pure, ...objectOf(pure.extra_body) }).filter(isUnread);
  const parameters: JsonObject = Object.fromEntries(unread);
  for (const [name, spellings] of Object.entries(NUMBERS)) {
    for (const spelling of spellings) parameters[name] ??= numberOf(field(given, spelling));
  }
  // OpenLIT writes -1 for no limit, which APIs reject.
  if (parameters.max_tokens === -1) parameters.max_tokens = undefined;
  for (const name of AS_GIVEN) parameters[name] = given[name];
  const stop = given.stop ?? field(given, 'stopSequences');
  const choice = field(given, 'toolChoice');
  const parallel = field(given, 'parallelToolCalls');
  const effort = field(given, 'reasoningEffort') ?? at(given, 'reasoning', 'effort');
  // A Python class, recorded in place of its schema.
  if (/^<class /.test(stringOf(given.response_format) ?? ''))
    parameters.output_type = given.response_format;
  Object.assign(parameters, {
    stop: Array.isArray(stop) ? nonEmpty(stop) : stringOf(stop),
    tool_choice: toolChoiceOf(choice),
    parallel_tool_calls: at(choice, 'disable_parallel_tool_use') ? false : booleanOf(parallel),
    reasoning_effort: /^[a-z]+$/.test(stringOf(effort) ?? '') ? effort : undefined,
    verbosity: stringOf(given.verbosity ?? at(given, 'text', 'verbosity')),
    response_format: formatOf(given),
    allowed_tools: at(choice, 'type') === 'allowed_tools' ? choice : undefined,
  });
  const found = without(parameters);
  return Object.keys(found).length > 0 ? found : undefined;
}

const booleanOf = (value: Value) => (typeof value === 'boolean' ? value : undefined);

function toolChoiceOf(choice: Value): Value {
  const name = at(choice, 'function', 'name') ?? at(choice, 'name') ?? at(choice, 'toolName');
  if (stringOf(name)) return { type: 'function', function: { name } };
  const mode = stringOf(at(choice, 'type') ?? choice);
  if (mode === 'any') return 'required';
  return mode === 'auto' || mode === 'none' || mode === 'required' ? mode : undefined;
}

function formatOf(given: JsonObject): Value {
  const format = objectOf(
    field(given, 'responseFormat') ??
      at(given, 'text', 'format') ??
      at(given, 'output_config', 'format'),
  );
  const schema = format.schema ?? field(given, 'responseJsonSchema');
  if (isObject(schema)) {
    const { name = 'response', description, strict } = format;
    return { type: 'json_schema', json_schema: without({ name, description, strict, schema }) };
  }
  if (field(given, 'responseMimeType') === 'application/json') return { type: 'json_object' };
  return format.type === 'json_object' || isObject(format.json_schema) ? format : undefined;
}
