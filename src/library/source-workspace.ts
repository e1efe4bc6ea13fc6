import path from 'node:path';
import { openWorkspace } from '../source/workspace';
import { runDirOf } from './open';
import type { CommonOptions } from './options';

export interface SourceOptions extends Pick<CommonOptions, 'workspace' | 'runDir' | 'signal'> {
  /** Unsaved text that stands in for files, by absolute path or by path in the workspace. */
  buffers?: Record<string, string>;
  /**
   * Every file created, changed or deleted since this process's last look-up in the workspace.
   * With it, even empty, the rest of the index is trusted. Without it, each file's time is checked.
   */
  changedFiles?: string[];
}

const DATA_FILE = /\.(jsonl?|ndjson|txt|out)$/i;
const TRACE_NAME = /\.traces?\.\w+$/i;
const RECORD_FIELD =
  /"(?:resource_?spans|span_?id|trace_?id|dotted_order|root_causes|culprits|culprit_case|finish_reason|tool_call_id|tool_use_id)"\s*:|"role"\s*:\s*"assistant"/i;

function isRecord(file: string, text: string): boolean {
  return TRACE_NAME.test(file) || (DATA_FILE.test(file) && RECORD_FIELD.test(text));
}

export const rootOf = (options: SourceOptions) => path.resolve(options.workspace ?? '.');

/** The workspace without its traces and saved runs, which quote the source but are none. */
export function sourceWorkspace(traceFile: string, options: SourceOptions) {
  const excluded = [traceFile, runDirOf(options)];
  return openWorkspace({ ...options, root: rootOf(options), excluded, isRecord });
}
