import { MASK, MASKED_CALL } from '../../secrets/mask';
import { memoized } from '../../trace/collections';
import type { Message, ModelRequest, ToolDefinition } from '../../trace/conversation';
import { TOOLS_NOT_RECORDED } from '../../trace/inferred-tools';
import { textsIn } from '../../trace/json';
import type { Replayability } from '../../trace/model';
import type { Draft } from '../draft';
import { droppedBy } from '../messages/dropped';
import { unusualParameters } from '../messages/parameters';
import { holdsPlaceholder, isMask, MAY_BE_MASKED } from '../messages/placeholders';
import { SERVER_TOOLS } from '../messages/request';

const REASONS = {
  none: 'Its messages were not captured. Turn on content recording in the instrumentation.',
  guessed: 'Its input was not recorded as full messages, so they are a reconstruction.',
  lost: 'Part of its history is missing from the file.',
  hidden: 'Part of its prompt was redacted or cut when it was recorded.',
  mayBeHidden: 'Its prompt holds a mark of redaction, which the model may not have seen.',
  onServer: 'Part of its prompt stayed on the server.',
  noAttachment: 'The content of an image or file was not recorded.',
  serverTools: 'It used tools that only its provider can run.',
};

/** With content recording off, some instrumentations still list the roles. */
const isBlank = ({ text, attachments }: Message) => text === '' && !attachments;

/** Calls share their messages and tools, so each is searched once. */
const maskIn = memoized((part: Message | ToolDefinition[]) => {
  const texts = Array.isArray(part) ? [JSON.stringify(part)] : textsIn(part);
  if (texts.some(holdsPlaceholder) || ('text' in part && isMask(part.text))) return REASONS.hidden;
  if (texts.some((text) => text.includes(MASK))) return MASKED_CALL;
  return texts.some((text) => MAY_BE_MASKED.test(text)) ? REASONS.mayBeHidden : undefined;
}, new WeakMap());

/** `reasons` are those known so far. With `hasBody`, nothing is rebuilt, so nothing is dropped. */
export function replayability(
  span: Draft,
  request: ModelRequest,
  known: string[],
  hasBody: boolean,
): Replayability {
  if (request.messages.every(isBlank)) return { fidelity: 'none', reasons: [REASONS.none] };
  const reasons = new Set<string | undefined>([...known, maskIn(request.tools)]);
  if (span.guessed) reasons.add(REASONS.guessed);
  if (span.historyLost || (span.compacted && !hasBody)) reasons.add(REASONS.lost);
  if (span.onServer) reasons.add(REASONS.onServer);
  if (span.scrubbed) reasons.add(REASONS.hidden);
  // A body as it was sent may offer no tools on purpose.
  const mayLackTools = request.tools.length === 0 && !span.asSent && !hasBody;
  const dropped = new Set(
    hasBody ? [] : unusualParameters(request.parameters).map((name) => `the parameter ${name}`),
  );
  for (const message of request.messages) {
    const { toolCalls, attachments, providerBlocks } = message;
    const mask = maskIn(message);
    if (mask) reasons.add(mask);
    if (toolCalls && mayLackTools) reasons.add(TOOLS_NOT_RECORDED);
    if (attachments?.some(({ url }) => url === '')) reasons.add(REASONS.noAttachment);
    if (hasBody) continue;
    droppedBy(message)?.forEach((name) => dropped.add(name));
    if (
      providerBlocks?.some(({ type }) => !/thinking|reasoning/.test(JSON.stringify(type ?? '')))
    ) {
      reasons.add(REASONS.serverTools);
    }
  }
  if (hasBody) reasons.delete(SERVER_TOOLS);
  // The proxy records what the model saw, so any such mark is the agent's own.
  if (span.attributes?.['culprit.api'])
    for (const one of [REASONS.hidden, REASONS.mayBeHidden]) reasons.delete(one);
  if (dropped.size > 0) reasons.add(`Its request is rebuilt without ${[...dropped].join(', ')}.`);
  const historyLost = [REASONS.lost, REASONS.hidden, REASONS.onServer].some((one) =>
    reasons.has(one),
  );
  const said = [...reasons].filter((reason) => reason !== undefined);
  return {
    fidelity: said.length > 0 ? 'approximate' : 'exact',
    reasons: said,
    ...(historyLost && { historyLost }),
  };
}
