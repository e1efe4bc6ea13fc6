import { createScanner } from 'jsonc-parser';
import { knownRanges } from './known';
import { isSecretField, type SecretRange, rangesByRule } from './rules';

/** Where a text holds secrets: in order, and apart. */
export function findSecrets(text: string): SecretRange[] {
  const found = isJson(text) ? inJson(text) : [...knownRanges(text), ...cachedByRule(text)];
  const merged: [number, number][] = [];
  for (const [start, end] of found.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

export const findInField = (name: string, value: string): SecretRange[] =>
  isSecretField(name, value) ? [[0, value.length]] : findSecrets(value);

function isJson(text: string): boolean {
  try {
    return /^\s*[[{]/.test(text) && JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}

/** String by string, so that JSON stays JSON and a text is masked alike inside and outside it. */
function inJson(json: string): SecretRange[] {
  const found: SecretRange[] = [];
  const scanner = createScanner(json, true);
  let previous = { value: '', end: 0 };
  while (scanner.getPosition() < json.length) {
    scanner.scan();
    const index = scanner.getTokenOffset();
    if (json[index] !== '"') continue;
    const value = scanner.getTokenValue();
    const isMember = json.slice(previous.end, index).trim() === ':';
    const ranges = findInField(isMember ? previous.value : '', value);
    previous = { value, end: scanner.getPosition() };
    if (ranges.length === 0) continue;
    const units = json.slice(index, previous.end).matchAll(/\\u....|\\.|[^]/g);
    const starts = Array.from(units, (unit) => index + unit.index);
    for (const [start, end] of ranges) found.push([starts[start + 1] ?? 0, starts[end + 1] ?? 0]);
  }
  return found;
}

const SHORTEST = 8;
const MOST_CACHED_CHARACTERS = 8_000_000;
const cache = new Map<string, SecretRange[]>();
let cachedCharacters = 0;

/** Each call of a conversation repeats all the texts before it. */
function cachedByRule(text: string): SecretRange[] {
  const cached = text.length < SHORTEST ? [] : cache.get(text);
  if (cached) return cached;
  cachedCharacters += text.length + 100;
  if (cachedCharacters > MOST_CACHED_CHARACTERS) {
    cache.clear();
    cachedCharacters = 0;
  }
  const ranges = rangesByRule(text);
  // A slice would keep the whole text that it was cut from in memory.
  cache.set(structuredClone(text), ranges);
  return ranges;
}
