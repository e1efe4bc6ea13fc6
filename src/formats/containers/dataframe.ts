// Unless asked for records, pandas writes a table column by column, or as names beside values.
import { isObject, type JsonObject } from '../../trace/json';
import { listOf, objectOf, stringOf } from '../values';

/** The rows of a table that has the column `key`. Any other record is one row. */
export function rowsOf(record: JsonObject, key: string): JsonObject[] {
  if (isSplitTable(record, key)) {
    const names = listOf(record.columns).map((name) => stringOf(name) ?? '');
    return listOf(record.data).map((row) =>
      Object.fromEntries(names.map((name, index) => [name, listOf(row)[index]])),
    );
  }
  const ids = record[key];
  if (!isObject(ids)) return [record];
  const columns = Object.entries(record);
  return Object.keys(ids).map((index) =>
    Object.fromEntries(columns.map(([name, cells]) => [name, objectOf(cells)[index]])),
  );
}

export const isSplitTable = ({ columns }: JsonObject, key: string) =>
  Array.isArray(columns) && columns.includes(key);
