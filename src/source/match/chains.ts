import { gapBefore, occurrences, startsWord, type Letters } from './letters';
import { lettersIn, takesText, type TemplateSegment } from './segments';

/** Letters that a segment and the query share. On each side they run until one of the two ends. */
export interface Hit {
  segment: TemplateSegment;
  /** In the segment's key. */
  offset: number;
  /** In the query's key. */
  from: number;
  to: number;
}

/** One way that a template could have written the query, with its holes filled. */
export interface Chain {
  hits: Hit[];
  first: Hit;
  last: Hit;
  matched: number;
}

export const endOf = ({ offset, from, to }: Hit) => offset + to - from;

/** How many earlier hits one may follow, which keeps long lists of short words linear. */
const LOOK_BACK = 60;

export function chainsFor(query: Letters, segments: TemplateSegment[]): Chain[] {
  const chains: Chain[] = [];
  const extended = new Set<Chain>();
  for (const segment of segments) {
    const earlier = chains.length;
    for (const hit of hitsOf(query, segment)) {
      let best: Chain | undefined;
      for (const chain of chains.slice(Math.max(0, earlier - LOOK_BACK), earlier)) {
        const isBetter = !best || chain.matched >= best.matched;
        if (isBetter && follows(chain.last, hit, segments)) best = chain;
      }
      if (best) extended.add(best);
      const matched = (best?.matched ?? 0) + hit.to - hit.from;
      const hits = [...(best?.hits ?? []), hit];
      chains.push({ hits, first: best?.first ?? hit, last: hit, matched });
    }
  }
  // A longer chain may have picked up a stray word, so its shorter forms stay in the running.
  return chains.filter((chain) => !extended.has(chain) || chain.matched * 2 >= query.key.length);
}

function follows(previous: Hit, next: Hit, segments: TemplateSegment[]): boolean {
  const [a, b] = [previous.segment, next.segment];
  if (a.template !== b.template || next.from < previous.to || next.offset > 0) return false;
  if (b.index !== a.index + 1 && (a.after === 'value' || b.before === 'value')) {
    const skipped = segments.slice(a.index, b.index);
    if (skipped.filter(({ after }) => after === 'branch').length < 2) return false;
  }
  return next.from === previous.to || takesText(a.after) || takesText(b.before);
}

function hitsOf(query: Letters, segment: TemplateSegment): Hit[] {
  const [q, s] = [query.key, segment.key];
  const hits: Hit[] = [];
  const add = (offset: number, from: number, to: number) => {
    const hit = { segment, offset, from, to };
    if (keepsWordsWhole(query, hit)) hits.push(hit);
  };
  if (s.length >= q.length) for (const offset of occurrences(s, q)) add(offset, 0, q.length);
  else for (const from of occurrences(q, s, 8)) add(0, from, from + s.length);
  const [head, tail] = [s.charCodeAt(0), s.charCodeAt(s.length - 1)];
  for (let size = Math.min(q.length, s.length) - 1; size > 0; size -= 1) {
    if (q.charCodeAt(size - 1) === tail && s.endsWith(q.slice(0, size))) {
      add(s.length - size, 0, size);
    }
    if (q.charCodeAt(q.length - size) === head && s.startsWith(q.slice(-size))) {
      add(0, q.length - size, q.length);
    }
  }
  return hits;
}

/** Only a hole that touches a word may add letters to it, as in `item{plural}`. */
function keepsWordsWhole(query: Letters, { segment, offset, from, to }: Hit): boolean {
  const source = lettersIn(segment);
  const end = offset + to - from;
  const openStart = offset === 0 && takesText(segment.before) && gapBefore(source, 0) === '';
  const openEnd =
    end === source.key.length && takesText(segment.after) && gapBefore(source, end) === '';
  const isWord = to - from > 2;
  return (
    startsWord(source, offset) &&
    startsWord(source, end) &&
    (startsWord(query, from) || (openStart && isWord)) &&
    (startsWord(query, to) || (openEnd && isWord))
  );
}
