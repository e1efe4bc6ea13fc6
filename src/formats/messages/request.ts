import type { Message, ModelRequest } from '../../trace/conversation';
import { isObject, type Json, type JsonObject } from '../../trace/json';
import type { CallFacts } from '../draft';
import { sentIn } from '../sent';
import { decode } from '../text/json';
import { at, field, listOf, nonEmpty, objectOf, stringOf, type Value } from '../values';
import { readContinued } from './continued';
import { readParameters } from './parameters';
import { textOf } from './parts';
import { isPlaceholder } from './placeholders';
import { isMessage, readInstructions, roleOf } from './shapes';
import { readTools } from './tools';

/** A request body of any API, a list of messages, or as a last resort plain text. */
export function readRequest(recorded: Value): CallFacts {
  const value = decode(recorded);
  if (value === undefined || value === null || value === '' || isPlaceholder(value)) return {};
  // JSON that does not parse was cut by a limit on its length.
  const wasCut =
    typeof value === 'string' &&
    /^[[\s]*\{\s*"(model|messages|role|input|contents|system)"/.test(value);
  if (typeof value === 'string')
    return { ...fromText(value), ...(wasCut && { historyLost: true }) };
  if (Array.isArray(value) || isMessage(value)) {
    const facts = fromList(Array.isArray(value) ? value : [value]);
    if (facts.messages || facts.tools) return facts;
  }
  const body = objectOf(value);
  // A step's own input may hold a prompt beside other data, which the model was given too.
  const isListed =
    Array.isArray(body.messages ?? body.contents) || isMessage(listOf(body.input)[0]);
  const isData = !body.model && !isListed && holdsMore(body);
  if (isData) return fromText(textOf(recorded));
  const facts = readBody(body, Boolean(body.model));
  if (facts.messages)
    return { ...facts, sent: body.model ? sentIn(body, facts, recorded) : undefined };
  const isBlank = typeof value === 'object' && Object.keys(value).length === 0;
  return isBlank ? {} : { ...facts, ...fromText(promptIn(body) ?? textOf(recorded)) };
}

const REQUEST_KEYS =
  /^(prompts?|messages|input|system|instructions|tools|args|kwargs|config|stop)$/;

const holdsMore = (body: JsonObject) =>
  Object.entries(body).some(
    ([key, value]) =>
      value && !REQUEST_KEYS.test(key) && (typeof value === 'string' || typeof value === 'object'),
  );

function promptIn(body: JsonObject): string | undefined {
  const prompt = body.prompt ?? body.prompts ?? body.messages ?? body.args;
  const texts = (Array.isArray(prompt) ? prompt : [prompt]).map(stringOf);
  return texts.every(Boolean) ? stringOf(texts.join('\n')) : undefined;
}

/** What a body holds under the names that APIs use. With `isPure`, it holds only the request. */
export function readBody(body: JsonObject, isPure = false): CallFacts {
  const config = objectOf(body.config ?? field(body, 'generationConfig') ?? body.inferenceConfig);
  const settings = Object.assign({}, objectOf(body.kwargs), body, config);
  const given = settings.messages ?? turnsIn(body.contents) ?? body.input ?? body.prompt;
  const system = settings.system ?? body.instructions ?? field(settings, 'systemInstruction');
  const isOneTurn = typeof given === 'string' && (body.model ?? system) !== undefined;
  const listed = isOneTurn
    ? fromList([{ role: 'user', content: given }])
    : fromList(listOf(decode(given)));
  const tools = settings.tools ?? settings.functions ?? at(body, 'toolConfig', 'tools');
  return Object.assign(listed, {
    system: readInstructions(system),
    tools: nonEmpty(readTools(tools)) ?? listed.tools,
    model: stringOf(settings.model ?? field(settings, 'modelName') ?? field(settings, 'modelId')),
    parameters: readParameters(settings, isPure ? settings : config),
    onServer: namesStoredText(settings) || undefined,
    api: apiOf(body),
    caveats: listOf(tools).some(isServerTool) ? [SERVER_TOOLS] : undefined,
  });
}

const namesStoredText = (body: JsonObject) =>
  Boolean(
    field(body, 'cachedContent') ??
    at(body, 'prompt', 'id') ??
    at(body, 'thread', 'previous_message_id'),
  );

/** A turn that Python printed, and did not serialise. */
const PRINTED = /^(parts|role)=/;

/** Gemini also takes one turn, or just the parts of one. */
function turnsIn(contents: Value): Value {
  if (isObject(contents)) return turnsIn([contents]);
  const isPart = (item: Json) => !isMessage(decode(item)) && !PRINTED.test(stringOf(item) ?? '');
  const areParts = Array.isArray(contents) && contents.length > 0 && contents.every(isPart);
  return areParts ? [{ role: 'user', parts: contents }] : contents;
}

export const SERVER_TOOLS = 'It was offered tools that only its provider can run.';

function isServerTool(tool: Json): boolean {
  const type = stringOf(at(tool, 'type')) ?? 'function';
  return type !== 'function' && type !== 'custom';
}

function apiOf(body: JsonObject): ModelRequest['api'] {
  if (body.contents) return 'gemini';
  if (!body.model) return undefined;
  if (!body.messages) return body.input ? 'responses' : undefined;
  const hasSchemas = listOf(body.tools).some((tool) => at(tool, 'input_schema'));
  return body.system || hasSchemas || listOf(body.messages).some(hasAnthropicBlock)
    ? 'anthropic'
    : 'chat';
}

const hasAnthropicBlock = (message: Json) =>
  isObject(message) &&
  Array.isArray(message.content) &&
  message.content.some(
    (part) => at(part, 'source') ?? at(part, 'tool_use_id') ?? at(part, 'signature'),
  );

function fromList(given: Json[]): CallFacts {
  // LangChain records a batch, nearly always of one conversation.
  const [first] = given;
  const items = Array.isArray(first) && !roleOf(first[0]) ? first : given;
  const tools = items.filter(isDefinition).map((item) => at(item, 'content') ?? null);
  const { messages, unread } = readContinued(
    tools.length > 0 ? items.filter((item) => !isDefinition(item)) : items,
  );
  const facts = { messages: nonEmpty(messages), tools: nonEmpty(readTools(tools)) };
  if (unread === 0 || messages.length === 0) return facts;
  const compactions = items.filter((item) => at(item, 'type') === 'compaction').length;
  return compactions === unread ? { ...facts, compacted: true } : { ...facts, historyLost: true };
}

/** Langfuse's LangChain handler lists tool definitions as messages. */
function isDefinition(item: Json): boolean {
  if (!isObject(item) || item.role !== 'tool' || item.tool_call_id) return false;
  return Boolean(at(item, 'content', 'function', 'name') ?? at(item, 'content', 'input_schema'));
}

const SPEAKER = /^(system|developer|user|human|assistant|ai|tool): /gim;

function fromText(text: string): CallFacts {
  const [before, ...turns] = text.split(SPEAKER);
  if (before !== '') return { messages: [{ role: 'user', text }], guessed: true };
  const messages: Message[] = [];
  for (let index = 0; index < turns.length; index += 2) {
    const said = turns[index + 1]?.trimEnd() ?? '';
    messages.push({ role: roleOf(turns[index]) ?? 'user', text: said === 'None' ? '' : said });
  }
  return { messages, guessed: true };
}

/** The request that some facts describe, with separate instructions as its first message. */
export function requestOf({ model, messages = [], system, tools, parameters, api }: CallFacts) {
  const lacksSystem = system && messages.length > 0 && messages[0]?.text !== system[0]?.text;
  const request: ModelRequest = {
    messages: lacksSystem ? [...system, ...messages] : messages,
    tools: tools ?? [],
    parameters: parameters ?? {},
  };
  if (model) request.model = model;
  if (api) request.api = api;
  return request;
}

/** The settings of a call, recorded apart from its messages. */
export function readSettings(recorded: Value): CallFacts {
  if (!recorded) return {};
  const settings = decode(recorded);
  if (!isObject(settings)) return { caveats: ['Its recorded parameters could not be read.'] };
  // Some instrumentations list the response here, with every default that it repeats.
  const isPure = !settings.created_at;
  const { model, tools, parameters, onServer, caveats } = readBody(
    { ...settings, messages: [] },
    isPure,
  );
  return { model, tools, parameters, onServer, caveats };
}
