import * as v from 'valibot';
import type { ModelRequest } from '../../trace/conversation';
import { splitSentences } from '../../trace/sentences';
import type { Range } from '../../trace/sentences';
import { textRange } from '../files/source-file';
import type { SourceFile } from '../files/source-file';
import { placesOf } from '../find-text';
import type { TextPlace } from '../find-text';
import { lettersBefore, lettersOf } from '../match/letters';
import { writtenRange } from '../match/written-range';
import { descriptionsOf, writtenTexts } from '../sent-texts';
import type { Template } from '../templates/template';
import { nearTool } from '../tools/find-tool';
import type { Workspace } from '../workspace';
import { landmarksOf } from './landmarks';

const index = v.pipe(v.number(), v.integer(), v.minValue(0));
const digests = v.array(v.string());

const writerSchema = v.object({
  file: v.string(),
  line: index,
  /** Its decoded text, with its holes. */
  template: v.string(),
  /** Set where a long template was cut down to the part that was sent. */
  cut_start: v.optional(v.boolean()),
  cut_end: v.optional(v.boolean()),
  raw: v.optional(v.boolean()),
  landmarks: v.object({ before: digests, after: digests, seam: v.string(), rivals: digests }),
  /** Which sentences of which of the snapshot's texts it wrote. */
  wrote: v.array(v.object({ text: index, sentences: v.array(index) })),
});

/** The texts of one call that the workspace wrote, and the source that wrote them. */
export const sourceSnapshotSchema = v.object({
  format_version: v.literal(1),
  texts: v.array(v.string()),
  writers: v.array(writerSchema),
});

export type SourceSnapshot = v.InferOutput<typeof sourceSnapshotSchema>;
export type Writer = SourceSnapshot['writers'][number];

/** How much of a long template is kept on each side of what was sent. */
export const MARGIN = 400;

interface Use {
  place: TextPlace;
  written: Range;
  text: number;
  sentence: number;
}

export function takeSnapshot(workspace: Workspace, request: ModelRequest): SourceSnapshot {
  const texts: string[] = [];
  const uses = new Map<Template, Use[]>();
  for (const text of new Set(writtenTexts(request))) {
    const owner = request.tools.find((tool) => descriptionsOf(tool).includes(text));
    const letters = lettersOf(text);
    for (const [sentence, { start, end }] of splitSentences(text).entries()) {
      const query = lettersOf(text.slice(start, end));
      const found = placesOf(workspace, query, [{ letters, at: lettersBefore(letters, start) }]);
      for (const place of writersAmong(owner ? nearTool(workspace, found, owner) : found)) {
        if (texts.at(-1) !== text) texts.push(text);
        const { template } = place.chain.first.segment;
        const written = writtenRange(query, place.chain);
        const use = { place, written, text: texts.length - 1, sentence };
        uses.set(template, [...(uses.get(template) ?? []), use]);
      }
    }
  }
  const writers = [...uses].flatMap(([template, all]) =>
    all[0] ? [writerOf(all[0].place.file, template, all)] : [],
  );
  return { format_version: 1, texts, writers };
}

/** The best place, and those that wrote other words of the sentence, such as a hole's value. */
function writersAmong(places: TextPlace[]): TextPlace[] {
  const overlap = (a: TextPlace, b: TextPlace) =>
    a.chain.hits.some((x) => b.chain.hits.some((y) => x.from < y.to && y.from < x.to));
  const writers: TextPlace[] = [];
  for (const place of places)
    if (!writers.some((other) => overlap(place, other))) writers.push(place);
  return writers;
}

function writerOf(file: SourceFile, template: Template, uses: Use[]): Writer {
  const { text } = template;
  const first = uses.reduce((least, { written }) => Math.min(least, written.start), Infinity);
  const last = uses.reduce((most, { written }) => Math.max(most, written.end), 0);
  // Cutting at a space keeps a secret whole, so that masking can still recognise it.
  const start = first > 2 * MARGIN ? text.lastIndexOf(' ', first - MARGIN) + 1 : 0;
  const space = text.length - last > 2 * MARGIN ? text.indexOf(' ', last + MARGIN) : -1;
  const end = space < 0 ? text.length : space;
  const wrote = [...new Set(uses.map((use) => use.text))].map((sent) => ({
    text: sent,
    sentences: [...new Set(uses.filter((use) => use.text === sent).map((use) => use.sentence))],
  }));
  return {
    file: file.path,
    line: textRange(file.text, uses[0]?.place ?? template).line,
    template: text.slice(start, end),
    ...(start > 0 && { cut_start: true }),
    ...(end < text.length && { cut_end: true }),
    ...(template.kind === 'raw' && { raw: true }),
    landmarks: landmarksOf(file, template),
    wrote,
  };
}
