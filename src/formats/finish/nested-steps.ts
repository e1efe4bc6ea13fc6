// A framework and the client under it often both record one tool call or one retrieval.
import { asText } from '../../trace/json';
import type { Draft } from '../draft';
import { decode } from '../text/json';
import { fillIn } from '../values';
import { toolNameOf } from './spans';
import type { DraftTree } from './tree';

export function collapseNestedSteps({ spans, parentOf }: DraftTree): void {
  // Inner spans first, so that what the innermost knows travels all the way out.
  for (const span of spans.toReversed()) {
    const parent = span.kind === 'tool' ? parentOf(span) : undefined;
    if (parent?.kind !== 'tool' || !isSameCall(parent, span)) continue;
    const { input, output, toolCallId, definition, code } = span;
    fillIn(parent, { input, output, toolCallId, definition, code });
    Object.assign(span, { kind: 'other', toolCallId: undefined });
  }
  for (const span of spans) {
    const parent = span.kind === 'retrieval' && !span.documents ? parentOf(span) : undefined;
    if (parent && span.output && parent.output === span.output) span.documents = parent.documents;
  }
}

function isSameCall(outer: Draft, inner: Draft): boolean {
  if (outer.toolCallId && inner.toolCallId) return outer.toolCallId === inner.toolCallId;
  if (toolNameOf(outer) !== toolNameOf(inner)) return false;
  if (!outer.input || !inner.input) return true;
  return asText(decode(outer.input) ?? null) === asText(decode(inner.input) ?? null);
}
