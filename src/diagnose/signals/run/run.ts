import type { Span, Trace } from '../../../trace/model';
import { actionsOf, type Action } from './actions';
import { contributionsOf, type Contribution } from './contributions';
import { recoveredAmong } from './recovery';

/** What several signals need to know about a trace, worked out once. */
export interface Run {
  spans: Span[];
  actions: Action[];
  /** Whether a later action made up for this one. */
  isRecovered: (action: Action) => boolean;
  /** In a very long run, only of its last part. */
  contributions: Contribution[];
}

export function describeRun(trace: Trace): Run {
  const actions = actionsOf(trace);
  return {
    spans: trace.spans,
    actions,
    isRecovered: recoveredAmong(actions),
    contributions: contributionsOf(trace.spans),
  };
}
