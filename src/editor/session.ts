import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import * as vscode from 'vscode';
import { CulpritError } from '../errors';
import { explain } from './labels';
import { METHODS } from './methods';
import { inWorker } from './methods/call';
import { batched } from './progress';
import type { Notice } from './protocol';
import { type CallOptions, createRpc, dispatch } from './rpc';
import { maybeText, text } from './schemas';
import type { Services, Session } from './services';
import { subjectOf } from './source/subject';
import { watchFile, watchFolder } from './watch-runs';
import { createWorker } from './worker/client';
import { onSourceChange } from './source/workspace-files';

const id = v.number();
const messageSchema = v.variant('type', [
  v.object({
    type: v.literal('call'),
    id,
    method: text,
    params: v.looseObject({ trace: maybeText, file: maybeText }),
  }),
  v.object({ type: v.picklist(['cancel', 'result']), id }),
]);

/** Connects one webview to the worker that holds its file or folder, until the tab closes. */
export function openSession(services: Services, uri: vscode.Uri, panel: vscode.WebviewPanel): void {
  const file = subjectOf(services, { traceFile: uri.fsPath });
  const isFolder = fs.existsSync(uri.fsPath) && fs.statSync(uri.fsPath).isDirectory();
  const folder = isFolder ? uri.fsPath : undefined;
  const worker = createWorker(services.workerScript);
  const { webview } = panel;
  const rpc = createRpc((message) => void (isOpen && webview.postMessage(message)), serve);
  let isOpen = true;
  let version = 0;
  /** Notices wait here until the webview has drawn the trace. */
  let held: Notice[] | undefined = [];

  const notify = (notice: Notice) => void (held ? held.push(notice) : rpc.call('notify', notice));
  // An agent that is still running writes its trace in bursts.
  const refresh = batched(() => {
    version++;
    notify({ type: 'fileChanged' });
  });
  const environmentChanged = batched(() => notify({ type: 'environmentChanged' }));
  const sourceChanged = batched(() => notify({ type: 'sourceChanged' }));
  const session: Session = { uri, isFolder, panel, worker, notify, refresh };

  async function serve(
    method: string,
    params: { trace?: string; file?: string },
    options: Required<CallOptions>,
  ) {
    if (method === 'loaded') {
      held ??= [];
      return rpc.cancel();
    }
    if (method === 'ready') {
      const notices = held;
      held = undefined;
      return notices?.forEach(notify);
    }
    const subject = {
      ...file,
      traceFile: fileIn(session, params.file),
      traceId: params.trace,
      version,
      folder,
    };
    const call = { ...options, services, session, subject };
    try {
      ensureOnDisk(uri, method);
      return await (Object.hasOwn(METHODS, method)
        ? dispatch(METHODS, method, params, call)
        : inWorker(call, 'query', { method, params }));
    } catch (error) {
      const isCancelled = options.signal.aborted || error instanceof vscode.CancellationError;
      if (isCancelled) throw new vscode.CancellationError();
      const message = explain(error, services.log)
        .replaceAll(uri.fsPath, () => path.basename(uri.fsPath))
        .replaceAll(file.workspace + path.sep, '');
      throw new CulpritError('input', message, error instanceof CulpritError ? error : {});
    }
  }

  // Reading starts while the webview loads. A failure is reported when the webview asks.
  if (!isFolder) worker.run('preload', { ...file, version }, {}).catch(() => undefined);
  const listeners = vscode.Disposable.from(
    webview.onDidReceiveMessage((data: unknown) => {
      if (v.is(messageSchema, data)) rpc.receive(data);
      else services.log.warn('Ignored a malformed message from the trace editor.');
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(environmentChanged),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration('culprit') && environmentChanged(),
    ),
    // The set is kept in the order of use.
    panel.onDidChangeViewState(
      () => panel.active && services.sessions.delete(session) && services.sessions.add(session),
    ),
    (isFolder ? watchFolder : watchFile)(uri, refresh),
    onSourceChange(sourceChanged),
    // A mark follows its file a moment after a rename.
    services.findings.watches.onDidChange(sourceChanged),
  );
  services.sessions.add(session);
  if (!isFolder) services.opened.note(uri.fsPath);
  panel.onDidDispose(() => {
    isOpen = false;
    services.sessions.delete(session);
    listeners.dispose();
    // An investigation first ends its processes and saves its report.
    void rpc.cancel().then(worker.dispose);
  });
}

function ensureOnDisk({ scheme }: vscode.Uri, method: string): void {
  if (method !== 'outline' || scheme === 'file' || scheme === 'vscode-userdata') return;
  const message = `The trace editor reads files on disk, and this one comes from "${scheme}".`;
  throw new CulpritError('input', `${message} Save a copy and open that, or open it as text.`);
}

/** A tab reads its own file, or those in its folder, and no other. */
function fileIn({ uri, isFolder }: Session, file = uri.fsPath): string {
  const steps = path.relative(uri.fsPath, file);
  const isInside = isFolder && !path.isAbsolute(steps) && steps.split(path.sep)[0] !== '..';
  if (steps === '' || isInside) return path.join(uri.fsPath, steps);
  throw new CulpritError('input', `${file} is not among the runs of this tab.`);
}
