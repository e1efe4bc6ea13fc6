// The pass that every format shares, from what a file says to a trace that can be relied on.
import { recoverEdges } from '../../trace/edges';
import { callsIn, lendTools, markEarlierCalls } from '../../trace/missing-tools';
import type { Edge, SpanKind, Trace } from '../../trace/model';
import type { Draft, DraftRun, FileReading } from '../draft';
import { taskName } from '../expectations';
import { completeHistories, type Conversations, joinConversations } from './histories';
import { restoreReplies } from './lost-replies';
import { callBuilder, readBodies } from './model-calls';
import { collapseNestedSteps } from './nested-steps';
import { nameOf } from './run-name';
import { createPool, type MessagePool } from './sharing';
import { spanOf } from './spans';
import { linkToolSpans } from './tool-spans';
import { buildTree, type DraftTree } from './tree';
import { noteUnread } from './unread';
import { collapseWrappers, inheritSettings } from './wrappers';

export function finishRuns(runs: DraftRun[], reading: FileReading): Trace[] {
  const pool = createPool();
  const filled = runs.filter((run) => run.spans.length > 0);
  if (filled.length < runs.length) reading.warn('Skipped runs that hold no spans.');
  const conversations: Conversations = new Map();
  const ids = new Set<string>();
  const traces = filled.map((run, index) => {
    let id = run.id ?? `run-${index + 1}`;
    while (ids.has(id)) id = `${id}~${index + 1}`;
    ids.add(id);
    return finishRun(Object.assign(run, { id }), { pool, conversations }, reading);
  });
  lendTools(traces);
  const has = (kind: SpanKind) =>
    traces.some(({ spans }) => spans.some((one) => one.kind === kind));
  if (!has('llm') && has('agent') && has('tool') && !runs[0]?.literal)
    reading.warn(
      'The file records an agent and its tools, but no model calls, so none can be replayed.',
    );
  return traces;
}

function finishRun(
  run: DraftRun & { id: string },
  { pool, conversations }: { pool: MessagePool; conversations: Conversations },
  reading: FileReading,
): Trace {
  const literal = run.literal ?? false;
  const tree = buildTree(run, (message) => reading.warn(message));
  for (const span of tree.spans) if (span.kind === 'llm') readBodies(span);
  if (!literal) {
    collapseWrappers(tree);
    collapseNestedSteps(tree);
    inheritSettings(tree);
    joinConversations(tree, conversations);
    restoreReplies(tree.spans);
    completeHistories(tree.spans);
  }
  dropRepeatedTokens(tree);
  noteUnread(tree.spans, reading);

  const buildCall = callBuilder(pool, describedTools(tree.spans));
  const spans = tree.spans.map((draft) =>
    spanOf(draft, draft.kind === 'llm' ? buildCall(draft) : undefined, literal),
  );
  linkToolSpans(spans);
  markEarlierCalls(callsIn(spans), callsIn(spans.filter((_, at) => !tree.spans[at]?.asSent)));
  const counted = spans.reduce((sum, span) => sum + (span.tokens?.total ?? 0), 0);
  const trace = {
    id: run.id,
    name: run.name ?? taskName(run.task) ?? nameOf(spans),
    spans,
    tokens: run.tokens || counted,
    scores: run.scores ?? [],
    expected: run.expected,
    task: run.task,
    unsent: run.unsent,
    metadata: run.metadata ?? {},
  };
  return withEdges(trace, run.edges);
}

/** Recovered on first use: of a file's many runs, most are only ever listed. */
function withEdges(trace: Omit<Trace, 'edges'>, recorded: Edge[] | undefined): Trace {
  let edges: Edge[] | undefined;
  const get = () => (edges ??= recoverEdges(trace.spans, recorded));
  return Object.defineProperty(trace as Trace, 'edges', {
    get,
    enumerable: true,
    configurable: true,
  });
}

/** A span that is no model call only repeats the usage of the spans inside it. */
function dropRepeatedTokens({ spans, parentOf }: DraftTree): void {
  const holdsUsage = new Set<Draft | undefined>();
  for (const span of spans.toReversed()) {
    if (span.tokens || holdsUsage.has(span)) holdsUsage.add(parentOf(span));
    if (span.kind !== 'llm' && holdsUsage.has(span)) span.tokens = undefined;
  }
}

function describedTools(spans: Draft[]) {
  const definitions = spans.map(({ definition }) => definition).filter((one) => one !== undefined);
  return [...new Map(definitions.map((definition) => [definition.name, definition])).values()];
}
