import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { decodeText } from '../../trace/decode';
import { ensureReadable } from '../../confinement';
import { codeOf, CulpritError, messageOf } from '../../errors';
import { tallySchema } from '../../reports/finding';
import { isObject, type JsonObject } from '../../trace/json';
import type { Span } from '../../trace/model';
import { savedJudgeSchema, savedRerunnerSchema } from '../../experiment/choices';
import type { OpenedTrace } from '../open';
import { sourceSnapshotSchema } from '../source/edits';
import type { SavedFailure } from './saved';
import { identitiesSchema } from '../../source/edits/moves';
import { API_NAMES } from '../../trace/conversation';

export const CASE_VERSION = 2;
export const CASE_NAME = /\.case\.json$/i;
const CALL_ID = 'call';

const text = v.optional(v.string());
const json = v.custom<JsonObject>(isObject, 'Expected an object');
const api = v.picklist(API_NAMES);

const messageSchema = v.object({
  role: v.picklist(['system', 'user', 'assistant', 'tool']),
  text: v.string(),
  name: text,
  toolCalls: v.optional(
    v.array(
      v.object({
        id: v.string(),
        name: v.string(),
        arguments: v.string(),
        providerFields: v.optional(json),
      }),
    ),
  ),
  toolCallId: text,
  attachments: v.optional(
    v.array(v.object({ kind: v.picklist(['image', 'file']), url: v.string() })),
  ),
  failed: v.optional(v.boolean()),
  reasoning: text,
  providerBlocks: v.optional(v.array(json)),
  providerFields: v.optional(json),
});

const callSchema = v.object({
  request: v.object({
    model: text,
    messages: v.array(messageSchema),
    tools: v.array(
      v.object({
        name: v.string(),
        description: text,
        parameters: v.optional(json),
        strict: v.optional(v.boolean()),
      }),
    ),
    parameters: json,
    api: v.optional(api),
  }),
  /** The request as it was sent. Version 1 has none. */
  sent: v.optional(
    v.object({ api, body: json, headers: v.optional(v.record(v.string(), v.string())) }),
  ),
  reply: v.optional(messageSchema),
  finishReason: text,
  replay: v.object({
    fidelity: v.picklist(['exact', 'approximate', 'none']),
    reasons: v.array(v.string()),
    historyLost: v.optional(v.boolean()),
  }),
});

export const caseSchema = v.object({
  /** The format's version. It comes first, so that the start of a file tells what it is. */
  culprit_case: v.picklist([1, CASE_VERSION]),
  /** Relative to the case's own folder. */
  workspace: v.string(),
  rerunner: savedRerunnerSchema,
  judge: savedJudgeSchema,
  model: text,
  deterministic: v.boolean(),
  unedited: v.optional(tallySchema),
  wrong_output: v.string(),
  /** Set when the recorded command failed, as a test does, so that it may fail that way again. */
  exit_code: v.optional(v.number()),
  call: v.optional(callSchema),
  /** Good runs that must stay right. `file` is where each came from, and is not read again. */
  guards: v.optional(
    v.array(
      v.object({ file: v.string(), trace: v.string(), calls: v.record(v.string(), callSchema) }),
    ),
  ),
  sources: sourceSnapshotSchema,
  /** Version 1 has none. */
  identities: v.optional(identitiesSchema),
});

export type RegressionCase = v.InferOutput<typeof caseSchema>;

function versionOf(file: string): string | undefined {
  const atStart = /^\W*"culprit_case"\s*:\s*(\d+)/.exec(startOf(file))?.[1];
  if (atStart !== undefined || !CASE_NAME.test(file)) return atStart;
  // A formatter may have sorted its keys, or a merge left marks above them.
  return /"culprit_case"\s*:\s*(\d+)/.exec(fs.readFileSync(file, 'latin1'))?.[1];
}

/** False also for a file that cannot be read. */
export function isCaseFile(file: string): boolean {
  try {
    return versionOf(file) !== undefined;
  } catch {
    return false;
  }
}

/** Undefined when the file is not a regression case. A trace is not read beyond its start. */
export function readCase(
  file: string,
): { opened: OpenedTrace; saved: SavedFailure; guards: OpenedTrace[] } | undefined {
  const version = versionOf(file);
  if (version === undefined) return undefined;
  if (Number(version) > CASE_VERSION) {
    throw new CulpritError('input', `A newer Culprit saved ${file}. Update Culprit to run it.`);
  }
  const parsed = v.safeParse(
    v.pipe(v.string(), v.trim(), v.parseJson(), caseSchema),
    decodeText(fs.readFileSync(file), file),
  );
  if (!parsed.success) {
    const [issue] = parsed.issues;
    const where = v.getDotPath(issue) ?? 'its text';
    throw new CulpritError(
      'input',
      `The regression case ${file} is damaged at ${where}: ${issue.message}. Restore it, or save it again.`,
    );
  }
  const found = parsed.output;
  const workspace = path.resolve(path.dirname(file), found.workspace);
  return {
    opened: { file: path.resolve(file), trace: traceOf(found, path.basename(file)), warnings: [] },
    saved: { ...found, at: CALL_ID, workspace, causes: [], origin: 'case' },
    guards: (found.guards ?? []).map(({ file: from, trace, calls }) => {
      const spans = Object.entries(calls).map(([id, call]) => spanOf(id, call, ''));
      return { file: from, trace: traceWith(trace, spans), warnings: [] };
    }),
  };
}

function startOf(file: string): string {
  ensureReadable(file);
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(file, 'r');
    const start = Buffer.alloc(200);
    return decodeText(start.subarray(0, fs.readSync(descriptor, start)), file, { lossy: true });
  } catch (error) {
    const why =
      codeOf(error) === 'EISDIR' ? 'it is a folder, so give it in a list.' : messageOf(error);
    throw new CulpritError('input', `Cannot read ${file}: ${why}`, { cause: error });
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

function spanOf(id: string, call: RegressionCase['call'], output: string): Span {
  const sent = call?.sent;
  return {
    ...{ id, name: id, parentId: null, status: 'ok', input: null, output, attributes: {} },
    kind: call ? 'llm' : 'other',
    call: call && { ...call, sent: sent && (() => sent) },
  };
}

const traceWith = (id: string, spans: Span[]) => ({
  id,
  name: id,
  spans,
  edges: [],
  tokens: 0,
  scores: [],
  metadata: {},
});

/** As much of a trace as the rerunner and the judge look at. */
function traceOf(
  { call, wrong_output: output, rerunner, exit_code = 0 }: RegressionCase,
  name: string,
) {
  const spans = [{ ...spanOf(CALL_ID, call, output), name }];
  if (rerunner.type === 'agent') {
    const attributes = { 'culprit.command': rerunner.command, 'culprit.exit_code': exit_code };
    spans.unshift({ ...spanOf('command', undefined, output), name, kind: 'agent', attributes });
  }
  return traceWith(name, spans);
}
