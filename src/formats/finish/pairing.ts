// APIs reject a tool result without its call, and the localizer follows the ids between them.
import type { Message, ToolCall } from '../../trace/conversation';

export interface Paired {
  /** The same list where nothing had to change. */
  messages: Message[];
  /** Each repair, as a sentence, with the index of the first message that needed it. */
  repairs: Map<string, number>;
}

const INVENTED = 'call_culprit_';
const REPAIRS = {
  paired: 'A tool result had no usable call id, so it was paired by name and order.',
  ambiguous: 'A tool result had no usable call id and fits several calls; order decided.',
  stray: 'A tool result has no matching call.',
  unanswered: 'A tool call has no recorded result.',
};

export const isInvented = (id: string) => id.startsWith(INVENTED);

/** Named copies, so that every call that repeats a result shares one. */
const namedResults = new WeakMap<Message, Message>();

/** Gives every tool call an id, and every result its call's id and its tool's name. */
export function pairResults(given: Message[]): Paired {
  const paired: Paired = { messages: given, repairs: new Map() };
  const invented = new Map<string, number>();
  let open: ToolCall[] = [];
  let index = 0;
  const note = (repair: string) => paired.repairs.has(repair) || paired.repairs.set(repair, index);

  for (const original of given) {
    let message = original;
    if (message.role === 'tool' || isMisfiledResult(message, open)) {
      const call = callFor(message, open, note);
      if (call) open = open.filter((other) => other !== call);
      if (call) message = asResultOf(call, message);
    } else if (message.role === 'assistant') {
      if (open.length > 0) note(REPAIRS.unanswered);
      message = withIds(message, invented);
      // An unanswered call stays open behind the new ones, in case its result comes late.
      if (message.toolCalls)
        open = open.length > 0 ? [...message.toolCalls, ...open.slice(0, 64)] : message.toolCalls;
    }
    if (message !== original) {
      if (paired.messages === given) paired.messages = [...given];
      paired.messages[index] = message;
    }
    index += 1;
  }
  return paired;
}

/** Some instrumentations record the tool's name as the role, which reads as a named speaker. */
function isMisfiledResult(message: Message, open: ToolCall[]): boolean {
  if (message.role !== 'assistant' || !message.name || message.toolCalls) return false;
  return open.some((call) => call.name === message.name);
}

function callFor(result: Message, open: ToolCall[], note: (repair: string) => void) {
  const byId = open.find((call) => call.id === result.toolCallId);
  if (byId) return byId;
  // A result that names some other call belongs to none of those that have ids of their own.
  const free = result.toolCallId ? open.filter((call) => isInvented(call.id)) : open;
  const named = free.filter((call) => call.name === result.name);
  const candidates = named.length > 0 ? named : free;
  const [first] = candidates;
  if (!first) note(REPAIRS.stray);
  else if (candidates.length > 1) note(REPAIRS.ambiguous);
  else if (!isInvented(first.id) || named.length === 0) note(REPAIRS.paired);
  return first;
}

function asResultOf(call: ToolCall, result: Message): Message {
  const fits = (message: Message) =>
    message.role === 'tool' && message.toolCallId === call.id && message.name === call.name;
  if (fits(result)) return result;
  const known = namedResults.get(result);
  if (known && fits(known)) return known;
  const named: Message = { ...result, role: 'tool', toolCallId: call.id, name: call.name };
  namedResults.set(result, named);
  return named;
}

/** An invented id follows from the call, so each history that repeats the call agrees on it. */
function withIds(message: Message, invented: Map<string, number>): Message {
  if (!message.toolCalls?.some((call) => call.id === '')) return message;
  const toolCalls = message.toolCalls.map((call) => {
    if (call.id !== '') return call;
    const hash = hashOf(signatureOf(call));
    const repeat = invented.get(hash) ?? 0;
    invented.set(hash, repeat + 1);
    return { ...call, id: `${INVENTED}${hash}_${repeat}` };
  });
  return { ...message, toolCalls };
}

/** The same for two records of one call, however each spaced or quoted its arguments. */
export const signatureOf = (call: Pick<ToolCall, 'name' | 'arguments'>) =>
  `${call.name}(${call.arguments.replace(/[\s"']/g, '')})`;

function hashOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index += 1) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return (hash >>> 0).toString(36);
}
