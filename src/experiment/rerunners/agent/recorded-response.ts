import type { ProxiedCall } from '../../../proxy/call';
import { objectAt, parseWire, textAt, writeWire } from '../../../apis/wire-json';
import { MASK } from '../../../secrets/mask';
import type { Message, ModelRequest } from '../../../trace/conversation';
import type { JsonObject } from '../../../trace/json';
import { conversationText, type Match } from './recording';

/** The recording's answer to a call, in that call's API; undefined when it has none that fits. */
export function recordedResponse(
  call: ProxiedCall,
  request: ModelRequest,
  { refresh, span }: Match,
): JsonObject | undefined {
  const { api, body } = call;
  const { reply } = span.call;
  if (!refresh || !reply) return undefined;
  // The agent would hand the mask to a tool, in place of the secret.
  if (JSON.stringify(reply).includes(MASK)) return undefined;
  // A signature holds only for the very text that was signed, times and ids included.
  const isSigned = reply.providerBlocks?.some(({ type }) => textAt(type).endsWith('thinking'));
  if (isSigned && conversationText(request) !== conversationText(span.call.request))
    return undefined;
  const exact = parseWire(refresh(textAt(span.attributes['output.value'])));
  if (exact && api.isResponse(exact)) return exact;
  if (!canRebuild(call, reply) || span.call.finishReason === 'length') return undefined;
  return parseWire(refresh(writeWire(api.respond(reply, textAt(body.model)))));
}

/** Whether a reply's text and tool calls are all that the agent and its next request need. */
function canRebuild({ api, body }: ProxiedCall, { providerBlocks = [] }: Message): boolean {
  if (Number(body.n) > 1 || body.logprobs) return false;
  // In Responses, reasoning is tied to the ids of the items after it, which are lost.
  if (api.name !== 'anthropic') return providerBlocks.length === 0;
  const mustThink = objectAt(body.thinking).type === 'enabled';
  const isSigned = providerBlocks.every(({ type }) => textAt(type).endsWith('thinking'));
  return isSigned && (providerBlocks.length > 0 || !mustThink);
}
