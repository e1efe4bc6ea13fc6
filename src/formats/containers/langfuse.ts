// Langfuse: a download, a trace from the API or an SDK, or a list of observations.
import { isObject, type Json, type JsonObject } from '../../trace/json';
import type { Container, Draft, DraftRun, Facts, FileReading } from '../draft';
import { readParameters } from '../messages/parameters';
import { unwrapBlocks } from '../messages/parts';
import { readReply } from '../messages/reply';
import { readRequest } from '../messages/request';
import { readUsage, tokensOf } from '../messages/usage';
import { scoreOf } from '../scores';
import { decode, decodeObject } from '../text/json';
import { timeOf } from '../time';
import { groupBy } from '../../trace/lookup';
import {
  field,
  fillIn,
  idOf,
  listOf,
  nonEmpty,
  objectsOf,
  stringOf,
  type Value,
  without,
} from '../values';
import { factsOf } from '../vocabularies';
import { Attributes } from '../vocabularies/attributes';
import { graphStepOf } from '../vocabularies/general';
import { platformKind } from '../vocabularies/platforms';

const TYPES = /^(GENERATION|SPAN|EVENT|TOOL|AGENT|CHAIN|RETRIEVER|EMBEDDING|EVALUATOR|GUARDRAIL)$/;
const SHOWN_ELSEWHERE = ['observations', 'scores', 'input', 'output', 'metadata'];

const isObservation = (record: JsonObject) =>
  TYPES.test(stringOf(record.type) ?? '') && field(record, 'startTime') !== undefined;

export const langfuse: Container = {
  name: 'langfuse',
  matches: (record) =>
    isObservation(record) ||
    (Array.isArray(record.observations) && Boolean(record.trace ?? record.id)) ||
    objectsOf(record.observations).some(isObservation),
  read(records, reading) {
    const loose = groupBy(records.filter(isObservation), (record) =>
      idOf(field(record, 'traceId')),
    );
    const traces = records.filter((record) => !isObservation(record));
    return [...traces, ...[...loose].map(([id, observations]) => ({ id, observations }))].map(
      (record) => runOf(record, reading),
    );
  },
};

function runOf(record: JsonObject, reading: FileReading): DraftRun {
  const trace = isObject(record.trace) ? record.trace : record;
  const spans = objectsOf(record.observations).map((observation) => draftOf(observation, reading));
  const [root, ...others] = spans.filter((span) => !span.parentId);
  const own = { input: trace.input ?? undefined, output: trace.output ?? undefined };
  if (!root && spans.length === 0 && (own.input ?? own.output) !== undefined) {
    reading.warn('The file lists no observations. Download the trace itself to see its steps.');
    spans.push({ id: idOf(trace.id) ?? '', name: stringOf(trace.name) ?? '', ...own });
  } else if (root && others.length === 0 && root.kind !== 'llm') fillIn(root, own);

  const byId = new Map(spans.map((span) => [span.id, span]));
  const scores = groupBy(objectsOf(trace.scores ?? record.scores), (score) =>
    byId.get(idOf(field(score, 'observationId')) ?? ''),
  );
  for (const [span, given] of scores) if (span) span.scores = nonEmpty(given.flatMap(scoresOf));
  return {
    id: idOf(trace.id ?? field(objectsOf(record.observations)[0] ?? {}, 'traceId')),
    spans,
    scores: scores.get(undefined)?.flatMap(scoresOf) ?? columnScores(trace),
    metadata: { ...without(trace, SHOWN_ELSEWHERE), ...decodeObject(trace.metadata) },
  };
}

/** An export gives each score a column, which lists its values. */
const columnScores = (row: JsonObject) =>
  nonEmpty(
    Object.entries(row).flatMap(([name, values]) =>
      /^(input|output|metadata|(trace_?)?tags)$/i.test(name)
        ? []
        : listOf(values).flatMap((value) => scoreOf(name, value)),
    ),
  );

