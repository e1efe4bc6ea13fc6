import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';

/** Holds nothing from the trace. Remote images are refused, since loading one would send data. */
export function pageFor(webview: vscode.Webview, assets: vscode.Uri): string {
  const nonce = randomBytes(16).toString('hex');
  const url = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, file)).toString();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource} 'nonce-${nonce}'`,
    `font-src ${webview.cspSource}`,
    `connect-src ${webview.cspSource}`,
    'img-src data:',
    'worker-src blob:',
  ];
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}" />
    <meta property="csp-nonce" content="${nonce}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Trace</title>
    <link rel="stylesheet" href="${url('main.css')}" />
  </head>
  <body data-layout-worker="${url('layout-worker.js')}">
    <div id="root"></div>
    <script nonce="${nonce}" src="${url('main.js')}"></script>
  </body>
</html>`;
}
