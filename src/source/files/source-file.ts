import type { SourceLocation } from '../../reports/finding';
import type { Range } from '../../trace/sentences';
import { segmentsOf, type TemplateSegment } from '../match/segments';
import { readCells } from '../templates/notebook';
import { readTemplates } from '../templates/read';
import { sourceRange, type Template } from '../templates/template';
import { firstWhere } from '../../trace/collections';

export interface SourceFile {
  /** Relative to the workspace, with `/`. */
  path: string;
  text: string;
  templates: Template[];
  segments: TemplateSegment[];
}

/** Lines and columns count from 1, columns in UTF-16 units. `end_column` is past the text. */
export interface TextRange {
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

export interface SourceMatch extends SourceLocation, TextRange {
  /** In a notebook: which cell, from 0, and where in that cell's own text. */
  cell?: TextRange & { index: number };
}

/** A place in a file, with how surely it is the one asked for. */
export interface Place extends Range {
  file: SourceFile;
  score: number;
}

const MOST_KEPT_CHARACTERS = 8_000_000;
const parsed = new Map<string, SourceFile>();
let keptCharacters = 0;

/** Recently parsed files are kept, since look-ups return to the same few. */
export function parseFile(path: string, text: string): SourceFile {
  const known = parsed.get(path);
  if (known?.text === text) return known;
  if (keptCharacters > MOST_KEPT_CHARACTERS) {
    parsed.clear();
    keptCharacters = 0;
  }
  const templates = readTemplates(path, text);
  const file = { path, text, templates, segments: segmentsOf(templates) };
  parsed.set(path, file);
  keptCharacters += text.length - (known?.text.length ?? 0);
  return file;
}

export function textRange(text: string, { start, end }: Range): TextRange {
  const lineAt = (offset: number) => text.slice(0, offset).split('\n').length;
  const columnAt = (offset: number) => offset - text.slice(0, offset).lastIndexOf('\n');
  return {
    line: lineAt(start),
    column: columnAt(start),
    end_line: lineAt(end),
    end_column: columnAt(end),
  };
}

export function toMatch({ file, score, ...range }: Place): SourceMatch {
  const cell = file.path.endsWith('.ipynb') ? cellRange(file.text, range) : undefined;
  const confidence = Math.round(Math.min(score, 1) * 100) / 100;
  return { file: file.path, ...textRange(file.text, range), confidence, ...(cell && { cell }) };
}

function cellRange(notebook: string, range: Range): SourceMatch['cell'] {
  const cells = readCells(notebook).map(({ source }) => source);
  const index = cells.findIndex(({ start, end }) => start <= range.start && range.start < end);
  const cell = cells[index];
  if (!cell) return undefined;
  const decoded = (offset: number) =>
    firstWhere(
      cell.text.length,
      (at) => sourceRange(cell, { start: at, end: at + 1 }).start >= offset,
    );
  const [start, end] = [decoded(range.start), decoded(range.end)];
  return { index, ...textRange(cell.text, { start, end }) };
}
