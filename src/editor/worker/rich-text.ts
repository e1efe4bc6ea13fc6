import type { Piece } from '../../trace/piece';
import type { RichText, Segment } from '../views';
import { isJsonText, layOutJson } from './json-layout';

/** More than anyone reads in a side panel. The whole text is one click away, in an editor. */
const MAX_CHARACTERS = 200_000;

interface Leaf {
  start: number;
  end: number;
  piece: NonNullable<Segment['piece']>;
}

/** The smallest pieces of a step's context, by the text that they were cut from. */
export type Shading = Map<string, Leaf[]>;

export function shadingOf(pieces: Piece[], scoreOf: (id: string) => number): Shading {
  const shading: Shading = new Map();
  const pending = pieces.toReversed().map((piece) => ({ piece, around: [] as string[] }));
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { id, spanId, host, start, end, children } = next.piece;
    const ids = [id, ...next.around];
    for (const piece of children.toReversed()) pending.push({ piece, around: ids });
    if (children.length > 0) continue;
    const leaves = shading.get(host.text) ?? [];
    shading.set(host.text, leaves);
    leaves.push({ start, end, piece: { ids, spanId, score: scoreOf(id) } });
  }
  return shading;
}

export function richText(text: string, shading?: Shading): RichText {
  const shown = Math.min(text.length, MAX_CHARACTERS);
  const leaves = (shading?.get(text) ?? []).toSorted((a, b) => a.start - b.start);
  const segments: Segment[] = [];
  let position = 0;
  for (const { start, end, piece } of leaves) {
    if (start < position || end > shown) continue;
    if (start > position) segments.push({ text: text.slice(position, start) });
    segments.push({ text: text.slice(start, end), piece });
    position = end;
  }
  if (position < shown) segments.push({ text: text.slice(position, shown) });
  const isJson = isJsonText(text);
  const laidOut = isJson ? layOutJson(segments) : segments;
  return {
    segments: laidOut.map((segment) => ({ ...segment, text: withoutBase64(segment.text) })),
    isJson,
    omitted: text.length - shown,
  };
}

export function withoutBase64(text: string): string {
  return text.replace(
    /(;base64,)([A-Za-z0-9+/=]{200}[A-Za-z0-9+/=]*)/g,
    (_, prefix: string, data: string) => `${prefix}… (${Math.ceil(data.length / 1333)} kB)`,
  );
}
