import type { Span } from '../../../trace/model';
import type { Passage } from './passages';
import { termsOf, type Term } from './terms';

/** What one span added to the run. */
export interface Contribution {
  span: Span;
  text: string;
  terms: Map<string, Term>;
  /** Those that no earlier text had. */
  fresh: Term[];
}

/** Reading words is the one costly step, so a very long run is read from its end, up to this. */
const MOST_CHARACTERS = 500_000;

export function contributionsOf(passages: Passage[]): Contribution[] {
  const known = new Set<string>();
  const contributions: Contribution[] = [];
  for (const { span, side, text } of lastPart(passages)) {
    const terms = termsOf(text);
    const fresh = [...terms.values()].filter(({ key }) => !known.has(key));
    for (const { key } of fresh) known.add(key);
    if (side === 'output') contributions.push({ span, text, terms, fresh });
  }
  return contributions;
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
