import path from 'node:path';
import type { RecordReport } from '../library/record';
import { plural } from '../trace/words';
import type { CommandContext } from './command';

/** The FILE argument or, with `--agent` and no FILE, a trace of that command, recorded now. */
export async function traceFileOf(context: CommandContext): Promise<string> {
  const command = context.flags.text('agent');
  if (command === undefined || context.positionals.length > 0) return context.file();
  const { record } = await import('../library/record');
  context.progress(`Recording: ${command}`);
  const report = await record(command, context.common);
  context.common.signal?.throwIfAborted();
  for (const line of describeRecording(report)) context.progress(line);
  return report.file;
}

export function describeRecording(report: RecordReport): string[] {
  const relative = path.relative('.', report.file);
  const file = relative.startsWith('..') ? report.file : relative;
  const calls = plural(report.model_calls, 'model call');
  const tools = plural(report.tool_calls, 'tool call');
  return [...report.warnings, `Recorded ${calls} and ${tools} in ${file}`];
}
