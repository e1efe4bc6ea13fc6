import * as v from 'valibot';
import * as vscode from 'vscode';
import { type HostMessage, type Notice, webviewMessageSchema } from './protocol';
import { serveRequests } from './requests';
import type { Services, Session } from './services';
import { subjectOf } from './source/subject';
import { workerFor } from './threads';

/** An agent that is still running writes its trace in bursts. */
const REFRESH_DELAY_MS = 300;

/** Connects one webview to the worker that holds its file, until the tab closes. */
export function openSession(services: Services, uri: vscode.Uri, panel: vscode.WebviewPanel): void {
  const workspace = vscode.Uri.file(subjectOf(services, { traceFile: uri.fsPath }).workspace);
  const worker = workerFor(services.context, uri, workspace);
  const { webview } = panel;
  let isOpen = true;
  let held: Notice[] | undefined = [];

  const post = (message: HostMessage) => void (isOpen && webview.postMessage(message));
  const notify = (notice: Notice) => (held ? void held.push(notice) : post(notice));
  const session: Session = { uri, workspace, panel, worker, notify };
  const requests = serveRequests(services, session, post);

  function receive(data: unknown) {
    const { success, output: message } = v.safeParse(webviewMessageSchema, data);
    if (!success) return services.log.warn('Ignored a malformed message from the trace editor.');
    if (message.type === 'request' || message.type === 'cancel') return requests.receive(message);
    if (message.type === 'loaded') {
      held ??= [];
      return void requests.cancelAll();
    }
    held?.forEach(post);
    held = undefined;
  }

  const listeners = vscode.Disposable.from(
    webview.onDidReceiveMessage(receive),
    vscode.workspace.onDidGrantWorkspaceTrust(() => notify({ type: 'environmentChanged' })),
    watchFile(uri, () => {
      worker.invalidate();
      notify({ type: 'fileChanged' });
    }),
  );
  services.sessions.add(session);
  panel.onDidDispose(() => {
    isOpen = false;
    services.sessions.delete(session);
    listeners.dispose();
    // A proof first ends its processes and saves its report.
    void requests.cancelAll().then(() => worker.stop());
  });
}

function watchFile(uri: vscode.Uri, onChange: () => void): vscode.Disposable {
  // The file's own name could hold glob characters.
  const pattern = new vscode.RelativePattern(vscode.Uri.joinPath(uri, '..'), '*');
  const watcher = vscode.workspace.createFileSystemWatcher(pattern, false, false, true);
  let timer: NodeJS.Timeout | undefined;
  const changed = ({ fsPath }: vscode.Uri) => {
    if (fsPath !== uri.fsPath) return;
    timer ??= setTimeout(() => {
      timer = undefined;
      onChange();
    }, REFRESH_DELAY_MS);
  };
  watcher.onDidChange(changed);
  watcher.onDidCreate(changed);
  return vscode.Disposable.from(watcher, { dispose: () => clearTimeout(timer) });
}
