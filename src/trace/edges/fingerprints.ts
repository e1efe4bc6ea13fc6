// Text as hashes of its five-word runs, which survive changes of case, spacing and punctuation.

const RUN_LENGTH = 5;
const SHORTEST_RUN = 8;
const KEY_PRIME = 0x7feb352d;
const CHECK_PRIME = 0x2c1b3c6d;

const SEPARATOR = 0;
const LETTER = 1;
const DIGIT = 2;
const JOINER = 4;
const IDEOGRAPH = 8;

function classOf(code: number): number {
  if ((code | 32) >= 97 && (code | 32) <= 122) return LETTER;
  if (code >= 48 && code <= 57) return DIGIT;
  if (code < 0xc0) return code === 45 || code === 95 ? JOINER : SEPARATOR;
  if ((code >= 0x2000 && code < 0x3040) || code >= 0xfe00) return SEPARATOR;
  // These scripts do not space their words, so each character counts as one.
  const isUnspaced = (code >= 0x3040 && code < 0xa000) || (code >= 0x0e00 && code < 0x0f00);
  return isUnspaced ? IDEOGRAPH : LETTER;
}

/** The words of the texts in hand. Reused, since this runs over most of a large file. */
let hashes = new Int32Array(1024);
let identifiers: number[] = [];

/** Appends a hash of each word from `start`, until there are `most`. Returns the new count. */
function hashWords(text: string, start: number, from: number, most: number): number {
  let count = from;
  let word = 0;
  let length = 0;
  let classes = 0;
  const words = hashes;
  for (let position = start; position <= text.length && count < most; position += 1) {
    const code = position < text.length ? text.charCodeAt(position) : 32;
    const kind = code >= 97 && code <= 122 ? LETTER : code === 32 ? SEPARATOR : classOf(code);
    if (kind === LETTER || kind === DIGIT) {
      word = Math.imul(word ^ (code | 32), 0x01000193);
      classes |= kind;
      length += 1;
    } else if (kind === JOINER) classes |= length > 0 ? JOINER : 0;
    else {
      if (length > 0) words[count++] = word;
      if (classes & DIGIT && length >= 5 && classes !== (DIGIT | JOINER)) identifiers.push(word);
      if (kind === IDEOGRAPH) words[count++] = code;
      // JSON inside a prompt writes a line break as two characters.
      if (code === 92 && 'nrt'.includes(text[position + 1] ?? '')) position += 1;
      word = length = classes = 0;
    }
  }
  return count;
}

/** `check` is a second hash, since the 30 bits of `key` would collide in a large trace. */
type Visit = (key: number, check: number, isIdentifier: boolean) => void;

/** Finds the phrases in some texts, and returns how many it found. */
export type Scan = (texts: string[], visit: Visit) => number;

/** Each run of five words, and each word that looks like an id, such as `A-1001`. */
export const scanAll: Scan = (texts, visit) => {
  const size = sizeOf(texts);
  if (hashes.length < size) hashes = new Int32Array(size);
  identifiers = [];
  let count = 0;
  for (const text of texts) count = hashWords(text, 0, count, size);
  for (let start = 0; start + RUN_LENGTH <= count; start += 1) visitRun(start, visit);
  for (const word of identifiers) visit(Math.imul(word, KEY_PRIME) >> 2, word & 0xffff, true);
  return Math.max(0, count - RUN_LENGTH + 1) + identifiers.length;
};

/**
 * Only the runs that open a sentence or a line, for traces too large to read every word of.
 * One in `rate` is kept, chosen by its first letters so that every copy of it agrees.
 */
export function scanOpenings(rate: number): Scan {
  const boundary = /[.。\n][^\w\u00c0-\u1fff\u3040-\ud7ff]*/g;
  return (texts, visit) => {
    let found = 0;
    identifiers = [];
    for (const text of texts) {
      boundary.lastIndex = 0;
      for (let start = 0; start + SHORTEST_RUN < text.length;) {
        const letters = (text.charCodeAt(start) | 32) * 7 + text.charCodeAt(start + 1);
        if (letters % rate === 0 && hashWords(text, start, 0, RUN_LENGTH) >= RUN_LENGTH) {
          visitRun(0, visit);
          found += 1;
        }
        start = boundary.test(text) ? boundary.lastIndex : text.length;
      }
    }
    return found;
  };
}

export const sizeOf = (texts: string[]) => texts.reduce((sum, text) => sum + text.length, 0);

function visitRun(start: number, visit: Visit): void {
  visit(hashRun(start, KEY_PRIME) >> 2, hashRun(start, CHECK_PRIME) >> 2, false);
}

function hashRun(start: number, prime: number): number {
  const words = hashes;
  let hash = 0;
  for (let index = start; index < start + RUN_LENGTH; index += 1) {
    hash = Math.imul(hash ^ (words[index] ?? 0), prime);
  }
  return hash ^ (hash >>> 15);
}
