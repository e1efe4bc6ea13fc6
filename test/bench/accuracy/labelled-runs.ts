import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { CulpritError, messageOf } from '../../../src/errors';
import { traceFromJson } from '../../../src/formats/read';
import type { Trace } from '../../../src/trace/model';

export const PARTS = ['development', 'held-out'] as const;

export interface LabelledRun {
  file: string;
  part: (typeof PARTS)[number];
  /** Holds neither the labels nor the correct answer. A span's id is its step number. */
  trace: Trace;
  /** Who took each step. */
  agents: string[];
  step: number;
  agent: string;
}

const WhoAndWhenRun = v.object({
  question: v.string(),
  history: v.pipe(
    v.array(v.object({ content: v.string(), role: v.string(), name: v.nullish(v.string()) })),
    v.nonEmpty(),
  ),
  mistake_agent: v.string(),
  mistake_step: v.pipe(v.union([v.string(), v.number()]), v.transform(Number), v.integer()),
});

/** The data set records no span kinds, so they follow from the speaker. */
const KINDS = new Map([
  ['human', 'other'],
  ['Computer_terminal', 'tool'],
]);

/** "Orchestrator (thought)" is the Orchestrator, and the labels vary in case. */
const agentOf = (speaker: string) => speaker.replace(/\s*\(.*/, '').toLowerCase();

export function readLabelledRuns(folder: string): LabelledRun[] {
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CulpritError('input', `${folder} is not a folder. Give the one that holds Who&When.`);
  }
  return fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.json'))
    .sort()
    .map((name) => readRun(path.join(folder, name)));
}

function readRun(file: string): LabelledRun {
  const { question, history, mistake_agent, mistake_step } = parseRun(file);
  const nodes = history.map(({ name, role, content }, step) => ({
    id: String(step),
    name: name ?? role,
    kind: KINDS.get(name ?? role) ?? 'reason',
    input: history[step - 1]?.content ?? question,
    output: content,
  }));
  // By question, so that two runs of one task are never in different parts.
  const isEven = createHash('sha256').update(question).digest().readUInt8() % 2 === 0;
  return {
    file,
    part: isEven ? 'development' : 'held-out',
    trace: traceFromJson({ nodes }).traces[0]!,
    agents: nodes.map(({ name }) => agentOf(name)),
    step: mistake_step,
    agent: agentOf(mistake_agent),
  };
}

function parseRun(file: string) {
  try {
    return v.parse(WhoAndWhenRun, JSON.parse(fs.readFileSync(file, 'utf8')));
  } catch (error) {
    throw new CulpritError('input', `${file} is not a Who&When run: ${messageOf(error)}`);
  }
}
