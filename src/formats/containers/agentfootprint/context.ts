// A recording holds no prompts, only the entries that were composed into each one.
import type { Message, Section } from '../../../trace/conversation';
import type { JsonObject } from '../../../trace/json';
import { readMessages, roleOf } from '../../messages/shapes';
import { idOf, numberOf, stringOf } from '../../values';

/** One `context.injected` event. */
export interface Entry {
  payload: JsonObject;
  text: string;
  /** The span that stands for it, unless it is just part of the conversation. */
  spanId?: string;
}

/** What `memory.attached` says of an entry: its id and the start of its text. */
export interface Recalled {
  id: string;
  summary: string;
}

const CONVERSATION = ['base', 'user', 'assistant', 'tool-result', 'registry'];
const MEMORY_BLOCK = /<memory\b[^<>]*>\n?/g;

export const isInjection = ({ source, sourceId, slot }: JsonObject) =>
  Boolean(sourceId) && slot !== 'tools' && !CONVERSATION.includes(stringOf(source) ?? '');

export function systemMessage(entries: Entry[], recalled: Recalled[]): Message[] {
  let start = 0;
  const sections = entries.flatMap((entry) => {
    const own = sectionsOf(entry, start, recalled);
    start += entry.text.length + 2;
    return own;
  });
  const text = entries.map((entry) => entry.text).join('\n\n');
  return text === '' ? [] : [{ role: 'system', text, sections }];
}

function sectionsOf(
  { payload, text, spanId }: Entry,
  offset: number,
  recalled: Recalled[],
): Section[] {
  const sourceId = idOf(payload.sourceId);
  if (spanId === undefined || sourceId === undefined || text === '') return [];
  const kind =
    payload.source === 'memory' ? 'memory' : payload.source === 'rag' ? 'document' : 'instruction';
  const whole: Section = { start: offset, end: offset + text.length, kind, sourceId, spanId };
  const unused = [...recalled];
  const blocks = kind === 'memory' ? memoryBlocks(text) : [];
  const entries = blocks.map(({ start, end }) => {
    const said = text.slice(start, end);
    const index = unused.findIndex(({ summary }) =>
      said.startsWith(summary.replace(/(…|\.{3})$/, '')),
    );
    const [entry] = index < 0 ? [] : unused.splice(index, 1);
    return { ...whole, start: offset + start, end: offset + end, sourceId: entry?.id ?? sourceId };
  });
  return entries.length > 0 ? entries : [whole];
}

/** Where the text inside each `<memory>` tag stands. */
function memoryBlocks(text: string) {
  const blocks: { start: number; end: number }[] = [];
  for (const match of text.matchAll(MEMORY_BLOCK)) {
    const start = match.index + match[0].length;
    if (start < (blocks.at(-1)?.end ?? 0)) continue;
    const close = text.indexOf('</memory>', start);
    if (close < 0) break;
    const end = start + text.slice(start, close).trimEnd().length;
    if (end > start) blocks.push({ start, end });
  }
  return blocks;
}

/** Entries lack an assistant's tool calls, which the agent's `history` has. */
export function conversation(
  entries: Entry[],
  history: JsonObject[],
  recalled: Recalled[],
): Message[] {
  const isHistory =
    entries.length < history.length &&
    entries.every(
      ({ payload, text }) => history[numberOf(payload.position) ?? -1]?.content === text,
    );
  // Entries that say the same are announced once, and so leave gaps.
  const reach = (numberOf(entries.at(-1)?.payload.position) ?? -1) + 1;
  if (isHistory && reach > entries.length) return readMessages(history.slice(0, reach));
  let next = 0;
  return entries.flatMap((entry) => {
    const { payload, text } = entry;
    const role = roleOf(payload.asRole) ?? 'user';
    const index = history.findIndex(
      (turn, at) => at >= next && turn.role === role && (turn.content ?? '') === text,
    );
    if (index >= 0) next = index + 1;
    const toolCallId = role === 'tool' ? payload.sourceId : undefined;
    const sections = sectionsOf(entry, 0, recalled);
    return readMessages([history[index] ?? { role, content: text, toolCallId }]).map((message) =>
      sections.length > 0 ? { ...message, sections } : message,
    );
  });
}
