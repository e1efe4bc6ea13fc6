// Data edges from content that one step wrote and a later one read.
import type { Json } from '../json';
import type { Edge, Span } from '../model';
import { fingerprint, textsOf } from './fingerprints';
import { finishedBefore, hasChildren, type Outline } from './outline';
import { wholeValueEdges } from './whole-values';

/** A five-word run, or an identifier, that some step read. */
interface Phrase {
  check: number;
  weight: number;
  /** Span indexes, rising. */
  readers: number[];
  writers: number[];
  /** How many steps wrote it without having read it. */
  origins: number;
}

/** Seven words in a row, or one identifier. Less is often chance. */
const ENOUGH = 3;
/** What this many steps come up with independently is boilerplate. */
const BOILERPLATE = 3;
const RECENT_WRITERS = 8;
/** Past this much distinct input, only a sample of the phrases is followed. */
const UNSAMPLED_CHARACTERS = 1_000_000;
const MAX_SAMPLING = 32;

export function contentEdges(outline: Outline, inputs: Json[][]): Edge[] {
  const { phrases, readBy, sampling } = indexInputs(inputs);
  const sizes = phrases.size > 0 ? indexOutputs(outline, phrases, sampling) : [];
  const edges = wholeValueEdges(outline, inputs);
  const written = new Map<Phrase[], Phrase[]>();
  for (const [reader, lists] of readBy.entries()) {
    const read = lists.flatMap((list) => {
      if (!written.has(list)) written.set(list, list.filter(isTraceable));
      return written.get(list) ?? [];
    });
    for (const writer of read.length > 0 ? sourcesOf(read, reader, outline, sizes) : []) {
      const [from, to] = [outline.spans[writer]?.id ?? '', outline.spans[reader]?.id ?? ''];
      edges.push({ from, to, kind: 'data' });
    }
  }
  return edges;
}

function indexInputs(inputs: Json[][]) {
  const textsBy = new Map(
    [...new Set(inputs.flat())].map((value) => [value, textsOf(value, true)]),
  );
  const size = [...textsBy.values()].flat().reduce((sum, text) => sum + text.length, 0);
  const doublings = Math.max(0, Math.ceil(Math.log2(size / UNSAMPLED_CHARACTERS)));
  const sampling = Math.min(MAX_SAMPLING, 2 ** doublings);
  const phrases = new Map<number, Phrase>();
  const lists = new Map<Json, Phrase[]>();
  const readBy = inputs.map((values, reader) =>
    values.map((value) => {
      const known = lists.get(value);
      if (known) return known;
      const list: Phrase[] = [];
      fingerprint(textsBy.get(value) ?? [], (key, check, isIdentifier) => {
        if (key & (sampling - 1)) return;
        let phrase = phrases.get(key);
        if (!phrase) {
          phrase = {
            check,
            weight: isIdentifier ? ENOUGH : sampling,
            readers: [],
            writers: [],
            origins: 0,
          };
          phrases.set(key, phrase);
        }
        if (phrase.check !== check || phrase.readers.at(-1) === reader) return;
        phrase.readers.push(reader);
        list.push(phrase);
      });
      lists.set(value, list);
      return list;
    }),
  );
  return { phrases, readBy, sampling };
}

/** Notes who wrote each phrase, and returns how many phrases each span wrote in all. */
function indexOutputs(outline: Outline, phrases: Map<number, Phrase>, sampling: number): number[] {
  const sizes = outline.spans.map(() => 0);
  const { lastInside } = outline;
  const byFinish = [...outline.spans.entries()].sort(
    ([one], [other]) => (lastInside[one] ?? 0) - (lastInside[other] ?? 0) || other - one,
  );
  for (const [writer, span] of byFinish) {
    const isWrapper = hasChildren(outline, writer);
    let size = 0;
    fingerprint(textsOf(writtenBy(span), true), (key, check) => {
      size += 1;
      const phrase = key & (sampling - 1) ? undefined : phrases.get(key);
      if (phrase?.check !== check) return;
      const last = phrase.writers.at(-1) ?? -1;
      // A wrapper only repeats what a step inside it wrote.
      if (last === writer || (isWrapper && last >= 0)) return;
      // Text that was read before anyone wrote it came from outside, and is only being echoed.
      const firstReader = phrase.readers[0] ?? 0;
      if (last < 0 && firstReader <= (lastInside[writer] ?? 0)) return;
      phrase.writers.push(writer);
      if (last < 0 || (span.kind !== 'llm' && !phrase.readers.includes(writer)))
        phrase.origins += 1;
    });
    sizes[writer] = size;
  }
  return sizes;
}

/** Documents come first: a retriever's output is often only a summary of them. */
function writtenBy({ documents, output }: Span): Json {
  return documents ? [documents.map(({ text }) => text), output] : output;
}

const isTraceable = ({ writers, origins }: Phrase) => writers.length > 0 && origins < BOILERPLATE;

/** The fewest writers that explain what was read. Of two that explain as much, the later. */
function sourcesOf(read: Phrase[], reader: number, outline: Outline, sizes: number[]): number[] {
  const shared = new Map<number, Phrase[]>();
  for (const phrase of read) {
    for (const writer of writersBefore(phrase.writers, reader)) {
      if (!shared.has(writer) && finishedBefore(outline, writer, reader)) shared.set(writer, []);
      shared.get(writer)?.push(phrase);
    }
  }
  const explained = new Set<Phrase>();
  return [...shared]
    .sort(([one, its], [other, theirs]) => theirs.length - its.length || other - one)
    .filter(([writer, phrases]) => {
      const own = phrases.filter((phrase) => !explained.has(phrase));
      const weight = own.reduce((sum, phrase) => sum + phrase.weight, 0);
      if (weight === 0 || weight < Math.min(ENOUGH, sizes[writer] ?? 0)) return false;
      for (const phrase of own) explained.add(phrase);
      return true;
    })
    .map(([writer]) => writer);
}

/** The latest few, found by halving: a relayed phrase can have thousands of writers. */
function writersBefore(writers: number[], reader: number): number[] {
  if (writers.length <= RECENT_WRITERS) return writers;
  let [low, high] = [0, writers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((writers[middle] ?? 0) < reader) low = middle + 1;
    else high = middle;
  }
  return writers.slice(Math.max(0, low - RECENT_WRITERS), low);
}
