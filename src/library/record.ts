import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { neverCalled, runBehindProxy } from '../rerun/agent/proxied-run';
import { saving } from '../runs/files';
import { ensureRunDir } from '../runs/store';
import { runDirOf } from './open';
import type { CommonOptions } from './options';

export interface RecordOptions extends Pick<
  CommonOptions,
  'workspace' | 'runDir' | 'endpoint' | 'signal'
> {
  /** The trace file. Default: a new one under the run folder. */
  output?: string;
  /** Default: no limit. */
  timeoutMs?: number;
  /** Lets the command read this process's standard input. */
  inheritsInput?: boolean;
  onOutput?: (text: string, stream: 'stdout' | 'stderr') => void;
  /** Called after each span is written; from the first call on, the file can be opened. */
  onSpan?: (file: string) => void;
}

export interface RecordReport {
  /** Absolute. */
  file: string;
  command: string;
  model_calls: number;
  tool_calls: number;
  /** Null when a signal ended the command. */
  exit_code: number | null;
  /** The command's standard output. */
  output: string;
  warnings: string[];
}

/** Ctrl+C is how many agents are meant to end, and they may have state to save. */
const GRACE_MS = 2000;

/**
 * Runs a shell command, or a program with its arguments, and writes its trace as it goes.
 * A command that fails or is cancelled after its first model call still gives a report.
 */
export async function record(
  command: string | readonly string[],
  options: RecordOptions = {},
): Promise<RecordReport> {
  const file = path.resolve(options.output ?? newTraceFile(runDirOf(options)));
  const model = options.endpoint?.model;
  const write = traceWriter(file);
  const failures: string[] = [];
  let hasCalled = false;
  const run = await runBehindProxy({
    ...options,
    command,
    graceMs: GRACE_MS,
    cwd: path.resolve(options.workspace ?? '.'),
    plan({ body }) {
      hasCalled = true;
      return {
        body: model ? { ...body, model } : undefined,
        onEnd({ failure }) {
          if (failure) failures.push(failure.reason);
        },
      };
    },
    write(line) {
      if (!hasCalled) return;
      write(line);
      options.onSpan?.(file);
    },
  });
  if (run.calls === 0) {
    options.signal?.throwIfAborted();
    // A caller that follows the output has already seen the command's errors.
    throw neverCalled(options.onOutput ? { ...run, stderr: '' } : run);
  }
  const failed = `${failures.length} of ${run.calls} model calls failed. The last: `;
  return {
    file,
    command: run.command,
    model_calls: run.calls,
    tool_calls: run.toolCalls,
    exit_code: run.code,
    output: run.stdout,
    warnings: [
      ...(run.problem ? [`The command ${run.problem}.`] : []),
      ...failures.slice(-1).map((reason) => failed + run.hide(reason)),
    ],
  };
}

function newTraceFile(runDir: string): string {
  ensureRunDir(runDir);
  const stamp = new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  return path.join(runDir, 'traces', `${stamp}-${randomBytes(3).toString('hex')}.trace.jsonl`);
}

/** Checks the place before anything is spent, but keeps an old trace until there is a new span. */
function traceWriter(file: string): (line: string) => void {
  saving(file, () => {
    const existed = fs.existsSync(file);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.appendFileSync(file, '');
    if (!existed) fs.rmSync(file);
  });
  let flag = 'w';
  return (line) => {
    saving(file, () => fs.writeFileSync(file, line, { flag }));
    flag = 'a';
  };
}
