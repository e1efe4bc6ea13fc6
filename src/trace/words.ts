import { maskSecrets } from '../secrets/mask';

/** Scripts without spaces count by character. A number keeps its decimals. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\d+(?:\.\d+)?|\p{Lu}?\p{Ll}+|\p{L}+/gu;
const ASCII_WORD = /\d+(?:\.\d+)?|[A-Z]?[a-z]+|[A-Z]+/g;
const NOT_ASCII = /[\u0080-\uffff]/;

const FILLER = new Set(
  `a about all also am an and any are as at be been but by can could d did do does for from had has
  have he her here his how i if in into is it its ll m may me my of on or our re s she should so t
  than that the their them then there these they this to us ve was we were what when which who will
  with would you your`.split(/\s+/),
);

/** The words that carry meaning, in lower case and without their common English endings. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const found of text.match(NOT_ASCII.test(text) ? WORD : ASCII_WORD) ?? []) {
    const word = found.toLowerCase();
    if (!FILLER.has(word)) words.push(word.length > 3 ? stem(word) : word);
  }
  return words;
}

function stem(word: string): string {
  return word.replace(/(?<=\D{3})(?:ing|ed|es|e|(?<!s)s)$/, '');
}

/** One line of at most `length` characters. Masked first, as half a key is not recognised. */
export function excerpt(text: string, length = 80): string {
  const line = maskSecrets(text.slice(0, length * 8))
    .replace(/\s+/g, ' ')
    .trim();
  const isCut = line.length > length || text.length > length * 8;
  const head = line.slice(0, length - 1).replace(/\p{Cs}$/u, '');
  return isCut ? `${head.trimEnd()}…` : line;
}

/** Not `toLocaleString`: loading the locale data would slow every command's start. */
const withCommas = (count: number) => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export const plural = (count: number, noun: string) =>
  `${withCommas(count)} ${noun}${count === 1 ? '' : 's'}`;

/** With a full stop, unless it ends in one already, inside quotation marks or not. */
export const asSentence = (text: string) => (/[.!?…]"?$/.test(text) ? text : `${text}.`);

/** The words of an identifier in lower case, whether it is written as `getOrder` or `get_order`. */
export const nameWords = (name: string) =>
  name
    .split(/[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})/u)
    .filter(Boolean)
    .map((word) => word.toLowerCase());

export const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

const QUOTE_LENGTH = 160;

/** The line around a place in a text, cut to a length that can be shown. */
export function lineAt(text: string, at = 0): string {
  const lineStart = at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
  const isFar = at - lineStart > QUOTE_LENGTH / 2;
  const start = isFar ? text.lastIndexOf(' ', at - QUOTE_LENGTH / 4) + 1 : lineStart;
  const from = Math.max(start, lineStart, at - QUOTE_LENGTH / 2);
  const [line = ''] = text.slice(from, from + QUOTE_LENGTH).split('\n', 1);
  return (line.length < QUOTE_LENGTH ? line : line.replace(/(?<=\S)\s\S*$/, '')).trim();
}
