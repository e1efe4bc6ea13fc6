// Data edges from content that one step wrote and a later one read.
import { lowerBound, memoized } from '../collections';
import type { Edge } from '../model';
import type { InputPart } from './conversation';
import { finishedBefore, hasChildren, type SpanOrder } from './order';
import { buildIndex, type Index, type Phrase } from './phrase-index';
import { wholeValueEdges } from './whole-values';

/** Seven words in a row, or one identifier. Less is often chance. */
const ENOUGH = 3;
/** A phrase that this many steps wrote without having read it is boilerplate. */
const BOILERPLATE = 3;
const RECENT_WRITERS = 8;
/** A router that reads a long run's whole state would otherwise link to every step of it. */
const MOST_FOR_PLUMBING = 16;

export function contentEdges(order: SpanOrder, inputs: InputPart[][]): Edge[] {
  const index = buildIndex(order, inputs);
  const edges = wholeValueEdges(order, inputs);
  const traceable = memoized((list: Phrase[]) => list.filter(isTraceable));
  const carried = new Set<Phrase>();
  index.readBy.forEach((lists, reader) => {
    if (lists.length === 0) return;
    const all = lists.flatMap(traceable);
    // Each node of a graph is handed the whole state. Only what is new in it makes an edge.
    const isWrapper = hasChildren(order, reader) && order.spans[reader]?.kind !== 'llm';
    const read = isWrapper ? all.filter((phrase) => !carried.has(phrase)) : all;
    if (isWrapper) for (const phrase of read) carried.add(phrase);
    const most = order.spans[reader]?.kind === 'other' ? MOST_FOR_PLUMBING : Infinity;
    const writers = read.length > 0 ? sourcesOf(read, reader, order, index) : [];
    for (const writer of writers.slice(0, most)) {
      const [from, to] = [order.spans[writer]?.id ?? '', order.spans[reader]?.id ?? ''];
      edges.push({ from, to, kind: 'data' });
    }
  });
  return edges;
}

const isTraceable = ({ writers, origins }: Phrase) => writers.length > 0 && origins < BOILERPLATE;

/** The fewest writers that explain what was read. A tie goes to the later writer. */
function sourcesOf(read: Phrase[], reader: number, order: SpanOrder, index: Index): number[] {
  const shared = new Map<number, Phrase[]>();
  for (const phrase of read) {
    for (const writer of writersBefore(phrase.writers, reader)) {
      if (!shared.has(writer) && finishedBefore(order, writer, reader)) shared.set(writer, []);
      shared.get(writer)?.push(phrase);
    }
  }
  const explained = new Set<Phrase>();
  return [...shared]
    .sort(([one, its], [other, theirs]) => theirs.length - its.length || other - one)
    .filter(([writer, phrases]) => {
      const own = phrases.filter((phrase) => !explained.has(phrase));
      const weight = own.reduce(
        (sum, phrase) => sum + (phrase.isIdentifier || index.isSparse ? ENOUGH : 1),
        0,
      );
      if (weight === 0 || weight < Math.min(ENOUGH, index.sizes[writer] ?? 0)) return false;
      for (const phrase of own) explained.add(phrase);
      return true;
    })
    .map(([writer]) => writer);
}

/** The latest few: a relayed phrase can have thousands of writers. */
function writersBefore(writers: number[], reader: number): number[] {
  if (writers.length <= RECENT_WRITERS) return writers;
  const end = lowerBound(writers, reader);
  return writers.slice(Math.max(0, end - RECENT_WRITERS), end);
}
