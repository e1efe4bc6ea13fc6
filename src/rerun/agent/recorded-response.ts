import type { Call } from '../../proxy/call';
import { objectAt, parseWire, textAt, writeWire } from '../../proxy/wire-json';
import { isObject, type JsonObject } from '../../trace/json';
import type { Match } from './recording';

/** The recording's answer to a call, in that call's API; undefined when it has none that fits. */
export function recordedResponse({ api, body }: Call, match: Match): JsonObject | undefined {
  const { refresh, span } = match;
  const { reply } = span.call;
  if (!refresh || !reply) return undefined;
  const wire = isObject(span.output) && api.isResponse(span.output) ? span.output : undefined;
  // A trace holds large integers as strings, which only the reply's own arguments get right.
  const lostDigits = api.name === 'anthropic' && /"-?\d{16,}"/.test(JSON.stringify(wire ?? ''));
  if (wire && !lostDigits) return parseWire(refresh(writeWire(wire)));
  // A reply rebuilt from a trace lacks the signed thinking that the next request must carry.
  const thinks = isObject(body.thinking) && objectAt(body.thinking).type !== 'disabled';
  if (thinks || Number(body.n) > 1) return undefined;
  return parseWire(refresh(writeWire(api.respond(reply, textAt(body.model)))));
}
