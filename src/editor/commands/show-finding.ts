import * as v from 'valibot';
import * as vscode from 'vscode';
import type { Services } from '../services';
import { traceRunSchema } from '../source/subject';
import { showTrace } from './open';

/** Leads from a source line back to the investigation that blamed it. */
export async function showFinding(services: Services, argument: unknown): Promise<void> {
  const { traceFile, traceId, runId } = v.parse(v.required(traceRunSchema), argument);
  const uri = vscode.Uri.file(traceFile);
  await showTrace(services, uri);
  for (const session of services.sessions) {
    if (session.uri.fsPath !== uri.fsPath) continue;
    session.notify({ type: 'showRun', trace: traceId, run: runId });
  }
}
