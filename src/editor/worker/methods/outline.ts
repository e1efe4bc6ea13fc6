import { pickTrace } from '../../../operations/open';
import { runNameOf } from '../../../operations/triage/survey';
import { isConversation, newsAt } from '../../../trace/dialogue';
import { loopFrames } from '../../../trace/frames';
import { asText } from '../../../trace/json';
import type { Score, Span, Trace } from '../../../trace/model';
import { outcomeOf } from '../../../trace/steps';
import { titleOf } from '../../../trace/titles';
import type { Outline, Packed, RunSummary, SpanSummary } from '../../views';
import type { JobContext } from '../job';
import { oneLine, previewOf } from '../preview';
import { wrongStepOf } from '../wrong-step';

const ORPHANS = /^The parent of .* is not in the file\.$/s;

const holds = (attribute: string) => (span: Span) => attribute in span.attributes;

export async function outline(_: object, { read, subject }: JobContext): Promise<Packed<Outline>> {
  const file = await read();
  // A changed file may no longer hold the run on show. Its first run then takes that place.
  const shown = file.traces.find(({ id }) => id === subject.traceId);
  const { trace } = pickTrace(subject.traceFile, file, shown?.id);
  const first = trace.spans.reduce((min, span) => Math.min(min, span.startMs ?? min), Infinity);
  const last = trace.spans.reduce((max, span) => Math.max(max, span.endMs ?? max), -Infinity);
  const command = trace.spans.find(holds('culprit.command'))?.attributes['culprit.command'];
  // A recording's root is written last, so until then no span has its parent.
  const isUnfinished = command === undefined && trace.spans.some(holds('culprit.api'));
  const isAlone = subject.folder !== undefined && file.traces.length === 1;
  const view: Outline = {
    format: file.format,
    warnings: file.warnings.filter((warning) => !(isUnfinished && ORPHANS.test(warning))),
    runs: file.traces.map(summarizeRun),
    run: summarizeRun({ ...trace, name: runNameOf(trace, subject.traceFile, isAlone) }),
    spans: trace.spans.map((span) => summarizeSpan(trace, span, first)),
    edges: trace.edges.filter(({ kind }) => kind !== 'parent'),
    frames: loopFrames(trace),
    durationMs: last > first ? last - first : undefined,
    command: typeof command === 'string' ? command : undefined,
    isUnfinished,
    isConversation: isConversation(trace),
    wrongStep: isUnfinished ? undefined : wrongStepOf(trace),
  };
  return new TextEncoder().encode(JSON.stringify(view));
}

export const runs = async (_: object, { read }: JobContext) =>
  (await read()).traces.map(summarizeRun);

function summarizeSpan(trace: Trace, span: Span, runStartMs: number): SpanSummary {
  const { id, parentId, kind, status, startMs, endMs } = span;
  const title = titleOf(trace, span);
  const asked = newsAt(trace, span).given.findLast(({ role }) => role === 'user');
  return {
    id,
    parentId,
    name: title.text,
    by: title.by,
    isNamedForDeed: title.isDeed,
    asked: asked && oneLine(asked.text),
    kind,
    status,
    preview: previewOf(span, title),
    startMs: startMs === undefined ? undefined : startMs - runStartMs,
    durationMs: startMs === undefined || endMs === undefined ? undefined : endMs - startMs,
    tokens: span.tokens?.total,
    score: lowest(span.scores ?? [])?.value,
  };
}

function summarizeRun(trace: Trace): RunSummary {
  const { id, name, spans, tokens, scores, task } = trace;
  const opening = spans.find((span) => span.call)?.call?.request.messages;
  const question = opening?.findLast(({ role }) => role === 'user')?.text;
  return {
    id,
    name: oneLine(name),
    preview: oneLine(question ?? asText(spans[0]?.input)),
    spans: spans.length,
    errors: spans.filter(({ status }) => status === 'error').length,
    tokens,
    score: lowest(scores),
    outcome: outcomeOf(trace).status,
    task: task?.id,
  };
}

const lowest = (scores: Score[]) => scores.toSorted((a, b) => a.value - b.value)[0];
