// Data edges from outputs that are passed on whole, or are too short to have five-word runs.
import { isObject, type Json } from '../json';
import type { Edge, Span } from '../model';
import type { InputPart } from './conversation';
import { digestOf, textsOf } from './texts';
import { finishedBefore, hasChildren, type SpanOrder } from './order';

/** A short value says little, so it counts only when it is read soon. */
const RECENT = 8;
const MAX_FIELDS = 8;
const MAX_SHORT = 60;
const MAX_HOST = 20_000;
const UNINFORMATIVE = /^(.?|ok|yes|no|true|false|none|null|done|success|error)$/i;

interface ShortOutput {
  writer: number;
  /** In lower case. */
  values: string[];
  /** Those that the writer was not given. */
  fresh: string[];
}

export function wholeValueEdges(order: SpanOrder, inputs: InputPart[][]): Edge[] {
  const edges: Edge[] = [];
  const { spans } = order;
  const names = new Set(spans.map(({ name }) => name));
  const latest = new Map<string, number>();
  const writerOf = (value: Json) => {
    const writer = typeof value === 'string' ? latest.get(digestOf(value)) : undefined;
    return writer !== undefined && spans[writer]?.output === value ? [writer] : [];
  };
  const recent: ShortOutput[] = [];
  for (const [reader, span] of spans.entries()) {
    const read = inputs[reader]?.map(({ value }) => value) ?? [];
    const whole = read.flatMap(writerOf);
    const short = read.length > 0 && recent.length > 0 ? shortSources(read, recent) : [];
    for (const writer of [...whole, ...short]) {
      if (!finishedBefore(order, writer, reader)) continue;
      edges.push({ from: spans[writer]?.id ?? '', to: span.id, kind: 'data' });
    }
    if (hasChildren(order, reader) && !span.node) continue;
    const { output } = span;
    if (typeof output === 'string' && !isFollowedById(span) && !UNINFORMATIVE.test(output)) {
      latest.set(digestOf(output), reader);
    }
    // Naming a step is a decision, which has its own edge.
    const values = shortValues(span).filter((value) => !names.has(value));
    if (values.length > 0)
      recent.unshift({ writer: reader, values, fresh: notGiven(values, read) });
    if (reader - (recent.at(-1)?.writer ?? reader) >= RECENT) recent.pop();
  }
  return edges;
}

/** Call ids already lead from these to their readers. */
const isFollowedById = ({ call, toolCallId, node }: Span) =>
  Boolean(call?.reply?.toolCalls ?? (toolCallId && !node));

function shortValues(span: Span): string[] {
  const { output } = span;
  if (typeof output === 'string' && output.length > MAX_SHORT) return [];
  if (isFollowedById(span)) return [];
  const width = Array.isArray(output) || isObject(output) ? Object.keys(output).length : 1;
  const texts = width > MAX_FIELDS ? [] : textsOf(output, false);
  if (texts.length > MAX_FIELDS || texts.some((text) => text.length > MAX_SHORT)) return [];
  return texts.map((text) => text.trim().toLowerCase()).filter((text) => !UNINFORMATIVE.test(text));
}

/** In a very long text, a short value turns up by chance. */
const lowerTexts = (read: Json[]) =>
  textsOf(read, false).flatMap((text) => (text.length > MAX_HOST ? [] : text.toLowerCase()));

function notGiven(values: string[], read: Json[]): string[] {
  const given = lowerTexts(read);
  return values.filter((value) => !given.some((text) => holdsWord(text, value)));
}

/** A value counts when it is a whole field, or is inside a text and its writer was not given it. */
function shortSources(read: Json[], recent: ShortOutput[]): number[] {
  const texts = lowerTexts(read);
  const explained = new Set<string>();
  const sources = recent.filter(({ values, fresh }) => {
    const found = values.filter(
      (value) =>
        !explained.has(value) &&
        (texts.includes(value)
          ? fresh.includes(value) || values.length === 1
          : fresh.includes(value) &&
            value.length >= 4 &&
            texts.some((text) => holdsWord(text, value))),
    );
    for (const value of found) explained.add(value);
    return found.length > 0;
  });
  return sources.map(({ writer }) => writer);
}

function holdsWord(text: string, word: string): boolean {
  for (let start = text.indexOf(word); start >= 0; start = text.indexOf(word, start + 1)) {
    if (!/[a-z\d]/.test(`${text[start - 1] ?? ''}${text[start + word.length] ?? ''}`)) return true;
  }
  return false;
}
