// Conversations in the shape of a request: OpenAI chat, Responses, Anthropic and Gemini.
import { isObject, type JsonObject } from '../../trace/json';
import type { Container, DraftRun, Reading } from '../draft';
import { readResponse } from '../messages/reply';
import { readBody } from '../messages/request';
import { appendMessages, isMessage } from '../messages/shapes';
import { scoresIn } from '../scores';
import { at, idOf, listOf, objectOf, stringOf, without } from '../values';
import { conversationSpans } from './conversation';

const REQUEST_KEYS = ['responses_create_params', 'request', 'body'];
const LIST_KEYS = ['messages', 'input', 'contents', 'history', 'conversation', 'trajectory'];
const BULK = [...REQUEST_KEYS, ...LIST_KEYS, 'response', 'tools', 'system', 'instructions'];

/** A record is the request itself, or holds one beside its response. */
function bodyOf(record: JsonObject): JsonObject {
  const request = REQUEST_KEYS.map((key) => record[key]).find(isObject) ?? record;
  const body = isObject(request.body) ? request.body : request;
  const messages = LIST_KEYS.map((key) => body[key]).find((list) => listOf(list).some(isMessage));
  const isOneTurn = typeof body.input === 'string' && body.model !== undefined;
  if (isOneTurn || messages === body.input || messages === body.contents)
    return messages || isOneTurn ? body : {};
  return messages ? { ...body, messages } : {};
}

export const transcript: Container = {
  name: 'transcript',
  matches: (record) => Object.keys(bodyOf(record)).length > 0,
  read: (records, reading) => records.map((record) => runOf(record, reading)),
};

/** A bare list of messages, or one message on each line. */
export const messageList: Container = {
  name: 'transcript',
  matches: (record) =>
    isMessage(record) &&
    ['content', 'parts', 'tool_calls', 'function_call', 'kwargs', 'type'].some(
      (key) => key in record,
    ),
  read: (records, reading) => [runOf({ messages: records }, reading)],
};

function runOf(record: JsonObject, reading: Reading): DraftRun {
  const request = readBody(bodyOf(record));
  if (request.historyLost) reading.warn('Skipped items of a conversation that are not messages.');
  const response = objectOf(
    at(record, 'response', 'body') ?? record.response ?? (record.choices && record),
  );
  const { reply, tokens, finishReason, model } = readResponse(response);
  const messages = [...(request.messages ?? [])];
  // A Responses `output` may hold a whole loop, tool results included.
  if (Array.isArray(response.output)) appendMessages(response.output, messages);
  else if (reply) messages.push(reply);
  const last = reply && messages.findLastIndex(({ role }) => role === 'assistant');
  return {
    id: idOf(record.id ?? record.custom_id ?? record.question_ID),
    name: stringOf(record.name ?? record.title),
    spans: conversationSpans({ ...request, messages, model: request.model ?? model }, (index) =>
      index === last ? { tokens, finishReason } : undefined,
    ),
    scores: scoresIn(record),
    ideal: record.ideal ?? record.ground_truth ?? record.expected_answer ?? undefined,
    metadata: without(record, BULK),
    ordered: true,
  };
}
