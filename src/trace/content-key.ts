import { isProse } from './parts';
import type { JsonPath, Piece, Slot } from './piece';

/**
 * Leaves with one key are copies of one thing, and are removed together: four copies of a bad
 * instruction are one cause. A sentence is the same wherever it stands, but a bare JSON value
 * means something only at its own place.
 */
export function contentKey(slot: Slot, { text, path }: { text: string; path?: JsonPath }): string {
  if (!path || isProse(text)) return text;
  // White space is dropped because clients write the same JSON in different layouts.
  return JSON.stringify([slot.type, slot.toolName, path, text.replace(/\s+/g, '')]);
}

export const keyOf = (leaf: Piece) => contentKey(leaf.host, leaf);
