// Text as hashes of its five-word runs, which survive changes of case, spacing and punctuation.
import type { Json } from '../json';

export const RUN_LENGTH = 5;
/** Frameworks stamp these on every message. They say nothing of where content came from. */
const BOOKKEEPING = new Set(
  'lc response_metadata usage_metadata additional_kwargs invalid_tool_calls tool_call_chunks'.split(
    ' ',
  ),
);
/** Encoded files, and vectors written as text. */
const BULK = /^(?:data:|[\w+/=]{200}|[[\d\s.,e-]{200})/;

/** The keys and values inside a value, in the order that its JSON would show them. */
export function textsOf(value: Json | undefined, withKeys: boolean): string[] {
  if (typeof value === 'string') return BULK.test(value) ? [] : [value];
  const texts: string[] = [];
  const pending: (Json | undefined)[] = [value];
  while (pending.length > 0) {
    const next = pending.pop();
    if (next === null || next === undefined) continue;
    if (typeof next !== 'object') {
      if (typeof next !== 'string' || !BULK.test(next)) texts.push(String(next));
    } else if (Array.isArray(next)) {
      const isVector = next.length > 64 && typeof next[0] === 'number';
      for (let index = isVector ? -1 : next.length - 1; index >= 0; index -= 1)
        pending.push(next[index]);
    } else {
      for (const key of Object.keys(next).reverse()) {
        if (BOOKKEEPING.has(key)) continue;
        pending.push(next[key]);
        if (withKeys) pending.push(key);
      }
    }
  }
  return texts;
}

const [SEPARATOR, LETTER, DIGIT, JOINER, IDEOGRAPH] = [0, 1, 2, 4, 8];
const ASCII = Uint8Array.from({ length: 128 }, (_, code) => {
  const char = String.fromCharCode(code);
  return /[a-z]/i.test(char)
    ? LETTER
    : /\d/.test(char)
      ? DIGIT
      : /[-_]/.test(char)
        ? JOINER
        : SEPARATOR;
});

function classOf(code: number): number {
  if (code < 128) return ASCII[code] ?? SEPARATOR;
  const isPunctuation =
    code < 0xc0 ||
    (code >= 0x2000 && code < 0x2c00) ||
    (code >= 0x3000 && code < 0x3040) ||
    code >= 0xfe00;
  if (isPunctuation) return SEPARATOR;
  // These scripts do not space their words, so each character counts as one.
  return (code >= 0x3040 && code < 0xa000) || (code >= 0x0e00 && code < 0x0f00)
    ? IDEOGRAPH
    : LETTER;
}

/** Two hashes, since one of 30 bits would collide in a large trace. */
export type Visit = (key: number, check: number, isIdentifier: boolean) => void;

/** Visits each run of five words, and each word that looks like an id, such as `A-1001`. */
export function fingerprint(texts: string[], visit: Visit): void {
  let [first, second, third, fourth, count] = [0, 0, 0, 0, 0];
  for (const text of texts) {
    for (let position = 0; position < text.length;) {
      const start = position;
      let word = 0;
      let classes = classOf(text.charCodeAt(position));
      if (classes === SEPARATOR || classes === JOINER) {
        // JSON inside a prompt writes a line break as two characters.
        const isEscape =
          text.charCodeAt(position) === 92 && 'nrt'.includes(text[position + 1] ?? '');
        position += isEscape ? 2 : 1;
        continue;
      }
      if (classes === IDEOGRAPH) word = text.charCodeAt(position++);
      else {
        for (; position < text.length; position += 1) {
          const code = text.charCodeAt(position);
          const kind = classOf(code);
          if (kind === SEPARATOR || kind === IDEOGRAPH) break;
          classes |= kind;
          if (kind !== JOINER) word = Math.imul(word ^ (code | 32), 0x01000193) + 1;
        }
      }
      const isIdentifier =
        classes & DIGIT && position - start >= 5 && (classes & LETTER || classes === DIGIT);
      if (isIdentifier) visit(mix(word, 1, 2, 3, 4, 0x9e3779b1) >> 2, word, true);
      if ((count += 1) >= RUN_LENGTH) {
        const key = mix(first, second, third, fourth, word, 0x9e3779b1) >> 2;
        visit(key, mix(word, fourth, third, second, first, 0x85ebca6b), false);
      }
      first = second;
      second = third;
      third = fourth;
      fourth = word;
    }
  }
}

function mix(a: number, b: number, c: number, d: number, e: number, prime: number): number {
  const { imul } = Math;
  const hash = imul(imul(imul(imul(imul(a, prime) + b, prime) + c, prime) + d, prime) + e, prime);
  return hash ^ (hash >>> 15);
}
