// How a long recording writes a request: any JSON object, as items that later requests refer to.
// An item is the text of a top-level value, or of an element where that value is a list.
import * as v from 'valibot';

export const COMPACT_KEY = 'culprit.request';
export const COMPACT_VERSION = 2;

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

/** An earlier item's number, how much of its start is kept, what follows, and how much of its end. */
const edit = v.strictTuple([count, count, v.string(), count]);

/** An item's number, or a stretch of an earlier list: its number, a start and a length. */
const piece = v.union([count, v.strictTuple([count, count, count])]);

/** A run numbers its items and its lists from 0, in the order in which they are written. */
export const compactSchema = v.object({
  firstItem: count,
  firstList: count,
  /** Those that no earlier request held. */
  items: v.array(v.union([v.string(), edit])),
  /** The items of each top-level value. */
  lists: v.array(v.array(piece)),
  /** What stands before, between and after the lists. Commas stand between a list's items. */
  text: v.array(v.string()),
});

export type Compact = v.InferOutput<typeof compactSchema>;
export type Edit = v.InferOutput<typeof edit>;
export type CompactPiece = v.InferOutput<typeof piece>;
