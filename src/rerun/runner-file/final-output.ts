import { replyText } from '../../trace/conversation';
import { asText } from '../../trace/json';
import type { Span, Trace } from '../../trace/model';

const isStep = ({ kind }: Span) => kind !== 'agent' && kind !== 'other';

/** What a run answered: the output of the span that wraps it, or else that of its last step. */
export function finalOutput({ spans }: Trace): string {
  const root = spans.findLast((span) => span.parentId === null);
  const wraps = root && !isStep(root) && root.output !== null;
  const last = wraps ? root : spans.findLast((span) => isStep(span) || span.output !== null);
  return replyText(last?.call?.reply) || asText(last?.output);
}
