import type { Message } from '../../trace/conversation';
import type { JsonObject } from '../../trace/json';
import type { Slot } from '../../trace/piece';
import type { Rewriter } from '../../trace/rewrite';

export type ApiName = 'chat' | 'responses' | 'anthropic';

export interface Usage {
  input: number;
  output: number;
}

/** A rewriter that is also told which call a tool result answers. */
export interface Editor extends Omit<Rewriter, 'text'> {
  text(slot: Slot & { callId?: string }, text: string): string;
}

/** What the proxy must know of one model API. Bodies are in that API's own shape. */
export interface Api {
  name: ApiName;
  /** How its URL ends. */
  path: string;
  /** The request with its texts and tools edited, and every other field as it was. */
  edit(request: JsonObject, editor: Editor): JsonObject;
  /** A whole response that carries this reply. */
  respond(reply: Message, model: string): JsonObject;
  isResponse(body: JsonObject): boolean;
  usage(response: JsonObject): Usage | undefined;
  /** The response that a stream's events add up to; undefined when it was cut short. */
  assemble(events: JsonObject[], saidDone: boolean): JsonObject | undefined;
  /** The text of an event stream that adds up to this response. */
  stream(response: JsonObject, request: JsonObject): string;
}
