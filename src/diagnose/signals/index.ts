import type { FixType } from '../../findings/finding';
import type { Span, Trace } from '../../trace/model';
import { WEIGHTS, type Clue } from './clue';
import { cutOffReplies } from './cut-off';
import { describeRun, type Run } from './run';
import { unrecoveredErrors } from './unrecovered-error';

export interface SignalReason {
  signal: string;
  sentence: string;
  quote?: string;
}

export interface SpanSuspicion {
  spanId: string;
  /** From 0 to 1. It orders guesses, and is not a measured probability. */
  confidence: number;
  fixType: FixType;
  /** A signal shows a real fault here, and not only a place worth a look. */
  alarming: boolean;
  /** Strongest first, and never empty. */
  reasons: SignalReason[];
}

const SIGNALS: Record<string, (run: Run) => Clue[]> = {
  cut_off: cutOffReplies,
  unrecovered_error: unrecoveredErrors,
};

/** The spans that any signal points at, best first. Calls no model. */
export function rankBySignals(trace: Trace): SpanSuspicion[] {
  const run = describeRun(trace);
  const found = new Map<Span, SpanSuspicion>();
  for (const [signal, find] of Object.entries(SIGNALS)) {
    for (const { span, strength, fixType, sentence, quote } of find(run)) {
      const blank = { spanId: span.id, confidence: 0, fixType, alarming: false, reasons: [] };
      const suspicion: SpanSuspicion = found.get(span) ?? blank;
      suspicion.confidence += (1 - suspicion.confidence) * WEIGHTS[strength];
      suspicion.alarming ||= strength === 'fault';
      suspicion.reasons.push({ signal, sentence, quote });
      found.set(span, suspicion);
    }
  }
  return [...found.values()].sort((a, b) => b.confidence - a.confidence);
}
