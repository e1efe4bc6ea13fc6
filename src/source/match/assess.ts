import { endOf, type Chain } from './chains';
import { gapBefore, holdsMarks, isBreak, weightOf, type Letters } from './letters';
import { lettersIn, takesText, type TemplateSegment } from './segments';
import { compareSide, FAR_ENOUGH, type Occurrence, type Side } from './surroundings';

/** Fewer letters than this are found all over a workspace by chance. */
const TELLING = 12;
/** The fixed letters that a template needs when its variables wrote most of the text. */
const CONVINCING = 24;

/**
 * From 0 to 1, how surely this chain wrote the query. It is 0 where the source says something
 * else in the same sentence, or shares too little with it to be more than chance.
 */
export function assess(
  query: Letters,
  chain: Chain,
  segments: TemplateSegment[],
  sent?: Occurrence,
): number {
  if (!edgesFit(query, chain)) return 0;
  const sides: Side[] = sent
    ? [compareSide(chain, segments, sent, -1), compareSide(chain, segments, sent, 1)]
    : [];
  if (sides.some(({ conflict }) => conflict === 'sentence')) return 0;
  const own = sides.reduce((sum, side) => sum + side.own, 0);
  const nearby = sides.reduce((sum, side) => sum + side.nearby, 0);
  const isUnopposed = sent !== undefined && sides.every(({ conflict }) => !conflict);
  if (!isEnough(query, chain, own, nearby) && !(isUnopposed && isLabel(query, chain))) return 0;

  const coverage = chain.matched / query.key.length;
  const around = sent ? Math.min(sent.letters.key.length - query.key.length, 2 * FAR_ENOUGH) : 0;
  const support = around > 0 ? Math.log1p((own + nearby / 2) / 20) / Math.log1p(around / 20) : 1;
  const agreement = sent
    ? 1 - sides.filter(({ conflict }) => conflict).length / 2
    : Number(standsAlone(chain));
  const unlike = sides.reduce((sum, side) => sum + side.unlike, 0);
  const exactness = likeness(query, chain) * (1 - (0.6 * unlike) / (unlike + 3));
  return 0.3 + 0.35 * coverage + 0.2 * support + 0.08 * agreement + 0.07 * exactness;
}

function isEnough(query: Letters, chain: Chain, own: number, nearby: number): boolean {
  const matched = (chain.matched / query.key.length) * weightOf(query.key);
  const coverage = chain.matched / query.key.length;
  if (coverage === 1) return matched + own + nearby >= TELLING || standsAlone(chain);
  if (!isExplained(query, chain)) {
    const least = isLabelled(query, chain) ? TELLING : CONVINCING;
    return coverage >= 0.5 && matched + own >= least;
  }
  if (coverage >= 0.5 && matched + own + nearby >= TELLING) return true;
  return matched >= 4 && matched + own + (matched >= TELLING ? nearby : 0) >= CONVINCING;
}

/** Whether the match is a whole string or list item. */
function standsAlone({ first, last }: Chain): boolean {
  const atEnd = endOf(last) === last.segment.key.length && !takesText(last.segment.after);
  return atEnd && first.offset === 0 && !takesText(first.segment.before);
}

/** Whether the query is a whole string after a label, as in `name: description`. */
function isLabelled(query: Letters, chain: Chain): boolean {
  const { first, last } = chain;
  const follows = /[:=]\W*$/.test(gapBefore(query, first.from));
  return follows && last.to === query.key.length && standsAlone(chain);
}

/** Whether the source writes the label that opens the query, and a hole the rest. */
function isLabel(query: Letters, { first, last, matched }: Chain): boolean {
  const isOpen = first.from === 0 && last.segment.after === 'value';
  return isOpen && matched >= 10 && gapBefore(query, last.to).startsWith(':');
}

/** Whether holes account for all of the query that the source does not hold. */
function isExplained(query: Letters, { first, last }: Chain): boolean {
  return (
    (first.from === 0 || takesText(first.segment.before)) &&
    (last.to === query.key.length || takesText(last.segment.after))
  );
}

/**
 * Where the query goes on past the source's words, the source's punctuation must be in it. With no
 * hole there, the rest came from another string, so the cut must be a natural one.
 */
function edgesFit(query: Letters, { first, last }: Chain): boolean {
  const fits = (sent: string, written: string, isOpen: boolean) =>
    holdsMarks(sent, written) && (isOpen || isBreak(sent) || written.includes(' '));
  const opening = gapBefore(lettersIn(first.segment), first.offset);
  const closing = gapBefore(lettersIn(last.segment), endOf(last));
  return (
    (first.from === 0 ||
      fits(gapBefore(query, first.from), opening, takesText(first.segment.before))) &&
    (last.to === query.key.length ||
      fits(gapBefore(query, last.to), closing, takesText(last.segment.after)))
  );
}

/** The share of hits that also agree in case and punctuation. */
function likeness(query: Letters, { hits }: Chain): number {
  const bare = ({ text, at }: Letters, from: number, to: number) =>
    text.slice(at[from], (at[to - 1] ?? 0) + 1).replace(/\s+/g, '');
  const alike = hits.filter(
    (hit) => bare(query, hit.from, hit.to) === bare(lettersIn(hit.segment), hit.offset, endOf(hit)),
  );
  return alike.length / hits.length;
}
