import type { Range } from '../../trace/sentences';
import { holesIn } from '../templates/holes';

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
