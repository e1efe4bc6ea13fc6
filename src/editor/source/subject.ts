import * as v from 'valibot';
import * as vscode from 'vscode';
import type { Services } from '../services';
import type { JobSubject } from '../worker/job';

/** What the commands take. Anyone can call them, so it is checked. */
export const traceRunSchema = v.object({
  traceFile: v.string(),
  traceId: v.optional(v.string()),
  runName: v.optional(v.string()),
  runId: v.optional(v.string()),
});
export type TraceRun = v.InferOutput<typeof traceRunSchema>;

/** One run, or all those of a line. */
export const runsIn = (argument: unknown): TraceRun[] =>
  [argument].flat().filter((run) => v.is(traceRunSchema, run));

/** A group of the saved triage `run`, of the runs under `path`. */
export const groupSchema = v.object({ id: v.string(), run: v.string(), path: v.string() });

export const commandOn = (
  name: string,
  runs: TraceRun[],
  group?: v.InferOutput<typeof groupSchema>,
) => ({
  command: `culprit.${name}`,
  arguments: [
    group ??
      runs.map(({ traceFile, traceId, runName, runId }) => ({
        traceFile,
        traceId,
        runName,
        runId,
      })),
  ],
});

/** The workspace never comes from a command's argument. */
export function subjectOf({ example }: Services, { traceFile, traceId }: TraceRun): JobSubject {
  const { workspace } = vscode;
  const uri = vscode.Uri.file(traceFile);
  const folder = workspace.getWorkspaceFolder(uri) ?? workspace.workspaceFolders?.[0];
  const root = example.folderOf(uri) ?? folder?.uri ?? vscode.Uri.joinPath(uri, '..');
  return { traceFile: uri.fsPath, traceId, workspace: root.fsPath };
}
