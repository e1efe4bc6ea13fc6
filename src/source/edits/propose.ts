import type { Range } from '../../trace/sentences';
import { parseFile, textRange } from '../files/source-file';
import type { SourceFile, TextRange } from '../files/source-file';
import { runAt, sourceRange } from '../templates/template';
import type { Template } from '../templates/template';
import { align } from './align';
import type { Alignment } from './align';
import { currentOf } from './current';
import { outerHunk } from './diff';
import type { SourceReader } from './edits-since';
import { escapeFor } from './escape';
import type { SourceSnapshot } from './snapshot';
import { plainTokens, templateTokens } from './tokens';
import type { Token } from './tokens';

/** Replaces `old_text`, which fills the range, with `new_text`. Both are source as written. */
export interface TextEdit extends TextRange {
  file: string;
  old_text: string;
  new_text: string;
}

/** A stretch of one of a snapshot's texts, and what it should say instead. */
export interface Rewording extends Range {
  sent: number;
  text: string;
}

/** The smallest edit to the source that rewords a sent text, and the file with it made. */
export function proposeEdit(
  snapshot: SourceSnapshot,
  rewording: Rewording,
  { textOf }: SourceReader,
): { edit: TextEdit; edited: string } | undefined {
  const sent = snapshot.texts[rewording.sent] ?? '';
  const wanted = narrowed(sent, rewording);
  for (const writer of snapshot.writers) {
    const use = writer.wrote.find(({ text }) => text === rewording.sent);
    const source = use && textOf(writer.file);
    if (!use || source === undefined) continue;
    const file = parseFile(writer.file, source);
    const current = currentOf(file, writer);
    if (!current || current.template.kind === 'raw') continue;
    const tokens = templateTokens(current.text);
    for (const alignment of align(current.text, tokens, sent, use.sentences)) {
      const shifted = tokens.map((token) => ({
        ...token,
        start: token.start + current.offset,
        end: token.end + current.offset,
      }));
      const written = writeInto(
        file,
        current.template,
        { tokens: shifted, alignment, sent },
        wanted,
      );
      if (!written) continue;
      const { start, end, text } = written;
      const edit = {
        file: file.path,
        ...textRange(source, written),
        old_text: source.slice(start, end),
        new_text: text,
      };
      return { edit, edited: source.slice(0, start) + text + source.slice(end) };
    }
  }
  return undefined;
}

/** Leaves out the words that stay. Added or deleted text takes one neighbour to hold on to. */
function narrowed(sent: string, { start, end, text }: Rewording): Range & { text: string } {
  if (text.trim() === '') return { start, end, text: '' };
  const old = plainTokens(sent, { start, end });
  const now = plainTokens(text, { start: 0, end: text.length });
  const hunk = outerHunk(old, now);
  const isOneSided = hunk.old.start === hunk.old.end || hunk.now.start === hunk.now.end;
  const back = isOneSided && hunk.old.start > 0 ? 1 : 0;
  const ahead = isOneSided ? 1 - back : 0;
  const span = (tokens: Token[], range: Range) => ({
    start: tokens[range.start - back]?.start ?? 0,
    end: tokens[range.end - 1 + ahead]?.end ?? 0,
  });
  const replacement = span(now, hunk.now);
  return { ...span(old, hunk.old), text: text.slice(replacement.start, replacement.end) };
}

interface Laid {
  tokens: Token[];
  alignment: Alignment;
  sent: string;
}

function writeInto(
  file: SourceFile,
  template: Template,
  { tokens, alignment, sent }: Laid,
  wanted: Range & { text: string },
) {
  const first = alignment.findIndex((range) => range?.start === wanted.start);
  const last = alignment.findLastIndex((range) => range?.end === wanted.end);
  const replaced = first < 0 ? [] : tokens.slice(first, last + 1);
  const [start, end] = [replaced[0]?.start, replaced.at(-1)?.end];
  if (start === undefined || end === undefined) return undefined;
  const space = wanted.text === '' ? (/^ +/.exec(template.text.slice(end))?.[0].length ?? 0) : 0;
  const range = sourceRange(template, { start, end: end + space });
  const [opening, closing] = [runAt(template, start)?.quoting, runAt(template, end - 1)?.quoting];
  if (!opening || !closing || opening.quote !== closing.quote || opening.raw !== closing.raw)
    return undefined;

  const escape = (text: string) => {
    const setting = {
      quoting: opening,
      template: template.text,
      newLine: newLineAt(file, template, start),
    };
    const escaped = escapeFor(text, setting);
    return template.within && escaped ? JSON.stringify(escaped).slice(1, -1) : escaped;
  };
  // Words that came from a hole are written as that hole again.
  const parts: (string | undefined)[] = [];
  let rest = wanted.text;
  for (const [n, token] of replaced.entries()) {
    if (token.kind === 'branch') return undefined;
    if (token.kind !== 'value') continue;
    const filled = alignment[first + n];
    const hole = sourceRange(template, token);
    const at = filled ? rest.indexOf(sent.slice(filled.start, filled.end)) : -1;
    const isPositional = /^(%[^(]|\{[\d:!}])/.test(token.text);
    if (!filled || hole.start === hole.end || (at < 0 && isPositional)) return undefined;
    if (at < 0) continue;
    parts.push(escape(rest.slice(0, at)), file.text.slice(hole.start, hole.end));
    rest = rest.slice(at + filled.end - filled.start);
  }
  parts.push(escape(rest));
  return parts.includes(undefined) ? undefined : { ...range, text: parts.join('') };
}

function newLineAt(file: SourceFile, template: Template, index: number): string {
  const text = template.within?.text ?? file.text;
  const at = sourceRange(
    { ...template, within: undefined },
    { start: index, end: index + 1 },
  ).start;
  const lineStart = text.lastIndexOf('\n', at) + 1;
  const indent = lineStart > template.start ? /^[ \t]*/.exec(text.slice(lineStart, at))?.[0] : '';
  return `${text.includes('\r\n') ? '\r\n' : '\n'}${indent ?? ''}`;
}
