// What an operation's output and events put on the trace itself: marks, selection and re-runs.
// An operation that shows only in its own screen needs no line here.
import type { Event, LocalizeReport, Operation, Output } from '../../src/editor/protocol';
import { pointerAtCause, pointerAtSuspect } from '../blame';
import { inListOrder } from '../diagnosis/standing';
import { NO_FINDINGS, type State } from '../state';
import { current } from '../store';

export interface Marks<N extends Operation> {
  ofOutput(output: Output<N>): Partial<State>;
  /** Where to look first. It is left out when the user has already been here. */
  selection(output: Output<N>): Partial<State>;
  ofEvent(event: Event<N>, state: State): Partial<State>;
}

export function firstPointer(report: LocalizeReport) {
  const [cause] = report.root_causes;
  if (cause) return pointerAtCause(cause, report);
  const [suspect] = report.suspects;
  return suspect?.verdict === 'untested' ? pointerAtSuspect(suspect) : undefined;
}

/** Opens a span's finding, and the span itself at the first words quoted from it. */
export function examining(span: string, diagnosis?: Output<'diagnose'>): Partial<State> {
  const culprit = diagnosis?.culprits.find(({ node_id }) => node_id === span);
  const quote = culprit?.evidence.find(({ span_id }) => span_id === span);
  return { examined: span, selected: span, quote, tab: 'content' };
}

const MARKS: { [N in Operation]?: Marks<N> } = {
  localize: {
    ofOutput: (report) => ({
      report,
      wrongOutput: report.trigger.span_id,
      pointed: firstPointer(report),
    }),
    selection: ({ root_causes: [cause], trigger }) => ({
      selected: cause?.at ?? trigger.span_id,
      tab: 'content',
    }),
    ofEvent(event, { stage, run, records }) {
      if (event.type === 'rerun') return { records: [...records, event.record] };
      const goesOn = run && 'planned' in stage && stage.planned.continues?.id === run.id;
      return goesOn ? {} : { records: [] };
    },
  },
  fix: {
    ofOutput: ({ span_id }) => ({ wrongOutput: span_id }),
    selection: ({ span_id }) => ({ selected: span_id, tab: 'content' }),
    ofEvent: ({ type }) => (type === 'plan' ? { records: [] } : {}),
  },
  triage: {
    ofOutput(overview) {
      // A filter by a group that is gone would list nothing.
      const { listing } = current();
      const group = overview.groups.find(({ id }) => id === listing.group)?.id;
      return { overview, listing: { ...listing, group } };
    },
    selection: () => ({}),
    ofEvent: () => ({}),
  },
  diagnose: {
    ofOutput: (diagnosis) => ({ diagnosis, examined: inListOrder(diagnosis.culprits)[0]?.node_id }),
    selection(diagnosis) {
      const [first] = inListOrder(diagnosis.culprits);
      return first ? examining(first.node_id, diagnosis) : {};
    },
    ofEvent: (event) =>
      event.type === 'interim' ? { ...NO_FINDINGS, diagnosis: event.report } : {},
  },
};

export const marksFor = <N extends Operation>(operation: N): Marks<N> | undefined =>
  MARKS[operation];
