// OTLP JSON, and Tempo's older spelling of it.
import type { JsonObject } from '../../trace/json';
import type { Container } from '../draft';
import { timeFromNanos } from '../time';
import { field, idOf, numberOf, objectsOf, stringOf } from '../values';
import { runsOf } from '../vocabularies';
import type { RawSpan } from '../vocabularies/vocabulary';
import { attributesOf, eventsOf, parentIdOf, statusOf } from './otel-values';

const resourcesOf = (record: JsonObject) => field(record, 'resourceSpans') ?? record.batches;

export const otlp: Container = {
  name: 'otlp',
  matches: (record) => Array.isArray(resourcesOf(record)),
  read(records, reading) {
    const spans = records
      .flatMap((record) => objectsOf(resourcesOf(record)))
      .flatMap((resource) =>
        objectsOf(field(resource, 'scopeSpans') ?? field(resource, 'instrumentationLibrarySpans')),
      )
      .flatMap((scope) => objectsOf(scope.spans));
    return runsOf(spans, otlpSpan, reading);
  },
};

function otlpSpan(span: JsonObject): RawSpan {
  const { status, statusMessage } = statusOf(span.status);
  return {
    traceId: idOf(field(span, 'traceId')),
    id: idOf(field(span, 'spanId')) ?? '',
    parentId: parentIdOf(field(span, 'parentSpanId')),
    name: stringOf(span.name) ?? '',
    startMs: timeFromNanos(field(span, 'startTimeUnixNano')),
    endMs: timeFromNanos(field(span, 'endTimeUnixNano')),
    status,
    statusMessage,
    attributes: attributesOf(span.attributes),
    events: eventsOf(span.events),
    droppedAttributes: numberOf(field(span, 'droppedAttributesCount')),
  };
}
