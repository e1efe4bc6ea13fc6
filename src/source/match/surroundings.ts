import { endOf } from './chains';
import type { Chain, Hit } from './chains';
import { gapBefore, isBreak } from './letters';
import type { Letters } from './letters';
import { lettersIn, takesText } from './segments';
import type { Segment } from './segments';

/** A text that was sent, and where in its key the query starts. */
export interface Occurrence {
  letters: Letters;
  at: number;
}

/** How the source on one side of a match compares with what was sent on that side. */
export interface Side {
  /** Letters that agree within the same template. */
  own: number;
  /** Letters that agree in the strings next to it in the file. */
  nearby: number;
  /** Where the template says something that was not sent. */
  conflict?: 'sentence' | 'later';
}

type Direction = 1 | -1;

/** How many segments in a row may have been left out, as a branch not taken is. */
const MOST_SKIPPED = 12;
/** How many letters of a segment are looked for on the far side of a hole. */
const PROBE = 16;

export function compareSide(
  chain: Chain,
  segments: Segment[],
  { letters, at }: Occurrence,
  direction: Direction,
): Side {
  const hit = direction === 1 ? chain.last : chain.first;
  const side: Side = { own: 0, nearby: 0 };
  const sent = letters.key;
  let { segment } = hit;
  let offset = direction === 1 ? endOf(hit) : hit.offset;
  let position = at + (direction === 1 ? hit.to : hit.from);
  for (;;) {
    const shared = sharedLength(segment.key, offset, sent, position, direction);
    const isOwn = segment.template === hit.segment.template;
    side[isOwn ? 'own' : 'nearby'] += shared;
    position += shared * direction;
    const stop = offset + shared * direction;
    if (stop > 0 && stop < segment.key.length) {
      const inSentence = segment === hit.segment && !hasBreak(segment, offset, stop);
      return isOwn ? { ...side, conflict: inSentence ? 'sentence' : 'later' } : side;
    }
    const next = nextSent(segments, segment, sent, position, direction);
    if (!next) {
      const missing = segments[segment.index + direction];
      const joint = direction === 1 ? segment.after : segment.before;
      if (!isOwn || joint !== 'value' || missing?.template !== segment.template) return side;
      const inSentence = segment === hit.segment && !endsSentence(hit, missing);
      return { ...side, conflict: inSentence ? 'sentence' : 'later' };
    }
    ({ segment, position } = next);
    offset = direction === 1 ? 0 : segment.key.length;
  }
}

function sharedLength(a: string, i: number, b: string, j: number, direction: Direction): number {
  const shift = direction === 1 ? 0 : -1;
  let length = 0;
  // Past either end `charCodeAt` gives NaN, which equals nothing.
  for (let step = shift; a.charCodeAt(i + step) === b.charCodeAt(j + step); step += direction) {
    length += 1;
  }
  return length;
}

function hasBreak(segment: Segment, a: number, b: number): boolean {
  const letters = lettersIn(segment);
  for (let index = Math.min(a, b); index <= Math.max(a, b); index += 1) {
    if (isBreak(gapBefore(letters, index))) return true;
  }
  return false;
}

/** Whether a sentence ends between a hit and the words on the far side of a hole. */
function endsSentence(hit: Hit, other: Segment): boolean {
  const at = (segment: Segment, letter: number) =>
    segment.start + (lettersIn(segment).at.at(letter) ?? 0);
  const [start, end] =
    other.index > hit.segment.index
      ? [at(hit.segment, endOf(hit) - 1), at(other, 0)]
      : [at(other, -1), at(hit.segment, hit.offset)];
  return /[.!?](?!\w)|[\n。！？]/.test(other.template.text.slice(start, end));
}

/** The next segment in this direction that was sent too, and where. */
function nextSent(
  segments: Segment[],
  from: Segment,
  sent: string,
  position: number,
  direction: Direction,
): { segment: Segment; position: number } | undefined {
  const joint = direction === 1 ? from.after : from.before;
  const reach =
    joint === 'value' && segments[from.index + direction]?.template === from.template
      ? 1
      : MOST_SKIPPED;
  for (let step = 1; step <= reach; step += 1) {
    const segment = segments[from.index + step * direction];
    if (!segment) return undefined;
    const probe = direction === 1 ? segment.key.slice(0, PROBE) : segment.key.slice(-PROBE);
    const start =
      direction === 1 ? sent.indexOf(probe, position) : lastIndexBefore(sent, probe, position);
    if (start < 0) continue;
    const found = direction === 1 ? start : start + probe.length;
    const isDemanded = reach === 1;
    const mayBeFar =
      takesText(joint) || takesText(direction === 1 ? segment.before : segment.after);
    const isTelling = probe.length >= (found === position ? 4 : PROBE);
    if (isDemanded || (isTelling && (found === position || mayBeFar))) {
      return { segment, position: found };
    }
  }
  return undefined;
}

function lastIndexBefore(text: string, part: string, end: number): number {
  return end < part.length ? -1 : text.lastIndexOf(part, end - part.length);
}
