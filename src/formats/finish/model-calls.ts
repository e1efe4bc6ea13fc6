import type { ModelRequest, ToolDefinition } from '../../trace/conversation';
import { TOOLS_NOT_RECORDED } from '../../trace/inferred-tools';
import { TOOLS_REBUILT } from '../../trace/missing-tools';
import type { ModelCall } from '../../trace/model';
import type { Draft } from '../draft';
import { readReply } from '../messages/reply';
import { readBody, readRequest, requestOf } from '../messages/request';
import { decodeObject } from '../text/json';
import { fillIn, stringOf } from '../values';
import { type Paired, pairResults } from './pairing';
import { replayability } from './replayability';
import type { MessagePool } from './sharing';

/** Reads a call's request and reply from its input and output, where no vocabulary gave them. */
export function readBodies(span: Draft): void {
  if (!span.messages) fillIn(span, readRequest(span.input));
  if (!span.reply && span.status !== 'error') fillIn(span, readReply(span.output));
  if (!span.asSent && span.responseId?.startsWith('resp')) fillFromResponse(span);
}

/** A Responses reply repeats the instructions, tools and settings of its request. */
function fillFromResponse(span: Draft): void {
  const { system, tools, parameters } = readBody(decodeObject(span.output) ?? {});
  if (span.messages?.[0]?.role !== 'system') span.system ??= system;
  span.tools ??= tools;
  // Its other settings are mostly defaults, which were never sent.
  const previous = stringOf(parameters?.previous_response_id);
  if (previous) span.parameters = { ...span.parameters, previous_response_id: previous };
}

/** Builds each call of one run, in order. `described` are the tools that spans describe. */
export function callBuilder(pool: MessagePool, described: ToolDefinition[]) {
  let earlier: Paired | undefined;
  return (span: Draft): ModelCall => {
    if (span.api === 'chat' && span.isAnthropicReply) span.api = 'anthropic';
    const request = requestOf(span);
    const recorded = span.status === 'error' ? undefined : span.reply;
    earlier = pairResults(request.messages, earlier, pool.message);
    // As the history's next message, so that an id invented for it is the one that later calls get.
    const paired = recorded
      ? pairResults(earlier.given.concat(recorded), earlier, pool.message)
      : earlier;
    const reply = recorded && paired.messages.at(-1);
    request.messages = earlier.messages;
    // A long conversation is listed once for each call, so the draft's list is let go.
    span.messages = undefined;

    const reasons = [...(span.caveats ?? []), ...paired.repairs.keys()];
    if (request.tools.length === 0 && reply?.toolCalls) {
      reasons.push(described.length > 0 ? TOOLS_REBUILT : TOOLS_NOT_RECORDED);
      request.tools = described;
    }
    request.tools = pool.tools(request.tools);
    const choseTools = reply?.toolCalls && (span.finishReason ?? 'stop') === 'stop';
    const finishReason = choseTools ? 'tool_calls' : span.finishReason;
    const sent = reasons.includes(TOOLS_NOT_RECORDED) ? undefined : sentOf(span, request);
    const replay = replayability(span, request, reasons, sent !== undefined);
    const call: ModelCall = { request, reply, finishReason, replay };
    if (sent) call.sent = sent;
    return call;
  };
}

/** A body stands for the call only if nothing had to be added to it from other spans. */
function sentOf(
  { sent, asSent }: Draft,
  { api, messages, tools }: ModelRequest,
): ModelCall['sent'] {
  const isWhole = sent?.messages === messages.length && sent.tools === tools.length;
  // A log may keep the calls of tools without their definitions.
  const lacksTools = !asSent && tools.length === 0 && messages.some(({ toolCalls }) => toolCalls);
  return api && isWhole && !lacksTools ? sent.read.bind(undefined, api) : undefined;
}