/** A category's number is only its place in a list. */
function scoresOf(score: JsonObject) {
  const isCategory = field(score, 'dataType') === 'CATEGORICAL';
  return scoreOf(
    score.name,
    isCategory ? (field(score, 'stringValue') ?? score.value) : score.value,
    score.comment,
  );
}

function draftOf(observation: JsonObject, reading: FileReading): Draft {
  const { attributes, tools, ...metadata } = decodeObject(observation.metadata) ?? {};
  const id = idOf(observation.id) ?? '';
  const name = stringOf(observation.name) ?? '';
  // What came in through OpenTelemetry keeps its attributes, which often say more.
  const flat = decodeObject(attributes);
  const original = factsOf({ id, name, attributes: new Attributes(flat), events: [] }, reading);
  const failed = observation.level === 'ERROR';
  const startMs = timeOf(field(observation, 'startTime'));
  const draft: Draft = {
    ...original,
    id,
    name,
    parentId: idOf(field(observation, 'parentObservationId')),
    kind: original.kind ?? platformKind(observation.type),
    status: failed ? 'error' : original.status,
    error: failed ? stringOf(field(observation, 'statusMessage')) : undefined,
    input: observation.input ?? original.input,
    output: observation.output ?? original.output,
    startMs,
    endMs: observation.type === 'EVENT' ? startMs : timeOf(field(observation, 'endTime')),
    graphStep: graphStepOf(metadata),
    scores: columnScores(observation) ?? original.scores,
    attributes: { ...metadata, ...original.attributes },
  };
  draft.toolCallId ??= idOf(metadata.tool_call_id);
  draft.tools ??= reading.repeats.tools(tools);
  if (draft.kind === 'llm' && !draft.messages) fillIn(draft, requestIn(draft));
  if (draft.kind === 'llm' && !draft.reply) fillIn(draft, choiceIn(draft));
  fillIn(draft, settingsOf(observation));
  // Its OpenAI integration moves the response format into the metadata.
  const format = readParameters({ response_format: decode(metadata.response_format) });
  if (format) draft.parameters = { ...format, ...draft.parameters };
  return draft;
}

/** Some integrations record one turn of an agent, whose real request they never see. */
function requestIn({ input }: Draft): Facts {
  const decoded = decode(input);
  const value = Array.isArray(decoded) ? decoded.map(withBlocks) : decoded;
  const isOneTurn = isObject(value) && 'content' in value;
  return isOneTurn ? { ...readRequest(value), guessed: true } : readRequest(value);
}

/** Langfuse stores as text any parameter that is neither text nor a number. */
function parametersOf(stored: Value) {
  const restored = Object.entries(decodeObject(stored) ?? {}).map(([name, value]) => [
    name,
    value === 'true' || value === 'false' ? value === 'true' : decode(value),
  ]);
  return readParameters(Object.fromEntries(restored));
}

/** What came in as events or indexed attributes keeps its blocks as JSON text. */
const withBlocks = (item: Json): Json =>
  isObject(item) && typeof item.content === 'string'
    ? { ...item, content: unwrapBlocks(item.content) }
    : item;

/** The body of Strands' `gen_ai.choice` event. */
function choiceIn({ output }: Draft): Facts {
  const { message, finish_reason } = decodeObject(output) ?? {};
  if (typeof message !== 'string' || !finish_reason) return {};
  return readReply({ role: 'assistant', content: unwrapBlocks(message), finish_reason });
}

function settingsOf(observation: JsonObject): Facts {
  const count = (name: string) => field(observation, name);
  return {
    model: stringOf(observation.model ?? field(observation, 'providedModelName')),
    parameters: parametersOf(field(observation, 'modelParameters')),
    promptId: stringOf(field(observation, 'promptName')),
    tokens:
      readUsage(decode(field(observation, 'usageDetails'))) ??
      readUsage(observation.usage) ??
      tokensOf(count('inputUsage'), count('outputUsage'), count('totalUsage')),
  };
}
