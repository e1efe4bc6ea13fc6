// Data edges from content that one step wrote and a later one read.
import type { Edge } from '../model';
import type { Input } from './conversation';
import { finishedBefore, hasChildren, type Outline } from './outline';
import { buildIndex, type Index, type Phrase, placeOf } from './phrase-index';
import { wholeValueEdges } from './whole-values';

/** Seven words in a row, or one identifier. Less is often chance. */
const ENOUGH = 3;
/** What this many steps come up with independently is boilerplate. */
const BOILERPLATE = 3;
const RECENT_WRITERS = 8;
/** A router that reads a long run's whole state would otherwise link to every step of it. */
const MOST_FOR_PLUMBING = 16;
export function contentEdges(outline: Outline, inputs: Input[][]): Edge[] {
  const index = buildIndex(outline, inputs);
  const edges = wholeValueEdges(outline, inputs);
  const written = new Map<Phrase[], Phrase[]>();
  const carried = new Set<Phrase>();
  index.readBy.forEach((lists, reader) => {
    if (lists.length === 0) return;
    const all = lists.flatMap((list) => {
      if (!written.has(list)) written.set(list, list.filter(isTraceable));
      return written.get(list) ?? [];
    });
    // Each node of a graph is handed the whole state. Only what is new in it makes an edge.
    const isWrapper = hasChildren(outline, reader) && outline.spans[reader]?.kind !== 'llm';
    const read = isWrapper ? all.filter((phrase) => !carried.has(phrase)) : all;
    if (isWrapper) for (const phrase of read) carried.add(phrase);
    const most = outline.spans[reader]?.kind === 'other' ? MOST_FOR_PLUMBING : Infinity;
    const writers = read.length > 0 ? sourcesOf(read, reader, outline, index) : [];
    for (const writer of writers.slice(0, most)) {
      const [from, to] = [outline.spans[writer]?.id ?? '', outline.spans[reader]?.id ?? ''];
      edges.push({ from, to, kind: 'data' });
    }
  });
  return edges;
}

const isTraceable = ({ writers, origins }: Phrase) => writers.length > 0 && origins < BOILERPLATE;

/** The fewest writers that explain what was read. Of two that explain as much, the later. */
function sourcesOf(read: Phrase[], reader: number, outline: Outline, index: Index): number[] {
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
  const end = placeOf(writers, reader);
  return writers.slice(Math.max(0, end - RECENT_WRITERS), end);
}
