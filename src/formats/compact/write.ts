import { createHash } from 'node:crypto';
import { endOfString } from '../text/scan';
import type { Compact, Edit, CompactPiece } from './form';

/** Shorter items are cheaper to write again than to compare. */
const SHORTEST_EDITED = 256;
/** How many new items may come between two versions of a growing one. */
const RECENT = 32;

/** Gives the function that turns each request body of one run into its compact form, as JSON. */
export function createCompactor(): (body: string) => string {
  const numbers = new Map<string, number>();
  /** For each item, the latest place where a list held it. */
  const places = new Map<number, { list: number; index: number }>();
  const lists: number[][] = [];
  const recent: { number: number; text: string }[] = [];

  /** Some agents grow one message, where others add to a list. */
  function written(text: string, number: number): string | Edit {
    if (text.length < SHORTEST_EDITED) return text;
    const [best] = recent
      .map((base) => editOf(base, text))
      .sort((a, b) => a[2].length - b[2].length);
    if (recent.unshift({ number, text }) > RECENT) recent.pop();
    return best && best[2].length < text.length / 2 ? best : text;
  }

  function numberOf(text: string, form: Compact): number {
    const digest = createHash('sha256').update(text).digest('base64');
    const number = numbers.get(digest) ?? numbers.size;
    if (number === numbers.size) form.items.push(written(text, number));
    numbers.set(digest, number);
    return number;
  }

  /** Greedy, which finds a history that was added to, trimmed or edited in a few places. */
  function piecesOf(items: number[]): CompactPiece[] {
    const pieces: CompactPiece[] = [];
    for (const [at, item] of items.entries()) {
      const last = pieces.at(-1);
      const place = places.get(item);
      if (Array.isArray(last) && lists[last[0]]?.[last[1] + last[2]] === item) last[2] += 1;
      else pieces.push(place && at < items.length - 1 ? [place.list, place.index, 1] : item);
    }
    const list = lists.push(items) - 1;
    // Backwards, so that an item that recurs is known by its first place.
    for (const [index, item] of [...items.entries()].reverse()) places.set(item, { list, index });
    return pieces;
  }

  return (body) => {
    const form: Compact = {
      firstItem: numbers.size,
      firstList: lists.length,
      items: [],
      lists: [],
      text: [],
    };
    const found: number[][] = [];
    let copied = 0;
    for (const [start, end] of itemRanges(body)) {
      const before = body.slice(copied, start);
      if (before !== ',') {
        form.text.push(before);
        found.push([]);
      }
      found.at(-1)?.push(numberOf(body.slice(start, end), form));
      copied = end;
    }
    form.text.push(body.slice(copied));
    form.lists = found.map(piecesOf);
    return JSON.stringify(form);
  };
}

/** Where each item of a JSON object starts and ends. An element keeps the spaces around it. */
function* itemRanges(body: string): Generator<[number, number]> {
  const token = /["{}[\],:]/g;
  let depth = 0;
  let itemDepth = 1;
  let start: number | undefined;
  for (let match = token.exec(body); match; match = token.exec(body)) {
    const [char] = match;
    if (char === '"') token.lastIndex = endOfString(body, match.index);
    else if (char === ':') start = depth === 1 ? token.lastIndex : start;
    else if (char === '[' && depth === 1) [depth, itemDepth, start] = [2, 2, token.lastIndex];
    else if (char === '{' || char === '[') depth += 1;
    else {
      if (depth === itemDepth) {
        if (start !== undefined && body.slice(start, match.index).trim())
          yield [start, match.index];
        start = char === ',' && depth === 2 ? token.lastIndex : undefined;
        if (char === ']') itemDepth = 1;
      }
      if (char !== ',') depth -= 1;
    }
  }
}

function editOf({ number, text: base }: { number: number; text: string }, text: string): Edit {
  const most = Math.min(base.length, text.length);
  let head = 0;
  while (head < most && base[head] === text[head]) head += 1;
  let tail = 0;
  while (head + tail < most && base.at(-1 - tail) === text.at(-1 - tail)) tail += 1;
  return [number, head, text.slice(head, text.length - tail), tail];
}
