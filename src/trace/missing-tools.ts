// Many instrumentations record a call's messages, but not the tools that it was offered.
import { memoized } from './collections';
import type { Message, ToolDefinition } from './conversation';
import { inferTools, TOOLS_NOT_RECORDED } from './inferred-tools';
import { groupBy } from './lookup';
import type { ModelCall, Span, Trace } from './model';

export const TOOLS_REBUILT = "The definitions of its tools were rebuilt from the tools' own spans.";
const TOOLS_LENT = 'The definitions of its tools were taken from another run of the same agent.';
const TOOLS_SUPPLIED = 'The definitions of its tools were supplied, not recorded.';
const LACKING = new Set([TOOLS_NOT_RECORDED, TOOLS_REBUILT, TOOLS_LENT]);

export const callsIn = (spans: Span[]) =>
  spans.map(({ call }) => call).filter((call) => call !== undefined);

export const lacksTools = ({ replay }: ModelCall) => replay.reasons.some((one) => LACKING.has(one));

/** An agent is known by its system prompt, whatever date or number is filled into it. */
const agentIn = memoized(({ text }: Message) => text.replace(/\d+/g, '0'), new WeakMap());
const agentOf = ({ request: { messages } }: ModelCall) =>
  messages[0]?.role === 'system' ? agentIn(messages[0]) : '';

/** The tools that these calls, or the history of the last, are seen to use. */
function toolsCalled(calls: ModelCall[]): ToolDefinition[] {
  const turns = calls
    .flatMap(({ reply }) => reply ?? [])
    .concat(calls.at(-1)?.request.messages ?? []);
  return inferTools(turns.flatMap(({ toolCalls = [] }) => toolCalls));
}

const defines = (tools: ToolDefinition[], name: string) => tools.some((tool) => tool.name === name);

function withTools(call: ModelCall, tools: ToolDefinition[], reason: string): ModelCall {
  const reasons = [...call.replay.reasons.filter((one) => !LACKING.has(one)), reason];
  return {
    ...call,
    request: { ...call.request, tools },
    recordedTools: call.recordedTools ?? call.request.tools,
    replay: { ...call.replay, reasons },
  };
}

/** `unsure` are the calls of a run whose record may have left their tools out. */
export function markEarlierCalls(calls: ModelCall[], unsure: ModelCall[]): void {
  const openingOf = ({ request }: ModelCall) => request.messages[0]?.text;
  const openings = new Set(calls.filter(lacksTools).map(openingOf));
  for (const call of unsure) {
    if (call.request.tools.length > 0 || lacksTools(call)) continue;
    if (call.replay.fidelity === 'none' || !openings.has(openingOf(call))) continue;
    delete call.sent;
    const reasons = [...call.replay.reasons, TOOLS_NOT_RECORDED];
    call.replay = { ...call.replay, fidelity: 'approximate', reasons };
  }
}

/** Gives calls that lack tools those that another run recorded, if they cover all that was called. */
export function lendTools(traces: Trace[]): void {
  if (traces.length < 2) return;
  const lenders = traces.flatMap(({ spans }) =>
    callsIn(spans).filter((call) => call.request.tools.length > 0 && !lacksTools(call)),
  );
  if (lenders.length === 0) return;
  const lacking = traces.map(({ spans }) => callsIn(spans).filter(lacksTools));
  const offers = new Map(
    [...groupBy(lenders, agentOf)].map(([agent, calls]) => [
      agent,
      [...new Set(calls.map(({ request }) => request.tools))],
    ]),
  );
  for (const [agent, calls] of lacking.flatMap((some) => [...groupBy(some, agentOf)])) {
    const called = toolsCalled(calls);
    const tools = offers
      .get(agent)
      ?.find((offer) => called.every(({ name }) => defines(offer, name)));
    if (tools) for (const call of calls) Object.assign(call, withTools(call, tools, TOOLS_LENT));
  }
}

/** A copy of the trace in which each agent that lacks tools, and called one of these, has them. */
export function supplyTools(trace: Trace, given: ToolDefinition[]) {
  const supplied = new Map<ModelCall | undefined, ModelCall>();
  const missing = new Set<string>();
  for (const calls of groupBy(callsIn(trace.spans).filter(lacksTools), agentOf).values()) {
    const called = toolsCalled(calls);
    const others = called.filter(({ name }) => !defines(given, name));
    for (const { name } of others) missing.add(name);
    if (others.length > 0 && others.length === called.length) continue;
    const tools = [...given, ...others];
    for (const call of calls) supplied.set(call, withTools(call, tools, TOOLS_SUPPLIED));
  }
  const spans = trace.spans.map((span) =>
    supplied.has(span.call) ? { ...span, call: supplied.get(span.call) } : span,
  );
  return { trace: { ...trace, spans }, supplied: supplied.size, missing: [...missing] };
}
