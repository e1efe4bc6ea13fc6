/**
 * A Bloom filter of a file's words and word pairs. It is all that the index keeps of a file, at
 * about half its size, and tells which few files are worth reading for a text.
 */
export type WordFilter = Int32Array;

const BACKSLASH = 92;
const LINE_ESCAPES = new Set(Array.from('nrt', (letter) => letter.charCodeAt(0)));

const isLetter = (code: number) =>
  ((code | 32) >= 97 && (code | 32) <= 122) ||
  (code >= 48 && code <= 57) ||
  (code >= 0xc0 && code < 0x2000 && !isUnspaced(code));

/** Thai, and the scripts of China and Japan: each character counts as a word. */
const isUnspaced = (code: number) =>
  (code >= 0xe00 && code < 0xe80) || (code >= 0x3040 && code < 0xff00);

/** The hash of each word, in order. */
export function wordHashes(source: string): number[] {
  const text = source.includes('\\u') ? decodeUnicodeEscapes(source) : source;
  const hashes: number[] = [];
  let hash = 0;
  let length = 0;
  for (let index = 0; index < text.length; index += 1) {
    const code = text.charCodeAt(index);
    if (isLetter(code)) {
      hash = (Math.imul(hash, 31) + (code | 32)) | 0;
      length += 1;
      continue;
    }
    // A lone letter is as often a string prefix or a format code as it is a word. Hashes are kept
    // to 30 bits, which the engine stores without boxing.
    if (length > 1) hashes.push(hash & 0x3fffffff);
    if (isUnspaced(code)) hashes.push(code);
    if (code === BACKSLASH && LINE_ESCAPES.has(text.charCodeAt(index + 1))) index += 1;
    hash = 0;
    length = 0;
  }
  if (length > 1) hashes.push(hash & 0x3fffffff);
  return hashes;
}

export const pairHash = (first: number, second: number) =>
  (Math.imul(first, 0x01000193) + second + 1) | 0;

function decodeUnicodeEscapes(text: string): string {
  return text.replace(/\\u([\da-f]{4})/gi, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
}

/** An entry is three bits of one slot, so that setting or testing it touches memory once. */
const slotOf = (filter: WordFilter, hash: number) =>
  (Math.imul(hash, 0x9e3779b1) >>> 10) & (filter.length - 1);

function bitsOf(hash: number): number {
  const mixed = Math.imul(hash ^ (hash >>> 13), 0x85ebca6b);
  return (1 << (mixed >>> 27)) | (1 << (mixed >>> 22)) | (1 << (mixed >>> 17));
}

function add(filter: WordFilter, hash: number): void {
  const slot = slotOf(filter, hash);
  filter[slot] = (filter[slot] ?? 0) | bitsOf(hash);
}

export function wordFilter(text: string): WordFilter {
  const words = wordHashes(text);
  const filter = new Int32Array(2 ** Math.max(4, Math.round(Math.log2(words.length + 1))));
  let previous = 0;
  for (const word of words) {
    add(filter, word);
    add(filter, pairHash(previous, word));
    previous = word;
  }
  return filter;
}

export function mayHold(filter: WordFilter, hash: number): boolean {
  const bits = bitsOf(hash);
  return ((filter[slotOf(filter, hash)] ?? 0) & bits) === bits;
}
