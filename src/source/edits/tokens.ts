import type { Range } from '../../trace/sentences';
import { holesIn } from '../templates/holes';
import { HOLE_OPEN } from '../templates/template';

/** A word, a mark of punctuation or a hole. Space and list breaks lie between tokens. */
export interface Token extends Range {
  text: string;
  kind: 'word' | 'mark' | 'value' | 'branch';
}

const TOKEN = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}\p{M}]+)|\S/gu;

export function plainTokens(text: string, { start, end }: Range): Token[] {
  return Array.from(text.slice(start, end).matchAll(TOKEN), ({ 0: found, 1: word, index }) => ({
    text: found,
    kind: word ? 'word' : 'mark',
    start: start + index,
    end: start + index + found.length,
  }));
}

export function templateTokens(text: string): Token[] {
  const holes = holesIn(text);
  const tokens = holes.flatMap(({ start, end, kind }, index) => [
    ...plainTokens(text, { start: holes[index - 1]?.end ?? 0, end: start }),
    ...(kind === 'item' ? [] : [{ text: text.slice(start, end), kind, start, end }]),
  ]);
  return [...tokens, ...plainTokens(text, { start: holes.at(-1)?.end ?? 0, end: text.length })];
}

const STRING = /("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`)/;
const isProse = (literal: string) => literal.length >= 20 && literal.includes(' ');

/**
 * Whether one hole became another only by an edit to a sentence that its code spells out, as in
 * `${vip ? 'A sentence.' : ''}`. That string is a template too, and its edit is followed there.
 */
export function rewordsWithin([old, ...more]: Token[], [now, ...others]: Token[]): boolean {
  if (!old?.text.startsWith(HOLE_OPEN) || !now || more.length + others.length > 0) return false;
  const [before, after] = [old.text.split(STRING), now.text.split(STRING)];
  // Splitting puts the strings at the odd places. One that only changed places was not reworded.
  const agrees = (part: string, at: number) =>
    part === after[at] || (at % 2 === 1 && isProse(part) && !after.includes(part));
  return before.length === after.length && before.every(agrees);
}
