// JSON.parse rounds integers beyond 2^53, so those are put in quotes first.
import type { Json } from '../../trace/json';
import { endOfString } from './scan';

const DIGITS = 16;
const REMEMBERED = 100_000;
/** Times in nanoseconds need no last digits, and quoting them would copy the whole file. */
const TIME_KEY = /(?:UnixNano|_unix_nano)":\s?$/;
const PLAIN_KEY = /\w":\s*$/;
const ESCAPED_KEY = /\w\\+":\s*$/;

/** Tells a number that was quoted here from a string of digits, when it is written back. */
const quoted = new Set<string>();

const isDigit = (code: number) => code >= 48 && code <= 57;

export function quoteLargeIntegers(text: string): string {
  const parts: string[] = [];
  let copied = 0;
  /** A position known to lie outside every string. */
  let outside = 0;
  // A run of 16 digits cannot slip between probes that are 16 apart.
  for (let probe = DIGITS - 1; probe < text.length; probe += DIGITS) {
    probe = nextDigit(text, probe);
    if (probe >= text.length) break;
    let start = probe;
    let end = probe;
    while (isDigit(text.charCodeAt(start - 1))) start -= 1;
    while (isDigit(text.charCodeAt(end))) end += 1;
    probe = end;
    if (end - start < DIGITS || start < outside) continue;
    if (text[start - 1] === '-') start -= 1;
    if (!/[\s:,[]/.test(text[start - 1] ?? ' ') || !/[\s,\]}]/.test(text[end] ?? ' ')) continue;
    const before = text.slice(Math.max(0, start - 16), start);
    const digits = text.slice(start, end);
    if (TIME_KEY.test(before) || ESCAPED_KEY.test(before)) continue;
    if (Number.isSafeInteger(Number(digits))) continue;
    outside = PLAIN_KEY.test(before) ? start : nextOutside(text, outside, start);
    if (outside > start) continue;
    if (quoted.size >= REMEMBERED) quoted.clear();
    // Through BigInt, so that the set does not keep the file's text alive.
    quoted.add(String(BigInt(digits)));
    parts.push(text.slice(copied, start), `"${digits}"`);
    copied = end;
  }
  return copied === 0 ? text : parts.join('') + text.slice(copied);
}

/** On its own, so that the loop that crosses the whole file is small and soon compiled. */
function nextDigit(text: string, from: number): number {
  for (let probe = from, { length } = text; probe < length; probe += DIGITS) {
    const code = text.charCodeAt(probe);
    if (code <= 57 && code >= 48) return probe;
  }
  return text.length;
}

/** `target` itself, or the end of the string that holds it. */
function nextOutside(text: string, from: number, target: number): number {
  let position = from;
  while (position < target) {
    position = text[position] === '"' ? endOfString(text, position) : position + 1;
  }
  return position;
}

/** JSON as the model saw it: large integers are numbers again. */
export function stringifyExactly(value: Json): string {
  const text = JSON.stringify(value);
  if (quoted.size === 0) return text;
  return text.replace(/(?<=[:,[])"(-?\d{16,})"(?=[,\]}])/g, (whole, digits: string) =>
    quoted.has(digits) ? digits : whole,
  );
}
