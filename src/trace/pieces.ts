import { createHash } from 'node:crypto';
import type { Message, ToolDefinition } from './conversation';
import { definitionParts, definitionText } from './definition-parts';
import { asText } from './json';
import type { Span, Trace } from './model';
import { type Embedded, type Origins, originsIn } from './origins';
import { divide, type Part, prosePart } from './parts';
import type { EnclosingText, Piece, PieceKind } from './piece';
import { trimmed } from './sentences';

type Identity = Pick<Piece, 'kind' | 'spanId' | 'label' | 'sourceId'>;

/**
 * What a step was given, as one piece for each message, document, tool call and definition.
 * Parts of the request that are in `seen` are left out, and the rest are added to it.
 */
export function piecesOf(trace: Trace, span: Span, seen = new Set<object>()): Piece[] {
  if (!span.call) {
    const host: EnclosingText = {
      type: 'arguments',
      toolName: span.toolName,
      text: asText(span.input),
    };
    return pieceOf(host, { kind: 'arg', spanId: span.id, label: `${span.name} input` });
  }
  const origins = originsIn(trace);
  const { messages, tools } = span.call.request;
  const isNew = (part: object) => !seen.has(part) && Boolean(seen.add(part));
  const turnStart = startOfCurrentTurn(messages);
  const fromMessages = messages.flatMap((message, index) => {
    if (!isNew(message)) return [];
    const reader = origins.firstReader(message) ?? span;
    return messagePieces(message, reader, index < turnStart, origins);
  });
  const fromTools = tools
    .filter(isNew)
    .flatMap((tool) => definitionPiece(tool, origins.firstReader(tool) ?? span));
  return [...fromMessages, ...fromTools];
}

/** What a step produced, for steps whose output no recorded request holds. */
export function outputPieces(span: Span): Piece[] {
  const host = (text: string): EnclosingText => ({ type: 'tool', toolName: span.toolName, text });
  if (span.documents?.length) {
    return span.documents.flatMap(({ id, text }, index) => {
      const sourceId = id ?? `${index + 1}`;
      const label = `Document ${sourceId}`;
      return pieceOf(host(text), { kind: 'document', spanId: span.id, label, sourceId });
    });
  }
  return pieceOf(host(asText(span.output)), resultIdentity(span, span.toolName ?? span.name, span));
}

/** Messages before the user's latest words are earlier turns. */
function startOfCurrentTurn(messages: Message[]): number {
  const lastUser = messages.findLastIndex(({ role }) => role === 'user');
  return messages.findLastIndex(({ role }, index) => role === 'assistant' && index < lastUser) + 1;
}

function messagePieces(message: Message, reader: Span, isEarlier: boolean, origins: Origins) {
  const { role, text } = message;
  const producer = origins.producer(message, reader);
  if (role === 'tool') {
    const identity = resultIdentity(producer, message.name ?? producer?.toolName ?? 'Tool', reader);
    const salt = message.toolCallId;
    return pieceOf({ type: role, toolName: message.name, text }, identity, { salt });
  }
  const host: EnclosingText = { type: role, text };
  const own = { ...describeRole(role, isEarlier), spanId: (producer ?? reader).id };
  if (role !== 'assistant') return sectionPieces(host, own, origins.embedded(message, reader));
  const calls = (message.toolCalls ?? []).flatMap(({ id, name, arguments: given }) => {
    const identity = { kind: 'arg', label: `${name} arguments`, sourceId: name } as const;
    const callHost: EnclosingText = { type: 'arguments', toolName: name, text: given };
    return pieceOf(callHost, { ...identity, spanId: own.spanId }, { salt: id });
  });
  return [...pieceOf(host, own), ...calls];
}

function describeRole(role: Message['role'], isEarlier: boolean): Pick<Piece, 'kind' | 'label'> {
  if (role === 'system') return { kind: 'instruction', label: 'System prompt' };
  if (role === 'assistant') return { kind: 'memory', label: 'Earlier reply' };
  if (isEarlier) return { kind: 'memory', label: 'Earlier user message' };
  return { kind: 'user', label: 'User message' };
}

function resultIdentity(producer: Span | undefined, name: string, reader: Span): Identity {
  const kind = producer?.kind === 'retrieval' ? 'document' : 'tool_result';
  return { kind, spanId: (producer ?? reader).id, label: `${name} result`, sourceId: name };
}

/** A message divided into what was embedded in it, and its own words around that. */
function sectionPieces(host: EnclosingText, own: Identity, embedded: Embedded[]): Piece[] {
  const root = divide(host.text);
  if (embedded.length === 0 || root.isItem) return pieceOf(host, own, { part: root });
  const between = (start: number, end: number, identity: Identity) =>
    trimmed(host.text, { start, end }).flatMap((range) =>
      pieceOf(host, identity, { part: prosePart(host.text, range), salt: `${start}` }),
    );
  const sections = embedded.flatMap((section, index) => [
    ...between(embedded[index - 1]?.end ?? 0, section.start, own),
    ...between(section.start, section.end, embeddedIdentity(section, own)),
  ]);
  return [...sections, ...between(embedded.at(-1)?.end ?? 0, host.text.length, own)];
}

const NOUNS: Partial<Record<PieceKind, string>> = {
  document: 'Document',
  instruction: 'Instruction',
  memory: 'Memory',
};

function embeddedIdentity({ kind, source, sourceId }: Embedded, own: Identity): Identity {
  const noun = kind && NOUNS[kind];
  const output = `${sourceId ?? source?.name} ${source?.call ? 'reply' : 'result'}`;
  const label = noun && sourceId ? `${noun} ${sourceId}` : output;
  return { kind: kind ?? own.kind, spanId: source?.id ?? own.spanId, label, sourceId };
}

function definitionPiece(tool: ToolDefinition, reader: Span): Piece[] {
  const host: EnclosingText = {
    type: 'definition',
    toolName: tool.name,
    text: definitionText(tool),
  };
  const identity = { kind: 'tool_schema', spanId: reader.id, sourceId: tool.name } as const;
  const label = `${tool.name} definition`;
  return pieceOf(host, { ...identity, label }, { part: definitionParts(host.text) });
}

/** No piece when there is nothing to remove. `salt` tells equal texts apart. */
function pieceOf(
  host: EnclosingText,
  identity: Identity,
  from: { part?: Part; salt?: string } = {},
) {
  if (/^\s*(\{\s*\}|\[\s*\])?\s*$/.test(host.text)) return [];
  const build = ({ start, end, text, path, children }: Part, id: string): Piece => ({
    ...identity,
    id,
    text,
    host,
    start,
    end,
    path,
    children: children.map((child, index) => build(child, `${id}.${index}`)),
  });
  const hash = createHash('sha256').update(`${host.type}:${host.toolName}:${from.salt}:`);
  const id = hash.update(host.text).digest('hex').slice(0, 10);
  return [build(from.part ?? divide(host.text), id)];
}
