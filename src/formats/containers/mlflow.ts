// MLflow traces, in schema 2 and 3.
import { isObject, type JsonObject } from '../../trace/json';
import type { Container, Draft, DraftRun, FileReading } from '../draft';
import { expecting } from '../expectations';
import { scoreOf } from '../scores';
import { decode, decodeObject } from '../text/json';
import { groupBy } from '../../trace/lookup';
import { at, idOf, objectOf, objectsOf, stringOf } from '../values';
import { draftOf } from '../vocabularies';
import { flatSpan } from './flat-spans';

/** A row of `search_traces` holds the trace as JSON text. */
const traceOf = (record: JsonObject) =>
  (typeof record.trace === 'string' && decodeObject(record.trace)) || record;

export const mlflow: Container = {
  name: 'mlflow',
  matches: (record) =>
    (isObject(record.info) && Array.isArray(at(record, 'data', 'spans'))) ||
    /^\{\s*"info"/.test(stringOf(record.trace) ?? ''),
  read: (records, reading) => records.map((record) => runOf(traceOf(record), reading)),
};

function runOf(trace: JsonObject, reading: FileReading): DraftRun {
  const info = objectOf(trace.info);
  const spans = objectsOf(at(trace, 'data', 'spans')).map((span) =>
    draftOf(flatSpan(span), reading),
  );
  nameTools(spans);
  const assessments = objectsOf(info.assessments).filter(({ valid }) => valid !== false);
  const byId = new Map(
    spans.flatMap((span) => [
      [span.id, span],
      [hexOf(span.id), span],
    ]),
  );
  const bySpan = groupBy(assessments, ({ span_id }) => byId.get(idOf(span_id) ?? ''));
  for (const [span, given] of bySpan) if (span) span.scores = given.flatMap(scoresOf);
  const recorded = objectOf(info.trace_metadata ?? info.request_metadata);
  const source = stringOf(recorded['mlflow.source.name']);
  const root = spans.find((span) => !span.parentId);
  if (root && source) root.code ??= { file: source };
  const expectation = assessments.find((assessment) => assessment.expectation)?.expectation;
  return {
    id: idOf(info.trace_id ?? info.request_id),
    spans,
    scores: bySpan.get(undefined)?.flatMap(scoresOf),
    expected: expecting({
      answer: at(expectation, 'value') ?? decode(at(expectation, 'serialized_value', 'value')),
    }),
    metadata: { ...recorded, ...objectOf(info.tags) },
  };
}

/** Some versions number the spans that share a name, from `_1`. */
function nameTools(spans: Draft[]): void {
  const names = new Set(spans.map(({ name }) => name));
  for (const span of spans.filter(({ kind }) => kind === 'tool')) {
    const stem = span.name.replace(/_\d+$/, '');
    if (names.has(`${stem}_1`) && names.has(`${stem}_2`)) span.toolName ??= stem;
  }
}

/** Spans give their ids in base64, and assessments name them in hex. */
const hexOf = (id: string) => Buffer.from(id, 'base64').toString('hex');

const scoresOf = (assessment: JsonObject) =>
  scoreOf(
    assessment.assessment_name ?? assessment.name,
    at(assessment, 'feedback', 'value'),
    assessment.rationale,
  );
