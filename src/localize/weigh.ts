import { lookupIn } from '../trace/lookup';
import type { Span, Trace } from '../trace/model';
import { leavesOf, type Piece } from '../trace/piece';
import type { Similarity } from './similarity';
import type { Slice } from './slice';
import { outputText } from './trigger';

export interface Weights {
  /** How much of the wrong output a leaf accounts for. */
  onOutput: Map<Piece, number>;
  /** How much a leaf swayed an earlier call, times how much that call fed the trigger. */
  throughCalls: Map<Piece, number>;
  /** How much a step fed the trigger: the best product of edge weights on the way. */
  reach: Map<string, number>;
}

/** A call may act on an input without repeating any of it. */
const LEAST_EDGE_WEIGHT = 0.6;
const MOST_CALLS_WEIGHED = 40;

/** Stage 3: how strongly each model call drew on each input. `claim` is the wrong part, if known. */
export async function weigh(trace: Trace, slice: Slice, similarity: Similarity, claim?: string) {
  const leaves = leavesOf(slice.given.map(({ piece }) => piece));
  const calls = slice.calls.slice(0, MOST_CALLS_WEIGHED);
  const outputs = [...calls.map(outputText), ...(claim ? [claim] : [])];
  const rows = await similarity(
    leaves.map(({ text }) => text),
    outputs,
  );
  const [onReply, onClaim] = [rows[0], claim ? rows.at(-1) : undefined];

  const draws = calls.map((call, row) => {
    const wasGiven = givenTo(call);
    const drawn = new Map<Piece, number>();
    leaves.forEach((leaf, index) => {
      const strength = rows[row]?.[index];
      if (strength && wasGiven(leaf)) drawn.set(leaf, strength);
    });
    return { call, drawn };
  });
  const reach = reachOfSteps(
    trace,
    slice,
    new Map(draws.map(({ call, drawn }) => [call, bySource(drawn)])),
  );

  const weights: Weights = { onOutput: new Map(), throughCalls: new Map(), reach };
  leaves.forEach((leaf, index) => {
    const [reply, wrongPart] = [onReply?.[index] ?? 0, onClaim?.[index]];
    weights.onOutput.set(leaf, wrongPart === undefined ? reply : Math.max(0.6 * reply, wrongPart));
  });
  for (const { call, drawn } of draws.slice(1)) {
    for (const [leaf, strength] of drawn) {
      const through = strength * (reach.get(call.id) ?? 0);
      weights.throughCalls.set(leaf, Math.max(through, weights.throughCalls.get(leaf) ?? 0));
    }
  }
  return weights;
}

function givenTo({ call }: Span): (leaf: Piece) => boolean {
  const texts = new Set(call?.request.messages.map(({ text }) => text));
  const tools = new Set(call?.request.tools.map(({ name }) => name));
  return ({ host }) =>
    host.type === 'definition' ? tools.has(host.toolName ?? '') : texts.has(host.text);
}

function bySource(drawn: Map<Piece, number>): Map<string, number> {
  const strongest = new Map<string, number>();
  for (const [{ spanId }, strength] of drawn) {
    strongest.set(spanId, Math.max(strength, strongest.get(spanId) ?? 0));
  }
  return strongest;
}

function reachOfSteps(trace: Trace, slice: Slice, drawnFrom: Map<Span, Map<string, number>>) {
  const lookup = lookupIn(trace);
  const reach = new Map([[slice.trigger.id, 1]]);
  const steps = new Set(slice.steps);
  for (const step of trace.spans.filter((span) => steps.has(span)).reverse()) {
    const own = reach.get(step.id) ?? 0;
    const strengths = drawnFrom.get(step);
    const feed = (source: string, weight: number) =>
      reach.set(source, Math.max(own * weight, reach.get(source) ?? 0));
    for (const { from } of lookup.edgesInto(step.id)) feed(from, step.call ? LEAST_EDGE_WEIGHT : 1);
    // A call reads its whole history, and not only the steps that have an edge to it.
    for (const [source, strength] of strengths ?? []) {
      feed(source, LEAST_EDGE_WEIGHT + (1 - LEAST_EDGE_WEIGHT) * strength);
    }
  }
  return reach;
}
