import type { Json } from '../json';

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

/** A map key for a text. Hashing all of a long one costs more than comparing the few that match. */
export function digestOf(text: string): string {
  if (text.length <= 256) return text;
  const middle = text.length >> 1;
  return `${text.length}:${text.slice(middle, middle + 32)}${text.slice(-32)}`;
}
