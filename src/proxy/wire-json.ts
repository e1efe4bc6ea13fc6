import { isObject, type Json, type JsonObject } from '../trace/json';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const HAS_LONG_NUMBER = /[:,[]\s*-?\d{16}/;
/** A noncharacter, which no text holds. It marks a number that is kept as a string. */
const MARK = '\uFDD0';
const MARKED_NUMBER = new RegExp(`"${MARK}(-?\\d+)"`, 'g');

/** A JSON object, or undefined. With `writeWire`, integers beyond 2^53 come back as they were. */
export function parseWire(text: string): JsonObject | undefined {
  const mark = (token: string) => (/^-?\d{16,}$/.test(token) ? `"${MARK}${token}"` : token);
  try {
    const safe = HAS_LONG_NUMBER.test(text) ? text.replace(STRING_OR_NUMBER, mark) : text;
    const value: unknown = JSON.parse(safe);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export const writeWire = (value: Json): string =>
  JSON.stringify(value).replace(MARKED_NUMBER, '$1');

/** For showing and comparing: large integers become plain strings, as they do in any trace. */
export function unmarked(value: JsonObject): JsonObject {
  const text = JSON.stringify(value);
  return text.includes(MARK) ? (parseWire(text.replaceAll(MARK, '')) ?? value) : value;
}

type Field = Json | undefined;

export const objectAt = (value: Field): JsonObject => (isObject(value) ? value : {});
export const textAt = (value: Field): string => (typeof value === 'string' ? value : '');
export const numberAt = (value: Field): number => (typeof value === 'number' ? value : 0);
export const objectsAt = (value: Field): JsonObject[] =>
  Array.isArray(value) ? value.filter((item) => isObject(item)) : [];
