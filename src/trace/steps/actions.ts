import type { ToolCall } from '../conversation';
import { asText, type Json, parseArguments } from '../json';
import type { Span, Trace } from '../model';
import { memoized } from '../collections';
import { effectOf, type ToolEffect } from './effects';
import { failureOf, type StepError } from './results';
import { effectOfExpected, matchActions } from './matching';

/** One use of a tool or retriever. A trace may record the request, the execution or both. */
export interface ToolUse {
  name: string;
  /** Decoded where they are JSON. */
  args: Json;
  /** The model call that asked for it. */
  caller?: Span;
  request?: ToolCall;
  execution?: Span;
  /** The span that chose the arguments: the caller, where the trace has one. */
  author: Span;
  failure?: StepError;
  effect: ToolEffect;
}

type Use = Omit<ToolUse, 'effect'>;

/** In the order in which they were asked for. */
export const actionsOf = memoized((trace: Trace): ToolUse[] => {
  const declared = new Map(trace.expected?.actions?.map(({ name, effect }) => [name, effect]));
  const uses = usesIn(trace).map((use) => {
    const definition = use.caller?.call?.request.tools.find(({ name }) => name === use.name);
    const effect =
      use.execution?.kind === 'retrieval'
        ? 'read'
        : (declared.get(use.name) ??
          effectOf({ name: use.name, args: use.args, definition, result: use.execution?.output }));
    return Object.assign(use, { effect });
  });
  // A run that ends on a tool of unknown effect, with an act still due, used it in that act's place.
  const last = uses.at(-1);
  const { missing, unexpected } = matchActions(
    last?.effect === 'unknown' ? (trace.expected?.actions ?? []) : [],
    uses,
  );
  const isDue = missing.some((action) => effectOfExpected(action) !== 'read');
  if (last && isDue && unexpected.includes(last)) last.effect = 'change';
  return uses;
}, new WeakMap());

/** Where a wrong step that concerns this use stands. */
export const aboutUse = ({ author, name, execution }: ToolUse) => ({
  spanId: author.id,
  tool: name,
  toolSpanId: execution?.id,
});

function usesIn(trace: Trace): Use[] {
  let callers: Map<string, Span> | undefined;
  const actions: Use[] = [];
  let awaited: Use[] = [];
  const awaitedById = new Map<string, Use>();
  for (const span of trace.spans) {
    const calls = span.call?.reply?.toolCalls ?? [];
    if (calls.length > 0) awaited = [];
    for (const request of calls) {
      const args = parseArguments(request.arguments);
      const action = { name: request.name, args, caller: span, request, author: span };
      actions.push(action);
      awaited.push(action);
      awaitedById.set(request.id, action);
    }
    if (span.kind !== 'tool' && span.kind !== 'retrieval') continue;

    const name = span.toolName ?? span.name;
    const fits = (action?: Use) => action?.name === name && !action.execution;
    const byId = span.toolCallId ? awaitedById.get(span.toolCallId) : undefined;
    const asked = fits(byId) ? byId : awaited.find(fits);
    const outcome = { execution: span, failure: failureOf(span) };
    if (asked) Object.assign(asked, outcome);
    else {
      callers ??= callersOf(trace);
      const caller = callers.get(span.id);
      actions.push({ name, args: span.input, caller, author: caller ?? span, ...outcome });
    }
  }
  return actions;
}

/** For each span, the model call that chose to run it, or else whose reply was all of its input. */
function callersOf({ spans, edges }: Trace): Map<string, Span> {
  const calls = new Map(spans.filter(({ kind }) => kind === 'llm').map((span) => [span.id, span]));
  const callers = new Map<string, Span>();
  for (const [index, { id, input }] of spans.entries()) {
    const before = spans[index - 1];
    if (before?.kind !== 'llm' || typeof input !== 'string') continue;
    if (input === (before.call?.reply?.text ?? asText(before.output))) callers.set(id, before);
  }
  for (const { from, to, kind } of edges) {
    const caller = kind === 'control' ? calls.get(from) : undefined;
    if (caller) callers.set(to, caller);
  }
  return callers;
}

/** Whether it is known to have run without an error. */
export function succeeded({ execution, failure }: ToolUse): boolean {
  return !failure && (execution?.status === 'ok' || execution?.status === 'handoff');
}

const CODE_ARGUMENT = /^(code|script|command|cmd|sql)$/i;

/** Whether its input is a program that the model wrote. */
export function runsCode({ args }: ToolUse): boolean {
  if (typeof args === 'string') return args.includes('```');
  return Object.keys(args ?? {}).some((key) => CODE_ARGUMENT.test(key));
}

export function isUnknownTool({ name, caller, request, failure }: ToolUse): boolean {
  if (failure?.cause === 'unknown_tool') return true;
  const offered = caller?.call?.request.tools ?? [];
  return request !== undefined && offered.length > 0 && offered.every((tool) => tool.name !== name);
}
