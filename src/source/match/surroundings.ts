import { endOf, type Chain, type Hit } from './chains';
import { gapBefore, holdsMarks, isBreak, type Letters } from './letters';
import { lettersIn, takesText, type TemplateSegment } from './segments';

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
  /** Gaps between those letters that differ in punctuation or line breaks. */
  unlike: number;
  /** Where the template says something that was not sent. */
  conflict?: 'sentence' | 'later';
}

type Direction = 1 | -1;

/** How many segments in a row may have been left out, as a branch not taken is. */
const MOST_SKIPPED = 12;
/** How many letters of a segment are looked for on the far side of a hole. */
const PROBE = 16;
/** How many agreeing letters on one side are as good as all of them. */
export const FAR_ENOUGH = 5000;

export function compareSide(
  chain: Chain,
  segments: TemplateSegment[],
  { letters, at }: Occurrence,
  direction: Direction,
): Side {
  const hit = direction === 1 ? chain.last : chain.first;
  const side: Side = { own: 0, nearby: 0, unlike: 0 };
  let { segment } = hit;
  let offset = direction === 1 ? endOf(hit) : hit.offset;
  let position = at + (direction === 1 ? hit.to : hit.from);
  for (;;) {
    const shared = sharedLength(segment.key, offset, letters.key, position, direction);
    const isOwn = segment.template === hit.segment.template;
    const stop = offset + shared * direction;
    side[isOwn ? 'own' : 'nearby'] += shared;
    side.unlike += unlikeGaps(lettersIn(segment), offset, stop, letters, position - offset);
    position += shared * direction;
    if (shared === FAR_ENOUGH || side.own + side.nearby >= FAR_ENOUGH) return side;
    if (stop > 0 && stop < segment.key.length) {
      const inSentence = segment === hit.segment && !hasBreak(segment, offset, stop);
      return isOwn ? { ...side, conflict: inSentence ? 'sentence' : 'later' } : side;
    }
    if (!holdsMarks(gapBefore(letters, position), gapBefore(lettersIn(segment), stop))) {
      return isOwn ? { ...side, conflict: 'later' } : side;
    }
    const demanded = demandedAfter(segments, segment, direction);
    const next = demanded
      ? sentAt(demanded, letters.key, position, direction)
      : nextSent(segments, segment, letters.key, position, direction);
    if (!next && demanded && isOwn) {
      const inSentence = segment === hit.segment && !endsSentence(hit, demanded);
      return { ...side, conflict: inSentence ? 'sentence' : 'later' };
    }
    if (!next) return side;
    ({ segment, position } = next);
    offset = direction === 1 ? 0 : segment.key.length;
  }
}

/** Counts the gaps between two of the source's letters whose punctuation or line breaks differ. */
function unlikeGaps(source: Letters, a: number, b: number, sent: Letters, shift: number): number {
  const shape = (gap: string) => gap.replace(/[^\S\n]+/g, '');
  const end = Math.min(Math.max(a, b), source.key.length - 1);
  let count = 0;
  for (let index = Math.max(Math.min(a, b), 1); index <= end; index += 1) {
    const [written, actual] = [gapBefore(source, index), gapBefore(sent, index + shift)];
    if (written !== actual && shape(written) !== shape(actual)) count += 1;
  }
  return count;
}

function sharedLength(a: string, i: number, b: string, j: number, direction: Direction): number {
  const shift = direction === 1 ? 0 : -1;
  let length = 0;
  // Past either end `charCodeAt` gives NaN, which equals nothing.
  for (let step = shift; a.charCodeAt(i + step) === b.charCodeAt(j + step); step += direction) {
    if (++length === FAR_ENOUGH) break;
  }
  return length;
}

function hasBreak(segment: TemplateSegment, a: number, b: number): boolean {
  const letters = lettersIn(segment);
  for (let index = Math.min(a, b); index <= Math.max(a, b); index += 1) {
    if (isBreak(gapBefore(letters, index))) return true;
  }
  return false;
}

/** Whether a sentence ends between a hit and the words on the far side of a hole. */
function endsSentence(hit: Hit, other: TemplateSegment): boolean {
  const at = (segment: TemplateSegment, letter: number) =>
    segment.start + (lettersIn(segment).at.at(letter) ?? 0);
  const [start, end] =
    other.index > hit.segment.index
      ? [at(hit.segment, endOf(hit) - 1), at(other, 0)]
      : [at(other, -1), at(hit.segment, hit.offset)];
  return /[.!?](?!\w)|[\n。！？]/.test(other.template.text.slice(start, end));
}

const jointOf = (segment: TemplateSegment, direction: number) =>
  direction === 1 ? segment.after : segment.before;

/** The words beyond a plain hole are sent whenever the words before it are. */
function demandedAfter(segments: TemplateSegment[], from: TemplateSegment, direction: Direction) {
  const next = segments[from.index + direction];
  const isDemanded = jointOf(from, direction) === 'value' && next?.template === from.template;
  return isDemanded ? next : undefined;
}

/** Where a segment was first sent beyond a position. */
function sentAt(segment: TemplateSegment, sent: string, position: number, direction: Direction) {
  const probe = direction === 1 ? segment.key.slice(0, PROBE) : segment.key.slice(-PROBE);
  const start =
    direction === 1 ? sent.indexOf(probe, position) : lastIndexBefore(sent, probe, position);
  if (start < 0) return undefined;
  return { segment, position: direction === 1 ? start : start + probe.length };
}

/** The next segment in this direction that was sent too, where others may have been left out. */
function nextSent(
  segments: TemplateSegment[],
  from: TemplateSegment,
  sent: string,
  position: number,
  direction: Direction,
) {
  for (let step = 1; step <= MOST_SKIPPED; step += 1) {
    const segment = segments[from.index + step * direction];
    const found = segment && sentAt(segment, sent, position, direction);
    if (!found) continue;
    const { length } = segment.key;
    if (found.position === position && length >= 4) return found;
    const crossesHole =
      takesText(jointOf(from, direction)) || takesText(jointOf(segment, -direction));
    if (step === 1 && crossesHole && length >= PROBE) return found;
  }
  return undefined;
}

function lastIndexBefore(text: string, part: string, end: number): number {
  return end < part.length ? -1 : text.lastIndexOf(part, end - part.length);
}
