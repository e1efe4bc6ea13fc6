import type { PieceRow, RerunRecord, Suspect } from '../../src/editor/protocol';

/** A stretch of a re-run's strip. */
export type Column = Omit<PieceRow, 'kind'>;

export const isRestoration = (records: RerunRecord[]) =>
  records.some(({ restored }) => restored.length > 0);

/** What was put back is no piece of the call, so each such item gets a column of its own. */
export function restoredColumns(records: RerunRecord[], suspects: Suspect[] = []): Column[] {
  const texts = new Map(suspects.map(({ id, text }) => [id, text]));
  return [...new Set(records.flatMap(({ restored }) => restored))].map((id, from) => ({
    id,
    label: id,
    text: texts.get(id) ?? '',
    depth: 0,
    from,
    to: from + 1,
  }));
}
