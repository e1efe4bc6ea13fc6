// Files are read through these, so a field of the wrong type counts as absent.
import { isObject, type Json, type JsonObject } from '../trace/json';

export type Value = Json | undefined;

export const stringOf = (value: Value) =>
  typeof value === 'string' && value !== '' ? value : undefined;

export const idOf = (value: Value) => (typeof value === 'number' ? String(value) : stringOf(value));

export const objectOf = (value: Value): JsonObject => (isObject(value) ? value : {});

export const listOf = (value: Value): Json[] => (Array.isArray(value) ? value : []);

export const objectsOf = (value: Value): JsonObject[] => listOf(value).filter(isObject);

export function numberOf(value: Value): number | undefined {
  const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

export const nonEmpty = <Item>(items: Item[] | undefined) => (items?.length ? items : undefined);

/** The value under a path of keys. */
export function at(value: Value, ...path: string[]): Value {
  let current = value;
  for (const key of path) current = isObject(current) ? current[key] : undefined;
  return current ?? undefined;
}

const snakeCase = new Map<string, string>();

/** A field under its camelCase name, or the snake_case one that Python SDKs write. */
export function field(object: JsonObject, camelCase: string): Value {
  let snake = snakeCase.get(camelCase);
  if (snake === undefined) {
    snake = camelCase.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    snakeCase.set(camelCase, snake);
  }
  return object[camelCase] ?? object[snake] ?? undefined;
}

/** The fields that say something, other than those named. */
export function without(object: JsonObject, keys: readonly string[] = []): JsonObject {
  return Object.fromEntries(
    Object.entries(object).filter(
      ([key, value]) => value !== null && value !== undefined && !keys.includes(key),
    ),
  );
}

/** Gives `target` every field that it lacks and `source` has. */
export function fillIn<Target extends object>(target: Target, source: Partial<Target>): Target {
  for (const key in source) {
    const value = source[key];
    if (value !== undefined) target[key] ??= value;
  }
  return target;
}
