import type { SpanSummary } from '../../src/editor/protocol';
import { counted, factsOf, joined, quoted } from '../format';
import type { State } from '../state';
import { useStore } from '../store';
import { SpanButton, SpanIcon, SpanTags, useMarks } from './span-button';

const GENERIC_NAME =
  /^Runnable|Chain$|event_loop|^(call_model|call_llm|generate|model|agent|tools?)$/;

/** A hidden graph node such as "planner" says more than the "ChatOpenAI" inside it. */
function hiddenStepAround({ kind, parentId }: SpanSummary, state: State): string | undefined {
  if (kind !== 'llm' || state.showPlumbing) return undefined;
  const parent = state.spans.get(parentId ?? '');
  const candidates = [parent, state.spans.get(parent?.parentId ?? '')];
  return candidates.find(
    (step) => step?.parentId && state.plumbing.has(step.id) && !GENERIC_NAME.test(step.name),
  )?.name;
}

export function SpanCard({ span, folded }: { span: SpanSummary; folded?: number }) {
  const guilty = useMarks(span.id).mark?.piece;
  const within = useStore((state) => hiddenStepAround(span, state));
  return (
    <SpanButton span={span} className="card">
      <span className="title">
        <SpanIcon span={span} />
        <span className="line">{span.name}</span>
        {within && <span className="within muted line rest">in {within}</span>}
      </span>
      <SpanTags id={span.id} />
      <span className="preview line">
        {guilty ? quoted(guilty.text, 120) : span.preview || <i>No content recorded</i>}
      </span>
      <span className="facts line">
        {guilty?.label ?? joined([folded !== undefined && counted(folded, 'span'), factsOf(span)])}
      </span>
    </SpanButton>
  );
}
