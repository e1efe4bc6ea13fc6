import { replyText } from '../../trace/conversation';
import { asText } from '../../trace/json';
import type { Trace } from '../../trace/model';

/** What a run answered: the output of the span that wraps it, or else that of its last step. */
export function finalOutput({ spans }: Trace): string {
  const root = spans.findLast((span) => span.parentId === null);
  const wraps = (root?.kind === 'agent' || root?.kind === 'other') && root.output !== null;
  const last = wraps ? root : spans.at(-1);
  return replyText(last?.call?.reply) || asText(last?.output);
}
