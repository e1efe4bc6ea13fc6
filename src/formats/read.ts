import { CulpritError } from '../errors';
import type { Json } from '../trace/json';
import type { TraceFile } from '../trace/model';
import { detect } from './detect';
import type { DraftRun, FileReading } from './draft';
import { readFileDocuments } from './files';
import { finishRuns } from './finish';
import { MAX_DEPTH, MAX_SPANS, nestsDeeperThan } from './limits';
import { createRepeats } from './messages/repeats';
import { describeUnread, tally } from './messages/unread';
import { atLines, INVALID_TEXT, type JsonDocument, readDocuments } from './text/documents';

/** A record, its list of spans and the span do not count towards a value's depth. */
const LEVELS_ABOVE_VALUES = 3;
const MAX_WARNINGS = 50;

export async function readTraceFile(file: string): Promise<TraceFile> {
  const warnings = new Set<string>();
  const warn = (message: string) => void warnings.add(message);
  return fromDocuments(await readFileDocuments(file, warn), file, warnings);
}

/** `name` is what messages call the text. */
export function parseTraceText(text: string, name = 'The trace'): TraceFile {
  const warnings = new Set<string>();
  const documents = readDocuments(text, name, (message) => warnings.add(message));
  return fromDocuments(documents, name, warnings);
}

/** Reads a value that is already parsed, such as the trace that a runner returns. */
export function traceFromJson(value: Json): TraceFile {
  return fromDocuments([{ value, line: 1 }], 'The trace', new Set());
}

function fromDocuments(documents: JsonDocument[], name: string, warnings: Set<string>): TraceFile {
  const reading: FileReading = {
    warn: (message) => warnings.add(message),
    repeats: createRepeats(),
    unread: [],
    // A last line that is still being written follows every call.
    hasGaps: [...warnings].some((warning) => warning.startsWith(INVALID_TEXT)),
  };
  const { format, runs } = readRuns(documents, name, reading);
  const count = runs.reduce((sum, run) => sum + run.spans.length, 0);
  if (count === 0) {
    throw new CulpritError('input', `${name} holds no spans: it is an empty ${format} file.`);
  }
  if (count > MAX_SPANS) {
    const problem = `${name} holds ${count} spans, over the limit of ${MAX_SPANS}.`;
    throw new CulpritError('input', `${problem} Export fewer runs per file.`);
  }
  const traces = finishRuns(runs, reading);
  const shown = [...warnings].slice(0, MAX_WARNINGS);
  if (warnings.size > shown.length) shown.push(`${warnings.size - shown.length} more warnings.`);
  if (reading.unread.length > 0) {
    const effect = 'A call that holds any of them is replayed only approximately.';
    shown.unshift(`Not understood: ${tally(reading.unread)}. ${effect}`);
  }
  return { format, traces, warnings: shown };
}

function readRuns(documents: JsonDocument[], name: string, reading: FileReading) {
  const { records, unknown } = detect(documents);
  if (records.size === 0) throw unrecognised(name, unknown.length === 0);
  if (unknown.length > 0) {
    const kinds = tally(unknown.map(({ value }) => describeUnread('record', value)));
    const where = atLines(unknown.map(({ line }) => line));
    reading.warn(`Skipped records in no known format, ${where}: ${kinds}.`);
    reading.hasGaps = true;
  }
  const runs = [...records].flatMap(([container, found]): DraftRun[] => {
    const deep = found.find(({ record }) =>
      nestsDeeperThan(container.limited?.(record) ?? record, MAX_DEPTH + LEVELS_ABOVE_VALUES),
    );
    if (deep) {
      const problem = `${name} has values nested over ${MAX_DEPTH} deep, in the record at line ${deep.line}.`;
      throw new CulpritError('input', `${problem} Flatten or remove them.`, { line: deep.line });
    }
    return container.read(
      found.map(({ record }) => record),
      reading,
    );
  });
  const formats = new Set([...records.keys()].map((container) => container.name));
  return { format: [...formats].join('+'), runs };
}

function unrecognised(name: string, isEmpty: boolean): CulpritError {
  if (isEmpty) return new CulpritError('input', `${name} holds no spans: its list is empty.`);
  const known =
    'OpenTelemetry spans, exports of Langfuse, LangSmith, MLflow, Phoenix and the OpenAI ' +
    'Agents SDK, sessions of Claude Code, Codex, Copilot and OpenHands, ATIF, results of ' +
    'Inspect and promptfoo, chat transcripts, AgentTrace and agentfootprint recordings';
  const help = `Culprit reads ${known}; "culprit record" makes a trace of any agent.`;
  return new CulpritError('input', `${name} is JSON, but not a trace in a known format. ${help}`);
}
