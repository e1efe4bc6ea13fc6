import path from 'node:path';
import * as vscode from 'vscode';
import { startTraceWorker, type TraceWorker } from './worker/client';

/** VS Code applies its proxy setting to the extension host's requests, but not to a thread's. */
export function threadEnvironment(): NodeJS.ProcessEnv {
  const http = vscode.workspace.getConfiguration('http');
  // The user's own value: a workspace must not redirect requests.
  const proxy = http.inspect<string>('proxy')?.globalValue;
  if (!proxy || http.get('proxySupport') === 'off') return process.env;
  const exempt = http.inspect<string[]>('noProxy')?.globalValue?.join(',');
  return { ...process.env, https_proxy: proxy, ...(exempt && { no_proxy: exempt }) };
}

export function workerFor(
  context: vscode.ExtensionContext,
  trace: vscode.Uri,
  workspace: vscode.Uri,
): TraceWorker {
  const script = context.asAbsolutePath(path.join('dist', 'trace-worker.js'));
  return startTraceWorker(script, trace.fsPath, workspace.fsPath, threadEnvironment());
}
