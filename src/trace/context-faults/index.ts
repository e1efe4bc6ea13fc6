import type { FixType } from '../../reports/finding';
import { memoized } from '../collections';
import { lookupIn } from '../lookup';
import type { Span, Trace } from '../model';
import { badValues } from './bad-values';
import type { ContextFault } from './fault';
import { missingContext } from './missing';
import { forcingParameters } from './parameters';
import { schemaFaults } from './schemas';
import { templateHoles } from './template-holes';

export type { ContextFault } from './fault';

const FINDERS = [forcingParameters, missingContext, templateHoles, badValues, schemaFaults];
/** A template that fills nothing has many holes, and the first few make the point. */
const MOST_OF_A_KIND = 5;

/** What may be wrong with a model call besides its sentences, the likely first. Each is a guess. */
export const contextFaultsOf = (trace: Trace, span: Span) => faultsIn(trace)(span);

const faultsIn = memoized(
  (trace: Trace) => memoized((span: Span) => examine(trace, span)),
  new WeakMap(),
);

function examine(trace: Trace, span: Span): readonly ContextFault[] {
  const { call } = span;
  if (!call) return [];
  const before = trace.spans.slice(0, lookupIn(trace).position(span.id));
  const likelyFirst = (a: ContextFault, b: ContextFault) => Number(b.isLikely) - Number(a.isLikely);
  return FINDERS.flatMap((find) => {
    const distinct = new Map(find({ trace, span, call, before }).map((one) => [one.sentence, one]));
    return [...distinct.values()].sort(likelyFirst).slice(0, MOST_OF_A_KIND);
  }).sort(likelyFirst);
}

const FIX_TYPES: Record<ContextFault['kind'], FixType> = {
  parameter: 'infrastructure',
  missing_context: 'retrieval',
  template_hole: 'prompt',
  bad_value: 'infrastructure',
  schema: 'tool_schema',
};

export const fixTypeOfFault = ({ kind, cure }: ContextFault): FixType =>
  cure?.restore?.[0]?.role === 'system' ? 'prompt' : FIX_TYPES[kind];
