import path from 'node:path';
import { anchorAt } from './anchor';
import type { Blame } from '../../operations/source/blame';
import type { JobSubject } from '../worker/job';
import { textOf } from './workspace-files';

/** Pins a blame to its text. Empty when the file cannot be read. */
export async function findingOf({ location, text, ...standing }: Blame, { workspace }: JobSubject) {
  const { line, column, end_line, end_column } = location;
  const file = path.join(workspace, location.file);
  const source = await textOf(file);
  if (source === undefined) return [];
  const start = Math.min(offsetIn(source, line, column), source.length);
  const anchor =
    end_line === undefined
      ? anchorAt(source, start, start, text)
      : anchorAt(source, start, offsetIn(source, end_line, end_column));
  return [{ piece: text, ...standing, file, anchor }];
}

/** Lines and columns count from 1. */
const offsetIn = (source: string, line: number, column = 1) =>
  source.split('\n', line - 1).reduce((sum, { length }) => sum + length + 1, column - 1);
