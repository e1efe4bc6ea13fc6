import type { Span, Trace } from '../../trace/model';

/** What several signals need to know about a trace, worked out once. */
export interface Run {
  spans: Span[];
}

export function describeRun({ spans }: Trace): Run {
  return { spans };
}
