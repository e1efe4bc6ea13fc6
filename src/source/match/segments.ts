import { holesIn, type HoleKind } from '../templates/holes';
import type { Template } from '../templates/template';
import { keyOf, lettersOf, type Letters } from './letters';

/** What a segment borders on: a hole, or the edge of its template. */
export type Joint = HoleKind | 'edge';

/** The words of a template between two holes. Wherever it was sent, it was sent whole. */
export interface TemplateSegment {
  template: Template;
  /** Its place among the segments of its file. */
  index: number;
  /** Where it stands in the template's text. */
  start: number;
  end: number;
  key: string;
  before: Joint;
  after: Joint;
  letters?: Letters;
}

export const takesText = (joint: Joint) => joint === 'value' || joint === 'branch';

export function segmentsOf(templates: Template[]): TemplateSegment[] {
  const segments: TemplateSegment[] = [];
  for (const template of templates) {
    const { text } = template;
    const close = { start: text.length, end: text.length, kind: 'edge' as const };
    let last: TemplateSegment | undefined;
    let joint: Joint = 'edge';
    let start = 0;
    for (const hole of [...holesIn(text), close]) {
      const key = keyOf(text.slice(start, hole.start));
      if (key !== '') {
        const index = segments.length;
        last = { template, index, start, end: hole.start, key, before: joint, after: 'edge' };
        segments.push(last);
        joint = 'edge';
      }
      joint = merged(joint, hole.kind);
      if (last) last.after = joint;
      start = hole.end;
    }
  }
  return segments;
}

/** Adjacent holes of different kinds count as a branch, which allows the most. */
function merged(a: Joint, b: Joint): Joint {
  if (a === 'edge') return b;
  return b === 'edge' || a === b ? a : 'branch';
}

/** Worked out on demand, because few segments ever match. */
export function lettersIn(segment: TemplateSegment): Letters {
  segment.letters ??= lettersOf(segment.template.text.slice(segment.start, segment.end));
  return segment.letters;
}
