import { createHash } from 'node:crypto';
import path from 'node:path';
import { CulpritError } from '../errors';
import { readTraceFile } from '../formats/read';
import type { Trace, TraceFile } from '../trace/model';
import { addressOf } from '../apis/address';
import type { Endpoint } from '../apis/port';
import { memoized } from '../trace/collections';

export { readTraceFile };

/** One run of a trace file, ready to investigate. */
export interface OpenedTrace {
  /** Absolute. */
  file: string;
  trace: Trace;
  warnings: string[];
}

export async function openTrace(file: string, traceId?: string): Promise<OpenedTrace> {
  return pickTrace(file, await readTraceFile(file), traceId);
}

export const openInput = (
  { file, trace }: { file: string; trace?: string },
  { open = openTrace },
) => open(file, trace);

export function pickTrace(file: string, read: TraceFile, traceId?: string): OpenedTrace {
  const { traces } = read;
  const trace = traceId === undefined ? traces[0] : traces.find(({ id }) => id === traceId);
  if (!trace) {
    const ids = traces.slice(0, 5).map(({ id }) => id);
    const more = traces.length > ids.length ? ` and ${traces.length - ids.length} more` : '';
    throw new CulpritError(
      'usage',
      `${file} has no run "${traceId}". It has ${ids.join(', ')}${more}.`,
    );
  }
  const warnings = [...read.warnings];
  if (traceId === undefined && traces.length > 1) {
    warnings.push(
      `The file holds ${traces.length} runs; this is the first. Name another by its id.`,
    );
  }
  return { file: path.resolve(file), trace, warnings };
}

/** Names a run by its content, so that saved results are never applied to an edited trace. */
export const identifyTrace = ({ file, trace }: OpenedTrace) => ({
  file,
  id: trace.id,
  // It reads the whole trace, and is not needed where no run is saved.
  get fingerprint() {
    return fingerprintOf(trace);
  },
});

const fingerprintOf = memoized((trace: Trace) => {
  const hash = createHash('sha256');
  const seen = new Set<object>();
  for (const { id, input, output, call } of trace.spans) {
    const unseen = call?.request.messages.filter((message) => !seen.has(message));
    for (const message of unseen ?? []) seen.add(message);
    hash.update(
      JSON.stringify([id, output, unseen ?? input, call?.recordedTools ?? call?.request.tools]),
    );
  }
  return hash.digest('hex').slice(0, 16);
}, new WeakMap());

/** A hash of who answers a re-run, and with what parameters. Evidence holds for that alone. */
export function identifyModels({ spans }: Trace, endpoint: Endpoint | undefined): string {
  const asked = spans.map(({ call }) =>
    JSON.stringify([call?.request.model, call?.request.parameters]),
  );
  const address = endpoint && addressOf(endpoint.baseUrl);
  return createHash('sha256')
    .update([address, ...new Set(asked)].join())
    .digest('hex')
    .slice(0, 16);
}

export const runDirOf = (options: { runDir?: string }) =>
  path.resolve(options.runDir ?? '.culprit');
export const workspaceOf = (options: { workspace?: string }) =>
  path.resolve(options.workspace ?? '.');
