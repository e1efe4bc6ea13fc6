import type { SpanSummary } from '../../src/editor/protocol';
import { counted, factsOf, joined } from '../format';
import { SpanButton, SpanIcon, SpanTags, useMarks } from './span-button';

export function SpanCard({ span, folded }: { span: SpanSummary; folded?: number }) {
  const quote = useMarks(span.id).mark?.quote;
  return (
    <SpanButton span={span} className="card">
      <SpanTags id={span.id} />
      <span className="title">
        <SpanIcon span={span} />
        <span className="line">{span.name}</span>
      </span>
      <span className="preview line">
        {quote === undefined ? span.preview || <i>No content recorded</i> : `“${quote}”`}
      </span>
      <span className="facts line">
        {joined([folded !== undefined && counted(folded, 'span'), factsOf(span)])}
      </span>
    </SpanButton>
  );
}
