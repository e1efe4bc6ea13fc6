// Text from a trace, always as text: shaded by score, with causes, quotes and search results marked.
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { RichText as Text, Segment } from '../../src/editor/protocol';
import { isWithin } from '../../src/reports/verdicts';
import { standingOfCause } from '../blame';
import { cutAtQuotes, type QuotedRange, quotedRanges, quotesFrom } from '../diagnosis/quotes';
import { classes, counted } from '../format';
import { Link } from '../parts';
import type { State } from '../state';
import { useStore } from '../store';
import { hasMatch, marked, matchesIn, type Range } from './matches';
import { revealInPane } from './reveal';

/** Longer texts start cut short, unless something in them is marked. */
const LONG_TEXT = 1200;
/** Pieces below this share of the best score are left plain, so that shading means something. */
const FAINTEST_SHARE = 0.25;

export const plain = ({ segments }: Text) => segments.map(({ text }) => text).join('');

export function isNotable(text: Text, { pointed, match, diagnosis, selected }: State): boolean {
  if (diagnosis && quotedRanges(plain(text), quotesFrom(selected, diagnosis)).length > 0)
    return true;
  if (pointed && text.segments.some(({ piece }) => piece && isWithin(piece.id, pointed.piece)))
    return true;
  return hasMatch(plain(text), match);
}

export function RichText({ text }: { text: Text }) {
  const notable = useStore((state) => isNotable(text, state));
  const diagnosis = useStore((state) => state.diagnosis);
  const selected = useStore((state) => state.selected);
  const ranges = quotedRanges(plain(text), quotesFrom(selected, diagnosis));
  const match = useStore((state) => state.match);
  const hits = matchesIn(plain(text), match);
  const [isExpanded, setIsExpanded] = useState(false);
  const { length } = plain(text);
  const lines = plain(text).split('\n', 30).length;
  const isCut = (length > LONG_TEXT || lines >= 30) && !notable && !isExpanded;
  const end = isCut ? LONG_TEXT : Infinity;
  const shown: (Segment & { offset: number })[] = [];
  let offset = 0;
  for (const segment of text.segments) {
    if (offset < end) shown.push({ ...segment, text: segment.text.slice(0, end - offset), offset });
    offset += segment.text.length;
  }
  return (
    <>
      <div className={classes('text', text.isJson && 'code', isCut && 'cut')}>
        {shown.map((segment, index) => (
          <Stretch key={index} {...segment} ranges={ranges} hits={hits} />
        ))}
      </div>
      {isCut && <Link onClick={() => setIsExpanded(true)}>Show all</Link>}
      {!isCut && text.omitted > 0 && (
        <p className="muted">{counted(text.omitted, 'more character')}: open Raw in an editor.</p>
      )}
    </>
  );
}

function lookOf(piece: string, { report, pointed }: State): string | undefined {
  const cause = report?.root_causes.find(({ pieces }) =>
    pieces.some(({ id }) => isWithin(piece, id)),
  );
  if (cause) return standingOfCause(cause);
  return pointed && isWithin(piece, pointed.piece) ? 'guess' : undefined;
}

function Quoted({ quotes, children }: { quotes: string[]; children: ReactNode }) {
  const pointer = useStore(({ quote }) =>
    quote && quotes.includes(quote.text) ? quote : undefined,
  );
  const mark = useRef<HTMLElement>(null);
  useEffect(() => {
    if (pointer) revealInPane(mark.current);
  }, [pointer]);
  return (
    <mark ref={mark} className="guess" title="Quoted by the diagnosis: an opinion, not proof">
      {children}
    </mark>
  );
}

function Stretch({
  text,
  piece,
  offset,
  ranges,
  hits,
}: Segment & { offset: number; ranges: QuotedRange[]; hits: Range[] }) {
  const look = useStore((state) => piece && lookOf(piece.id, state));
  const pointer = useStore(({ pointed }) =>
    pointed && piece && isWithin(piece.id, pointed.piece) ? pointed : undefined,
  );
  const best = useStore(({ report }) => report?.suspects[0]?.score || 1);
  const mark = useRef<HTMLElement>(null);
  useEffect(() => {
    if (pointer) revealInPane(mark.current);
  }, [pointer]);
  const content = cutAtQuotes(text, offset, ranges).map((part, index) =>
    part.quotes.length === 0 || part.text.trim() === '' ? (
      marked(part.text, hits, part.offset)
    ) : (
      <Quoted key={index} quotes={part.quotes}>
        {marked(part.text, hits, part.offset)}
      </Quoted>
    ),
  );
  if (look) {
    const title = look === 'guess' ? 'A suspect: a guess, not evidence' : 'Confirmed by re-runs';
    return (
      <mark ref={mark} className={look} title={title}>
        {content}
      </mark>
    );
  }
  if (!piece || piece.score < best * FAINTEST_SHARE) return content;
  const strength = Math.round(Math.min(piece.score / best, 1) * 30);
  return (
    <span
      className="shaded"
      style={{ background: `color-mix(in srgb, var(--marker) ${strength}%, transparent)` }}
      title={`Score ${piece.score.toFixed(2)}: a guess, not evidence`}
    >
      {content}
    </span>
  );
}
