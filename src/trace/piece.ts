import type { Role } from './conversation';

export const PIECE_KINDS = [
  'instruction',
  'user',
  'memory',
  'tool_result',
  'document',
  'tool_schema',
  'arg',
] as const;
export type PieceKind = (typeof PIECE_KINDS)[number];

/** Which text of a request something stands in. */
export interface Slot {
  /** A message's role, a tool call's arguments, or a tool's definition written as JSON. */
  type: Role | 'arguments' | 'definition';
  /** For tool results, arguments and definitions. */
  toolName?: string;
}

/** The whole text that a piece was cut from. */
export interface EnclosingText extends Slot {
  text: string;
}

export type JsonPath = (string | number)[];

/** A removable part of what a step was given. Removing one removes all of its leaves. */
export interface Piece {
  /** Follows from the content, so it is the same in every call that repeats the text. */
  id: string;
  kind: PieceKind;
  /** The span that produced it, or else the first one that was given it. */
  spanId: string;
  /** What to call it: "System prompt", "get_order result". */
  label: string;
  /** The producer's own name for it: an injection, document or tool name. */
  sourceId?: string;
  /** For prose inside JSON, decoded. */
  text: string;
  host: EnclosingText;
  /** Where it stands in the host's text. */
  start: number;
  end: number;
  /** Set when the host is JSON: the item that it is, or the string that it is part of. */
  path?: JsonPath;
  children: Piece[];
}

/** The smallest pieces under these, in order. */
export function leavesOf(pieces: readonly Piece[]): Piece[] {
  return allPieces(pieces).filter((piece) => piece.children.length === 0);
}

/** These pieces and all under them, each before its children. */
export function allPieces(pieces: readonly Piece[]): Piece[] {
  const found: Piece[] = [];
  const pending = pieces.toReversed();
  for (let piece = pending.pop(); piece; piece = pending.pop()) {
    found.push(piece);
    for (const child of piece.children.toReversed()) pending.push(child);
  }
  return found;
}
