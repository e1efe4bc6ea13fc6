// A stretch of a source file that is followed through edits, seen or unseen.
import * as v from 'valibot';

const LEAD_LENGTH = 60;

export const anchorSchema = v.object({
  /** Offsets, as last seen. */
  start: v.number(),
  end: v.number(),
  /** What stood there when it was blamed, and how often in the whole file. */
  text: v.string(),
  copies: v.number(),
  /** What came just before it, to find its place once its own text is gone. */
  lead: v.string(),
});
export type Anchor = v.InferOutput<typeof anchorSchema>;

interface TextChange {
  rangeOffset: number;
  rangeLength: number;
  text: string;
}

const leadOf = (source: string, start: number) =>
  source.slice(Math.max(0, start - LEAD_LENGTH), start);

function offsetsOf(source: string, text: string): number[] {
  const offsets = [];
  let at = text === '' ? -1 : source.indexOf(text);
  for (; at >= 0; at = source.indexOf(text, at + text.length)) offsets.push(at);
  return offsets;
}

function sharedEnding(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one.at(-1 - length) === other.at(-1 - length)) length++;
  return length;
}

const nearest = (offsets: number[], to: number) =>
  offsets.toSorted((a, b) => Math.abs(a - to) - Math.abs(b - to))[0];

/** `text` is given where it no longer stands at that place. */
export function anchorAt(
  source: string,
  start: number,
  end: number,
  text = source.slice(start, end),
): Anchor {
  const others = offsetsOf(source, text).filter((offset) => offset !== start);
  return { start, end, text, copies: others.length + 1, lead: leadOf(source, start) };
}

export const isIntact = ({ start, text }: Anchor, source: string) =>
  text !== '' && source.startsWith(text, start);

/** Where it stands in `source`, which `changes` led to if they are known. */
export function follow(
  anchor: Anchor,
  source: string,
  changes: readonly TextChange[] = [],
): Anchor {
  const moved = changes.reduce(shifted, anchor);
  const { text, copies, lead } = anchor;
  const found = offsetsOf(source, text);
  // With a copy missing, those that are left may be twins that were never blamed.
  const same = isIntact(moved, source) || found.length >= copies ? found : [];
  const isTracked = changes.length > 0 && isIntact(moved, source);
  const likeness = (offset: number) => sharedEnding(leadOf(source, offset), lead);
  const likest = same.reduce((most, offset) => Math.max(most, likeness(offset)), 0);
  const best = isTracked ? same : same.filter((offset) => likeness(offset) === likest);
  const intactAt = nearest(best, moved.start);
  const leads = changes.length > 0 ? [] : offsetsOf(source, lead).map((at) => at + lead.length);
  const start = intactAt ?? nearest(leads, moved.start) ?? Math.min(moved.start, source.length);
  const length = intactAt === undefined ? moved.end - moved.start : text.length;
  const end = Math.min(start + length, source.length);
  return { ...anchor, start, end, lead: leadOf(source, start) };
}

function shifted(anchor: Anchor, { rangeOffset, rangeLength, text }: TextChange): Anchor {
  const [changeEnd, growth] = [rangeOffset + rangeLength, text.length - rangeLength];
  const { start, end } = anchor;
  if (rangeOffset >= end) return anchor;
  if (changeEnd <= start) return { ...anchor, start: start + growth, end: end + growth };
  return { ...anchor, start: Math.min(start, rangeOffset), end: Math.max(end, changeEnd) + growth };
}
