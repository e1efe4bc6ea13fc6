// The source lines that re-runs have blamed, kept for as long as the workspace is.
import * as v from 'valibot';
import * as vscode from 'vscode';
import type { LocalizeReport, RootCause } from '../../findings/localize-report';

/** The key carries the format's version. */
const STORAGE_KEY = 'findings.v1';
const MAX_FINDINGS = 200;

export const findingSchema = v.object({
  file: v.string(),
  /** From 0, as it stood when the cause was found. */
  line: v.number(),
  lineText: v.string(),
  effect: v.picklist(['fixes', 'changes']),
  approximate: v.boolean(),
  traceFile: v.string(),
  traceId: v.string(),
  runId: v.string(),
});
export type SourceFinding = v.InferOutput<typeof findingSchema>;

export interface FindingStore {
  in(file: vscode.Uri): SourceFinding[];
  /** Takes the place of what an earlier investigation of the same run found. */
  record(trace: vscode.Uri, workspace: vscode.Uri, report: LocalizeReport): Promise<void>;
  onDidChange: vscode.Event<void>;
}

export function createFindingStore(context: vscode.ExtensionContext): FindingStore {
  const changed = new vscode.EventEmitter<void>();
  const saved = context.workspaceState.get(STORAGE_KEY);
  let findings = v.parse(v.fallback(v.array(findingSchema), []), saved);
  context.subscriptions.push(changed);

  return {
    in: ({ fsPath }) => findings.filter(({ file }) => file === fsPath),
    async record(trace, workspace, { run_id: runId, trace_id: traceId, root_causes: causes }) {
      const located = causes.filter(({ location }) => location).length;
      if (!runId || findings.filter((old) => old.runId === runId).length >= located) return;
      const origin = { traceFile: trace.fsPath, traceId, runId };
      const lines = await Promise.all(causes.map((cause) => blamedLine(cause, workspace)));
      const others = findings.filter(
        (old) => old.traceFile !== origin.traceFile || old.traceId !== traceId,
      );
      const added = lines.flatMap((line) => (line ? [{ ...line, ...origin }] : []));
      findings = [...others, ...added].slice(-MAX_FINDINGS);
      changed.fire();
      await context.workspaceState.update(STORAGE_KEY, findings);
    },
    onDidChange: changed.event,
  };
}

async function blamedLine({ location, effect, fidelity }: RootCause, workspace: vscode.Uri) {
  if (!location) return undefined;
  const uri = vscode.Uri.joinPath(workspace, location.file);
  const document = await vscode.workspace.openTextDocument(uri).then(undefined, () => undefined);
  const line = location.line - 1;
  if (!document || line < 0 || line >= document.lineCount) return undefined;
  const lineText = document.lineAt(line).text;
  return { file: uri.fsPath, line, lineText, effect, approximate: fidelity === 'approximate' };
}
