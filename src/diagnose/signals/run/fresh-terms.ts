import type { Span } from '../../../trace/model';
import type { Passage } from './passages';

export interface Term {
  /** As first written. */
  text: string;
  kind: 'figure' | 'name' | 'word';
  /** The latest other span whose output repeats it. */
  lastUsedBy?: Span;
}

/** What one span added to the run. */
export interface Contribution {
  span: Span;
  text: string;
  /** The terms of its output that no earlier text had. */
  fresh: Term[];
}

/** Reading words is the one costly step, so a very long run is read from its end, up to this. */
const MOST_CHARACTERS = 500_000;

const TERM = /\d+(?:[.,]\d+)*|\p{L}{4,}/gu;
const SENTENCE_START = /(^|[.!?:\n])[\s*#"'-]*$/;

export function freshTermsOf(passages: Passage[]): Contribution[] {
  const known = new Map<string, Term>();
  const contributions: Contribution[] = [];
  for (const { span, side, text } of lastPart(passages)) {
    const fresh: Term[] = [];
    const repeated: Term[] = [];
    const own = new Set<string>();
    for (const { 0: written, index } of text.matchAll(TERM)) {
      const key = keyOf(written);
      if (key.length < 2 || own.has(key)) continue;
      own.add(key);
      const term = known.get(key) ?? { text: written, kind: kindOf(written, text, index) };
      (known.has(key) ? repeated : fresh).push(term);
      known.set(key, term);
    }
    if (side === 'input') continue;
    for (const term of repeated) term.lastUsedBy = span;
    contributions.push({ span, text, fresh });
  }
  return contributions;
}

/** The distinct terms of a text, in the form in which they are compared. */
export function termKeys(text: string): Set<string> {
  return new Set(text.match(TERM)?.map(keyOf));
}

const isFigure = (written: string) => /^\d/.test(written);

/** "1,200.50" and "1200.5" are the same figure. */
export function keyOf(written: string): string {
  if (!isFigure(written)) return written.toLowerCase();
  const digits = written.replaceAll(',', '');
  return /^\d+\.\d+$/.test(digits) ? String(Number(digits)) : digits;
}

function kindOf(written: string, text: string, index: number): Term['kind'] {
  if (isFigure(written)) return 'figure';
  if (!/^\p{Lu}/u.test(written)) return 'word';
  return SENTENCE_START.test(text.slice(Math.max(0, index - 8), index)) ? 'word' : 'name';
}

function lastPart(passages: Passage[]): Passage[] {
  const part: Passage[] = [];
  let room = MOST_CHARACTERS;
  for (const passage of passages.toReversed()) {
    if (room <= 0) break;
    // One huge result must not crowd out the steps before it.
    const text = passage.text.slice(0, MOST_CHARACTERS / 5);
    part.push({ ...passage, text });
    room -= text.length;
  }
  return part.reverse();
}
