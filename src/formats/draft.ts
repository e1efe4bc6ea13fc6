// What readers hand to the finishing pass: whatever the file says, not yet ordered or checked.
import type { Message, ModelRequest, ToolDefinition } from '../trace/conversation';
import type { JsonObject } from '../trace/json';
import type { Edge, SentRequest, Span, Trace } from '../trace/model';
import type { Repeats } from './messages/repeats';

/** A recorded body, with how many messages and tools it holds: any others came from elsewhere. */
export interface Sent {
  messages: number;
  tools: number;
  read: (api: SentRequest['api']) => SentRequest;
}

/** What a span records of a model call. A wrapper's facts can complete the call inside it. */
export interface CallFacts extends Partial<ModelRequest> {
  /** Instructions that are recorded apart from the messages. */
  system?: Message[];
  reply?: Message;
  finishReason?: string;
  responseId?: string;
  sent?: Sent;
  /** A plain Anthropic request reads as Chat Completions, but its reply does not. */
  isAnthropicReply?: boolean;
  /** From the body that was sent, so what it lacks was not sent. */
  asSent?: boolean;
  /** The messages are a guess from plain text or from a record that is known to be loose. */
  guessed?: boolean;
  historyLost?: boolean;
  /** Its history holds a summary that only the server can read, and only the body carries. */
  compacted?: boolean;
  /** Its messages are only those that are new to the conversation with this id. */
  continues?: string;
  /** The request names a part of its prompt that the server holds. */
  onServer?: boolean;
  /** The recorder says that it hid part of the prompt. */
  scrubbed?: boolean;
  /** Why a replay would not be exact. */
  caveats?: string[];
}

export interface Facts extends CallFacts, Partial<Omit<Span, 'call'>> {
  /** On a tool span that describes its own tool. */
  definition?: ToolDefinition;
  /** What was not understood after the last model call, and so is in none. */
  unreadAfter?: string[];
}

/** `input` and `output` may still be JSON inside a string. */
export interface Draft extends Facts {
  id: string;
  name: string;
}

export interface DraftRun extends Partial<Omit<Trace, 'spans' | 'edges'>> {
  spans: Draft[];
  /** Edges that the file itself records. */
  edges?: Edge[];
  /** The spans are listed in execution order, so that order breaks ties in time. */
  ordered?: boolean;
  /** The author listed the steps: their kinds and values are taken as they stand. */
  literal?: boolean;
}

/** The state of reading one file. */
export interface FileReading {
  warn(message: string): void;
  repeats: Repeats;
  /** A name for each message or part that was not understood. */
  unread: string[];
  /** Some of the file's lines or records were skipped. */
  hasGaps?: boolean;
}

export interface Container {
  name: string;
  matches(record: JsonObject): boolean;
  /** Records that hold no step, and are passed over in silence in a file of this kind. */
  ignores?(record: JsonObject): boolean;
  /** Gets every record of the file that matched, since a run may spread over many. */
  read(records: JsonObject[], reading: FileReading): DraftRun[];
  /** The part of a record that the nesting limit covers, where that is not all of it. */
  limited?(record: JsonObject): JsonObject;
}
