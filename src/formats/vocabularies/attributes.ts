import { isObject, type Json, type JsonObject } from '../../trace/json';
import type { Value } from '../values';

const FIRST_INDEX = /\.\d+(?:\.|$)/;
const MAX_PATH = 32;
const KEYS_REMEMBERED = 50_000;
/** The same keys come in span after span. */
const paths = new Map<string, string[]>();

/** `a.b.0.c` gives `a.b`, `0`, `c`. A key with no index stays whole. */
function pathOf(key: string): string[] {
  let path = paths.get(key);
  if (!path) {
    const cut = key.search(FIRST_INDEX);
    path = cut < 0 ? [key] : [key.slice(0, cut), ...key.slice(cut + 1).split('.')];
    if (path.length > MAX_PATH || path.includes('__proto__')) path = [key];
    if (paths.size >= KEYS_REMEMBERED) paths.clear();
    paths.set(key, path);
  }
  return path;
}

/**
 * A span's attributes, with indexed keys gathered into trees. Vocabularies take out what they
 * understand, and what is left is shown as it is.
 */
export class Attributes {
  readonly #values = new Map<string, Json>();

  constructor(flat: JsonObject = {}) {
    for (const key in flat) this.set(key, flat[key]);
  }

  set(key: string, value: Value): void {
    if (value === undefined || value === null) return;
    const path = pathOf(key);
    const root = path[0] ?? key;
    if (path.length === 1) return void this.#values.set(key, value);
    const tree = this.#values.get(root);
    let node: JsonObject = isObject(tree) ? tree : {};
    if (node !== tree) this.#values.set(root, node);
    for (let depth = 1; depth < path.length - 1; depth += 1) {
      const name = path[depth] ?? '';
      const child = node[name];
      node = isObject(child) ? child : (node[name] = {});
    }
    node[path.at(-1) ?? ''] = value;
  }

  get(key: string): Value {
    return this.#values.get(key);
  }

  take(key: string): Value {
    const value = this.#values.get(key);
    if (value !== undefined) this.#values.delete(key);
    return value;
  }

  /** Those under a prefix, named without it. */
  under(prefix: string): JsonObject | undefined {
    let found: JsonObject | undefined;
    for (const key of this.#values.keys()) {
      if (key.startsWith(prefix)) (found ??= {})[key.slice(prefix.length)] = this.get(key);
    }
    return found;
  }

  rest(): JsonObject {
    const rest: JsonObject = {};
    this.#values.forEach((value, key) => key === '__proto__' || (rest[key] = value));
    return rest;
  }
}

/** The items of an indexed tree or of a list, in order. */
export function itemsOf(value: Value): JsonObject[] {
  return typeof value === 'object' && value !== null ? Object.values(value).filter(isObject) : [];
}

/** Missing indexes show where a limit on the number of attributes dropped some. */
export function hasGaps(tree: Value): boolean {
  const keys = isObject(tree) ? Object.keys(tree) : [];
  return keys.length > 0 && Number(keys.at(-1)) >= keys.length;
}
