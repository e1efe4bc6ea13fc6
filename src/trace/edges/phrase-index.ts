// Who read and who wrote each phrase of a run.
import { lowerBound } from '../collections';
import type { Json } from '../json';
import type { Span } from '../model';
import type { InputPart } from './conversation';
import { type Scan, scanAll, scanOpenings, sizeOf } from './fingerprints';
import { hasChildren, type SpanOrder } from './order';
import { textsOf } from './texts';

/** A five-word run, or an identifier, that some step read. */
export interface Phrase {
  check: number;
  isIdentifier: boolean;
  /** Span indexes, rising. */
  readers: number[];
  writers: number[];
  /** How many steps wrote it without having read it. */
  origins: number;
}

/** Past this much text on one side, only the openings of its sentences are followed. */
const READ_IN_FULL = 2_000_000;
const MAX_RATE = 16;

export interface Index {
  phrases: Map<number, Phrase>;
  /** By span index, the phrases of each thing that it read. */
  readBy: Phrase[][][];
  /** By span index, how many phrases it wrote. */
  sizes: number[];
  /** Only a sample of the phrases was followed, so each stands for more. */
  isSparse: boolean;
}

export function buildIndex(order: SpanOrder, inputs: InputPart[][]): Index {
  const read = new Map(
    [...new Set(inputs.flat())].map((input) => [input, textsOf(input.value, true)]),
  );
  // Nothing reads what is written after the last step that has input to explain.
  const lastReader = inputs.findLastIndex((values) => values.length > 0);
  const written = order.spans
    .slice(0, Math.max(0, lastReader))
    .map((span) => textsOf(writtenBy(span), true));
  const readSize = sizeOf([...read.values()].flat());
  const writtenSize = written.reduce((sum, texts) => sum + sizeOf(texts), 0);
  const sparse = scanOpenings(Math.min(MAX_RATE, Math.ceil(readSize / (2 * READ_IN_FULL)) || 1));
  const isSparse = Math.max(readSize, writtenSize) > READ_IN_FULL;
  const index: Index = { phrases: new Map(), readBy: [], sizes: [], isSparse };
  indexInputs(index, inputs, read, readSize > READ_IN_FULL ? sparse : scanAll);
  indexOutputs(index, order, written, isSparse ? sparse : scanAll);
  return index;
}

function indexInputs(
  index: Index,
  inputs: InputPart[][],
  texts: Map<InputPart, string[]>,
  scan: Scan,
): void {
  const { phrases } = index;
  const lists = new Map<InputPart, Phrase[]>();
  function listFor(input: InputPart, reader: number): Phrase[] {
    const list: Phrase[] = [];
    scan(texts.get(input) ?? [], (key, check, isIdentifier) => {
      let phrase = phrases.get(key);
      if (!phrase) {
        phrase = { check, isIdentifier, readers: [reader], writers: [], origins: 0 };
        phrases.set(key, phrase);
      } else if (phrase.check !== check || phrase.readers.at(-1) === reader) return;
      else phrase.readers.push(reader);
      list.push(phrase);
    });
    lists.set(input, list);
    return list;
  }
  index.readBy = inputs.map((values, reader) =>
    values.map((input) => lists.get(input) ?? listFor(input, reader)),
  );
}

function indexOutputs(index: Index, order: SpanOrder, written: string[][], scan: Scan): void {
  const { lastInside, spans } = order;
  const byFinish = [...written.keys()].sort(
    (one, other) => (lastInside[one] ?? 0) - (lastInside[other] ?? 0) || other - one,
  );
  index.sizes = written.map(() => 0);
  for (const writer of byFinish) {
    index.sizes[writer] = scan(written[writer] ?? [], (key, check) => {
      const phrase = index.phrases.get(key);
      if (phrase?.check !== check) return;
      const last = phrase.writers.at(-1) ?? -1;
      // A wrapper only repeats what a step inside it wrote.
      if (last === writer || (last >= 0 && hasChildren(order, writer))) return;
      // Text that was read before anyone wrote it came from outside, and is only being echoed.
      if (last < 0 && (phrase.readers[0] ?? 0) <= (lastInside[writer] ?? 0)) return;
      phrase.writers.push(writer);
      // A model may have read it earlier in its history.
      const isRelay =
        spans[writer]?.kind === 'llm' ||
        phrase.readers[lowerBound(phrase.readers, writer)] === writer;
      if (last < 0 || !isRelay) phrase.origins += 1;
    });
  }
}

/** Documents come first: a retriever's output is often only a summary of them. */
function writtenBy({ documents, output }: Span): Json {
  return documents ? [documents.map(({ text }) => text), output] : output;
}
