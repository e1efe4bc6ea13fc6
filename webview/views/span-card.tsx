import type { SpanSummary } from '../../src/editor/protocol';
import { counted, factsOf, joined, quoted } from '../format';
import { SpanButton, SpanIcon, SpanTags, useMarks } from './span-button';

export function SpanCard({ span, folded }: { span: SpanSummary; folded?: number }) {
  const guilty = useMarks(span.id).mark?.piece;
  return (
    <SpanButton span={span} className="card">
      <SpanTags id={span.id} />
      <span className="title">
        <SpanIcon span={span} />
        <span className="line">{span.name}</span>
      </span>
      <span className="preview line">
        {guilty ? quoted(guilty.text, 120) : span.preview || <i>No content recorded</i>}
      </span>
      <span className="facts line">
        {guilty?.label ?? joined([folded !== undefined && counted(folded, 'span'), factsOf(span)])}
      </span>
    </SpanButton>
  );
}
