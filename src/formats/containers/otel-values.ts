// The parts of an OpenTelemetry span that every container spells in its own way.
import { isObject, type Json, type JsonObject } from '../../trace/json';
import { at, idOf, listOf, numberOf, objectsOf, stringOf, type Value, without } from '../values';
import { Attributes } from '../vocabularies/attributes';
import type { RawSpan, SpanEvent } from '../vocabularies/vocabulary';

/** Protobuf's `AnyValue`. A value that is already plain stays as it is. */
export function plainValue(value: Value): Json {
  if (!isObject(value)) return value ?? null;
  const text = value.stringValue ?? value.string_value;
  if (text !== undefined && text !== null) return text;
  const integer = value.intValue ?? value.int_value;
  if (integer !== undefined && integer !== null)
    return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
  const list = value.arrayValue ?? value.array_value;
  if (list) return listOf(at(list, 'values')).map(plainValue);
  const pairs = value.kvlistValue ?? value.kvlist_value;
  if (pairs) return plainObject(at(pairs, 'values'));
  // Python clients write every unused field as null.
  const [only, ...others] = Object.entries(without(value));
  if (!only) return null;
  return others.length === 0 && /^(bool|double|bytes)_?value$/i.test(only[0])
    ? (only[1] ?? null)
    : value;
}

/** From `[{key, value}]`, or from an object. */
export function plainObject(given: Value): JsonObject {
  if (isObject(given)) return given;
  return Object.fromEntries(
    objectsOf(given).map(({ key, value }) => [stringOf(key) ?? '', plainValue(value)]),
  );
}

export function attributesOf(given: Value): Attributes {
  if (isObject(given)) return new Attributes(given);
  const attributes = new Attributes();
  for (const pair of listOf(given)) {
    if (isObject(pair) && typeof pair.key === 'string')
      attributes.set(pair.key, plainValue(pair.value));
  }
  return attributes;
}

export function eventsOf(given: Value): SpanEvent[] {
  return objectsOf(given).map((event) => ({
    name: stringOf(event.name ?? event.event_name) ?? '',
    attributes: plainObject(event.attributes),
  }));
}

/** A number, an enum name or an object that holds one. */
export function statusOf(given: Value): Pick<RawSpan, 'status' | 'statusMessage'> {
  const code = isObject(given) ? (given.code ?? given.status_code) : given;
  const name = stringOf(code) ?? '';
  if (numberOf(code) === 1 || /ok$/i.test(name)) return { status: 'ok' };
  if (numberOf(code) !== 2 && !/error$/i.test(name)) return {};
  return {
    status: 'error',
    statusMessage: stringOf(at(given, 'message') ?? at(given, 'description')),
  };
}

/** Roots are written with no parent, an empty one or one of zeros. */
export function parentIdOf(value: Value): string | undefined {
  const id = idOf(value);
  return id === undefined || /^((0x)?0{16}|AAAAAAAAAAA=|None|null)$/.test(id) ? undefined : id;
}
