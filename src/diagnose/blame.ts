// What the critic and decomposition share: the words for blaming a span, and checks on the reply.
import * as v from 'valibot';
import { FAULT_KINDS, type FaultKind, type DiagnosisMethod } from '../reports/diagnosis';
import { FIX_TYPES } from '../reports/finding';
import type { ChatModel } from '../apis/port';
import { lookupIn } from '../trace/lookup';
import type { Span, Trace } from '../trace/model';
import { excerpt } from '../trace/words';
import { findRule } from './broken-rule';
import { findQuote, isQuotable } from './quotes';
import { USER_TURN } from './view/messages';
import type { DiagnosisSession } from './session';
import { NO_OUTPUT } from './view/passages';

/** A trace, ready for a model to be asked about. */
export interface TraceReading {
  trace: Trace;
  model: ChatModel;
  session: DiagnosisSession;
  /** The briefing and the spans. */
  text: string;
  /** Of the spans and the user's turns in it. */
  ids: string[];
}

export const BLAME_RULES = `The decisive mistake is the earliest one that was never put right, \
and without which the run would probably have succeeded. Spans that repeat it, build on it or \
could have caught it matter less. Judge each span by what it knew.
A wrong or incomplete fact is blamed where it entered the run. When every attempt at something \
failed, or the run went in circles, blame the first faulty attempt and not the last. For \
something left undone, blame the span that refused it, or that went on without it. Where one \
span directs and another acts, blame the one that acted, unless the direction left it no way to \
do right. Do not blame a span that only announced or passed on something, a tool that did as it \
was asked, a sensible attempt that happened to find nothing, or a slip that the run put right.
Blame the user's turn when the agent did right by what it was told, and the user gave a wrong \
fact, asked for or agreed to something other than what was expected, or left too early.
- node_id: copy it from the heading of the span or of the user's turn.
- quote: a few words copied exactly from there that show the fault.
- reasoning: one or two sentences on what is wrong there and how it reached the outcome.
- fault_kind: what went wrong.
  rule_ignored: it went against an instruction that it had been given.
  rule_misapplied: it followed an instruction too literally, or where that did not apply.
  information_missing: it lacked a fact or an instruction that it needed.
  reasoning_slip: it had the facts, but miscounted, misread, chose badly or wrote faulty code.
  invention: it stated or used something that it had no source for.
  tool_fault: a tool or service failed, or returned wrong data.
  user_error: the mistake was the user's own.
- rule: if an instruction was ignored or misapplied, that sentence copied exactly. Otherwise "".
- fix_type: what has to change.
  prompt: the model's instructions are wrong, unclear, missing something or not heeded.
  tool_schema: a tool's name, description or parameters misled the model.
  retrieval: a search or memory returned wrong, stale or no content.
  routing: the wrong tool, agent or branch was chosen.
  infrastructure: a tool or service failed, timed out or returned bad data.
  unknown: none of these would have helped, or the trace does not show which.`;

/** A list of ids stops a small model from misspelling them, but servers limit its length. */
const MOST_LISTED_IDS = 60;

const anyId = v.pipe(v.union([v.string(), v.number()]), v.transform(String));

/** The model is shown the ids to choose from. Any is accepted, and `spanNamed` then checks it. */
export const idSchema = (ids: string[]) =>
  v.pipe(anyId, v.metadata(ids.length <= MOST_LISTED_IDS ? { enum: ids } : {}));
export const wordSchema = v.pipe(v.string(), v.trim(), v.toLowerCase());
export const amountSchema = v.pipe(
  v.union([v.number(), v.pipe(v.string(), v.transform(Number.parseFloat))]),
  v.finite(),
  v.minValue(0),
);

export const blameEntries = (ids: string[]) => ({
  node_id: idSchema(ids),
  quote: v.nullish(v.string(), ''),
  reasoning: v.nullish(v.string(), ''),
  fault_kind: v.fallback(v.nullable(v.pipe(wordSchema, v.picklist(FAULT_KINDS))), null),
  rule: v.fallback(v.string(), ''),
  fix_type: v.fallback(v.pipe(wordSchema, v.picklist(FIX_TYPES)), 'unknown'),
});

/** A model may give a span's name for its id, which is clear enough when the name is unique. */
export function spanNamed(trace: Trace, given: string): Span | undefined {
  const [lookup, id] = [lookupIn(trace), given.trim()];
  const named = trace.spans.filter(({ name }) => name === id);
  const reader = id.endsWith(USER_TURN) ? lookup.span(id.slice(0, -USER_TURN.length)) : undefined;
  return lookup.span(id) ?? reader ?? (named.length === 1 ? named[0] : undefined);
}

type Given = { node_id: string; quote: string; rule: string; fault_kind: FaultKind | null };

/** Keeps the blames that name a real span, with their quotes and rules checked. It warns of the rest. */
export function checkBlames<Blame extends Given>(
  blames: Blame[],
  method: DiagnosisMethod,
  reading: TraceReading,
) {
  const { trace, session } = reading;
  const drop = (what: string, why = 'is not in the trace') =>
    session.warnings.add(`The ${method} ${what}, which ${why}. It was dropped.`);
  return blames.flatMap(({ node_id, quote, rule, fault_kind: kind, ...rest }) => {
    const span = spanNamed(trace, node_id);
    if (!span) {
      drop(`blamed the span "${excerpt(node_id)}"`);
      return [];
    }
    const isTurn = node_id.trim() === span.id + USER_TURN;
    const evidence = findQuote(trace, span, quote);
    const isInvented = evidence.length === 0 && isQuotable(quote.replace(NO_OUTPUT, ''));
    if (isInvented) drop(`gave the quote "${excerpt(quote)}"`);
    const concernsRule = !isTurn && (kind === 'rule_ignored' || kind === 'rule_misapplied');
    const broken_rule = concernsRule ? findRule(trace, span, rule) : undefined;
    if (concernsRule && !broken_rule && isQuotable(rule))
      drop(`cited the rule "${excerpt(rule)}"`, `${span.id} was never given`);
    // That a rule was broken is not said without the rule.
    const isBacked = !concernsRule || broken_rule;
    const fault_kind = isTurn ? ('user_error' as const) : (isBacked && kind) || undefined;
    return [{ ...rest, node_id: span.id, span, evidence, fault_kind, broken_rule }];
  });
}
