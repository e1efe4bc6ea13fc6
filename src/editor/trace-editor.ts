import * as vscode from 'vscode';
import { pageFor } from './page';
import { type Services, VIEW_TYPES } from './services';
import { openSession } from './session';

export function registerTraceEditor(services: Services): vscode.Disposable {
  const assets = vscode.Uri.joinPath(services.context.extensionUri, 'dist', 'webview');
  const provider: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    resolveCustomEditor({ uri }, panel) {
      openSession(services, uri, panel);
      panel.webview.options = { enableScripts: true, localResourceRoots: [assets] };
      panel.webview.html = pageFor(panel.webview, assets);
    },
  };
  // A proof goes on, and stays on screen, while the user reads the source in another tab.
  const webviewOptions = { retainContextWhenHidden: true };
  const registered = Object.values(VIEW_TYPES).map((viewType) =>
    vscode.window.registerCustomEditorProvider(viewType, provider, { webviewOptions }),
  );
  return vscode.Disposable.from(...registered);
}
