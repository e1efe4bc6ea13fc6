import * as v from 'valibot';
import { isObject, type Json, type JsonObject } from '../../trace/json';
import { MAX_BYTES, MAX_DEPTH, nestsDeeperThan, tooLarge } from '../limits';
import { parseJson } from '../text/json';
import { objectOf, type Value } from '../values';
import type { RawSpan } from '../vocabularies/vocabulary';
import { COMPACT_KEY, compactSchema, type Edit, type CompactPiece } from './form';

interface Item {
  text: string;
  value: Json;
}

export interface RequestBody {
  /** Its items are frozen, and shared with the other requests that hold them. */
  value: JsonObject;
  /** The very text that was recorded. */
  text(): string;
}

/** What a reference to an item costs, in bytes. */
const REFERENCE = 4;
const isPresent = <T>(value: T | undefined) => value !== undefined;

/** Gives the function that reads the compact requests of one run, in the order they were written. */
export function createBodyReader(): (compact: Value) => RequestBody | undefined {
  const items = new Map<number, Item | undefined>();
  const lists = new Map<number, (Item | undefined)[]>();
  let size = 0;

  /** A few references can stand for a great deal. */
  function spend(bytes: number): void {
    if ((size += bytes) > 2 * MAX_BYTES) throw tooLarge('Written out, the recording');
  }

  function itemOf(written: string | Edit): Item | undefined {
    const text = typeof written === 'string' ? written : edited(written);
    if (text === undefined) return undefined;
    spend(text.length);
    const value = parseJson(text);
    if (value === undefined || nestsDeeperThan(value, MAX_DEPTH)) return undefined;
    Object.freeze(value);
    return { text, value };
  }

  function edited([number, head, middle, tail]: Edit): string | undefined {
    const base = items.get(number)?.text;
    return base && base.slice(0, head) + middle + base.slice(base.length - tail);
  }

  function itemsOf(piece: CompactPiece): (Item | undefined)[] {
    if (typeof piece === 'number') return [items.get(piece)];
    const [list, start, length] = piece;
    const stretch = lists.get(list)?.slice(start, start + length);
    spend(REFERENCE * (stretch?.length ?? 0));
    return stretch?.length === length ? stretch : [undefined];
  }

  return (compact) => {
    const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), compactSchema), compact);
    if (!parsed.success) return undefined;
    const form = parsed.output;
    form.items.forEach((written, index) => items.set(form.firstItem + index, itemOf(written)));
    const own = form.lists.map((pieces, index) => {
      const list = pieces.flatMap(itemsOf);
      lists.set(form.firstList + index, list);
      return list;
    });
    return own.every((list) => list.every(isPresent)) ? bodyOf(form.text, own) : undefined;
  };
}

function bodyOf(around: string[], lists: Item[][]): RequestBody | undefined {
  const filled = (fill: (index: number) => string) =>
    around.map((text, index) => (index < lists.length ? text + fill(index) : text)).join('');
  const outline = parseJson(filled(String));
  if (!isObject(outline)) return undefined;
  const valuesAt = (index: Value) => lists[Number(index)]?.map(({ value }) => value) ?? [];
  const entries = Object.entries(outline).map(([key, slot]) => [
    key,
    Array.isArray(slot) ? valuesAt(slot[0]) : valuesAt(slot)[0],
  ]);
  const text = () => filled((index) => lists[index]?.map((item) => item.text).join() ?? '');
  const value: JsonObject = Object.fromEntries(entries);
  // A large integer at the top level is known for one only in the whole text.
  const hasDigits = Object.values(value).some(
    (one) => typeof one === 'string' && /^-?\d{16,}$/.test(one),
  );
  return { value: hasDigits ? objectOf(parseJson(text())) : value, text };
}

/** Gives the function that puts a span's request where an ordinary recording has it. */
export function createExpander(warn: (message: string) => void) {
  const readers = new Map<string | undefined, ReturnType<typeof createBodyReader>>();
  return (span: RawSpan): RawSpan => {
    const compact = span.attributes.take(COMPACT_KEY);
    if (compact === undefined) return span;
    const read = readers.get(span.traceId) ?? createBodyReader();
    readers.set(span.traceId, read);
    const body = read(compact);
    if (body) span.attributes.set('input.value', body.value);
    else
      warn(
        'Some requests are lost: they build on lines that are missing, damaged or out of order.',
      );
    return span;
  };
}
