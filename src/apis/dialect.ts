import type { Message, ModelRequest } from '../trace/conversation';
import type { Json, JsonObject } from '../trace/json';
import type { Slot } from '../trace/piece';
import type { Rewriter } from '../trace/rewrite';

export type ApiName = NonNullable<ModelRequest['api']>;

/** A rewriter that is also told which call a tool result answers. */
export interface Editor extends Omit<Rewriter, 'text'> {
  text(slot: Slot & { callId?: string }, text: string): string;
}

/** A dotted path in the body, or the values for several. Given null, it names those to unset. */
export type ParameterPlace = string | ((value: Json) => JsonObject);

/** All that Culprit knows of one model API. A body always holds its `model` and `stream`. */
export interface Dialect {
  name: ApiName;
  label: string;
  /** How its URL ends. Named groups are the fields that it takes from the URL, not the body. */
  pattern: RegExp;
  path(body: JsonObject): string;
  /** Where it has one besides `authorization`. */
  keyHeader?: string;
  /** Sent unless the recording has its own. */
  headers?: Record<string, string>;
  /** The field that lists the conversation. */
  turns: string;
  /** The place of each parameter that it has, by its Chat Completions name. */
  parameters: Record<string, ParameterPlace>;
  /** The conversation and tools, for a call whose body was not recorded in this API. */
  write(request: Pick<ModelRequest, 'messages' | 'tools'>): JsonObject;
  /** Whether `write` can send back one of a message's `providerBlocks`. */
  carries?(block: JsonObject): boolean;
  /** The request with its texts and tools edited, and every other field as it was. */
  edit(body: JsonObject, editor: Editor): JsonObject;
  /** These turns less their signed or encrypted reasoning, where the API can do without it. */
  withoutReasoning?(turns: JsonObject[]): JsonObject[];
  /** A whole response that carries this reply. */
  respond(reply: Message, model: string): JsonObject;
  isResponse(body: JsonObject): boolean;
  /** The response that a stream's events add up to; undefined when it was cut short. */
  assemble(events: JsonObject[], saidDone: boolean): JsonObject | undefined;
  /** The text of an event stream that adds up to this response. */
  stream(response: JsonObject, request: JsonObject): string;
}

export const sameNames = (names: string): Record<string, ParameterPlace> =>
  Object.fromEntries(names.split(' ').map((name) => [name, name]));

/** The media type and base64 content of a `data:` URL. */
export function dataIn(url: string): { type: string; data: string } | undefined {
  const [start, type = ''] = /^data:([^;,]+)[^,]*,/.exec(url) ?? [];
  return start ? { type, data: url.slice(start.length) } : undefined;
}

/** Providers want a file's name, which traces rarely keep. */
export const fileNameFor = (url: string) =>
  `attachment.${/^data:\w+\/(\w+)/.exec(url)?.[1] ?? 'pdf'}`;
