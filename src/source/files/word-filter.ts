/**
 * A Bloom filter of a file's words and word pairs. It is all that the index keeps of a file, at
 * about half its size, and tells which few files are worth reading for a text.
 */
export type WordFilter = Uint8Array;

const BACKSLASH = 92;
const FIRST_IDEOGRAPH = 0x2e80;

/** Calls `visit` with the hash of each word, and of that word with the one before it. */
function forEachWord(source: string, visit: (word: number, pair: number) => void): void {
  const text = source.includes('\\u') ? decodeUnicodeEscapes(source) : source;
  let [hash, length, previous] = [0, 0, 0];
  for (let index = 0; index <= text.length; index += 1) {
    const code = index < text.length ? text.charCodeAt(index) : 0;
    const lower = code | 32;
    const isUnspaced = code >= 0xe00 && (code >= FIRST_IDEOGRAPH || code < 0xe80);
    const isLetter = (lower >= 97 && lower <= 122) || (code >= 48 && code <= 57);
    if (isLetter || (code >= 0xc0 && code < 0x2000 && !isUnspaced)) {
      hash = (Math.imul(hash, 31) + lower) | 0;
      length += 1;
      continue;
    }
    // A lone letter is as often a string prefix or a format code as it is a word.
    if (length > 1) {
      visit(hash, (Math.imul(previous, 0x01000193) + hash + 1) | 0);
      previous = hash;
    }
    if (isUnspaced) {
      visit(code, (Math.imul(previous, 0x01000193) + code + 1) | 0);
      previous = code;
    }
    if (code === BACKSLASH && 'nrt'.includes(text.charAt(index + 1))) index += 1;
    hash = 0;
    length = 0;
  }
}

function decodeUnicodeEscapes(text: string): string {
  return text.replace(/\\u([\da-f]{4})/gi, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
}

const firstBit = (hash: number, shift: number) => Math.imul(hash, 0x9e3779b1) >>> shift;
const secondBit = (hash: number, shift: number) =>
  Math.imul(hash ^ 0x5bd1e995, 0x85ebca6b) >>> shift;
const shiftOf = (filter: WordFilter) => Math.clz32(filter.length * 8) + 1;

export function wordFilter(text: string): WordFilter {
  const filter = new Uint8Array(2 ** Math.max(6, Math.round(Math.log2(text.length / 2 + 1))));
  const shift = shiftOf(filter);
  const set = (bit: number) => (filter[bit >>> 3] = (filter[bit >>> 3] ?? 0) | (1 << (bit & 7)));
  forEachWord(text, (word, pair) => {
    set(firstBit(word, shift));
    set(secondBit(word, shift));
    set(firstBit(pair, shift));
    set(secondBit(pair, shift));
  });
  return filter;
}

export function mayHold(filter: WordFilter, hash: number): boolean {
  const shift = shiftOf(filter);
  const isSet = (bit: number) => ((filter[bit >>> 3] ?? 0) & (1 << (bit & 7))) !== 0;
  return isSet(firstBit(hash, shift)) && isSet(secondBit(hash, shift));
}

export function hashesOf(text: string): { words: number[]; pairs: number[] } {
  const words: number[] = [];
  const pairs: number[] = [];
  forEachWord(text, (word, pair) => {
    if (words.length > 0) pairs.push(pair);
    words.push(word);
  });
  return { words: [...new Set(words)], pairs: [...new Set(pairs)] };
}
