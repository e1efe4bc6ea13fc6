import type { JsonObject } from '../../trace/json';
import type { Draft, DraftRun, Facts, FileReading } from '../draft';
import { fillIn } from '../values';
import { adk } from './adk';
import { copilot } from './copilot';
import { haystack, mastra } from './frameworks';
import { genAi } from './gen-ai';
import { genAiEvents } from './gen-ai-events';
import { general } from './general';
import { mlflow } from './mlflow';
import { monocle } from './monocle';
import { openInference } from './openinference';
import { openLlmetry } from './openllmetry';
import { platforms } from './platforms';
import { vercel } from './vercel';
import type { RawSpan, Vocabulary } from './vocabulary';

/** Where two say the same of a span, the earlier is the more exact. */
const VOCABULARIES: Vocabulary[] = [
  platforms,
  vercel,
  adk,
  openInference,
  mlflow,
  monocle,
  genAi,
  genAiEvents,
  openLlmetry,
  haystack,
  mastra,
  copilot,
  general,
];

export function factsOf(span: RawSpan, reading: FileReading, facts: Facts = {}): Facts {
  for (const vocabulary of VOCABULARIES) {
    const more = vocabulary(span, reading);
    if (!more) continue;
    // Doubts about messages go with the vocabulary that supplied them.
    if (facts.messages) more.guessed = more.historyLost = more.compacted = undefined;
    fillIn(facts, more);
  }
  facts.attributes = span.attributes.rest();
  return facts;
}

/** With the usual fields in place, V8 gives all drafts one hidden class and not a hash table each. */
// prettier-ignore
const blankFacts = (none?: undefined): Facts => ({
  id: none, parentId: none, name: none, kind: none, status: none, startMs: none, endMs: none,
  input: none, output: none, attributes: none, toolName: none, toolCallId: none, tokens: none,
  model: none, system: none, messages: none, tools: none, parameters: none, reply: none,
  finishReason: none, responseId: none, promptId: none, caveats: none,
});

export function draftOf(span: RawSpan, reading: FileReading): Draft {
  const facts = factsOf(span, reading, blankFacts());
  const { id, parentId, name, startMs, endMs } = span;
  return Object.assign(facts, { id, parentId, name, startMs, endMs });
}

/** One run for each trace id, the earliest first. */
export function runsOf(
  records: JsonObject[],
  spanOf: (record: JsonObject) => RawSpan,
  reading: FileReading,
): DraftRun[] {
  const runs = new Map<string | undefined, DraftRun>();
  for (const record of records) {
    const span = spanOf(record);
    const run = runs.get(span.traceId) ?? { id: span.traceId, spans: [] };
    runs.set(span.traceId, run);
    run.spans.push(draftOf(span, reading));
  }
  const startOf = ({ spans }: DraftRun) =>
    spans.reduce(
      (earliest, { startMs = earliest }) => Math.min(earliest, startMs),
      Number.MAX_VALUE,
    );
  return [...runs.values()]
    .map((run) => ({ run, start: startOf(run) }))
    .sort((one, other) => one.start - other.start)
    .map(({ run }) => run);
}
