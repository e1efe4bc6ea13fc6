import type { JsonObject } from '../../trace/json';
import type { Container } from '../draft';
import { idOf, numberOf, objectsOf, stringOf } from '../values';
import { runsOf } from '../vocabularies';
import type { RawSpan } from '../vocabularies/vocabulary';
import { attributesOf, parentIdOf, plainObject, statusOf } from './otel-values';

export const jaeger: Container = {
  name: 'jaeger',
  matches: (record) => 'spanID' in record && 'operationName' in record,
  read: (records, reading) => runsOf(records, jaegerSpan, reading),
};

function jaegerSpan(span: JsonObject): RawSpan {
  const attributes = attributesOf(span.tags);
  const references = objectsOf(span.references).filter(
    ({ traceID }) => (traceID ?? span.traceID) === span.traceID,
  );
  const parent = references.find(({ refType }) => refType === 'CHILD_OF') ?? references[0];
  const start = numberOf(span.startTime);
  const isFlagged = [true, 'true'].some((flag) => flag === attributes.get('error'));
  const code = isFlagged ? 'ERROR' : attributes.get('otel.status_code');
  return {
    traceId: idOf(span.traceID),
    id: idOf(span.spanID) ?? '',
    parentId: parentIdOf(parent?.spanID ?? span.parentSpanID),
    name: stringOf(span.operationName) ?? '',
    startMs: start && start / 1000,
    endMs: start && (start + (numberOf(span.duration) ?? 0)) / 1000,
    ...statusOf({ code, message: attributes.get('otel.status_description') }),
    attributes,
    events: objectsOf(span.logs).map((log) => {
      const { event, ...fields } = plainObject(log.fields);
      return { name: stringOf(event) ?? 'log', attributes: fields };
    }),
  };
}
