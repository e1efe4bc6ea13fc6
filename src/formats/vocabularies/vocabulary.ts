import type { JsonObject } from '../../trace/json';
import type { Facts, FileReading } from '../draft';
import type { Attributes } from './attributes';

export interface SpanEvent {
  name: string;
  attributes: JsonObject;
}

/** An OpenTelemetry span, whichever container carried it. */
export interface RawSpan {
  traceId?: string;
  id: string;
  parentId?: string;
  name: string;
  startMs?: number;
  endMs?: number;
  status?: 'ok' | 'error';
  statusMessage?: string;
  attributes: Attributes;
  events: SpanEvent[];
  droppedAttributes?: number;
}

/** Reads what it knows of a span. One span can speak several vocabularies. */
export type Vocabulary = (span: RawSpan, reading: FileReading) => Facts | undefined;
