import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { build } from 'esbuild';
import { noticesFor } from './scripts/notices.mjs';

/** Programs that Node runs, by their name in dist/. */
const nodeEntries = {
  cli: 'src/cli/main.ts',
  index: 'src/index.ts',
  'runner-host': 'src/experiment/rerunners/runner-file/host.ts',
  'runner-loader': 'src/experiment/rerunners/runner-file/loader.ts',
  extension: 'src/editor/extension.ts',
  worker: 'src/editor/worker/main.ts',
  'vendor/openai': 'openai',
  'vendor/undici': 'undici',
  'vendor/genai-prices': '@pydantic/genai-prices',
  'vendor/fzstd': 'fzstd',
  'vendor/papaparse': 'papaparse',
  'vendor/protobufjs': 'protobufjs',
  'vendor/zip': 'src/formats/files/zip.ts',
  'vendor/mcp-sdk': 'src/mcp/mcp-sdk.ts',
};

const webviewEntries = {
  main: 'webview/main.tsx',
  'layout-worker': 'elkjs/lib/elk-worker.min.js',
};

/** The SDKs and decoders are most of the code. Kept apart, they are parsed only when they are used. */
const loadClientsOnDemand = {
  name: 'load-clients-on-demand',
  setup({ onResolve, onLoad }) {
    onResolve(
      {
        filter:
          /^(openai|undici|fzstd|papaparse|protobufjs|\.\/zip|@pydantic\/genai-prices|\.\/mcp-sdk)$/,
      },
      ({ kind, path }) =>
        kind === 'dynamic-import' ? { path: basename(path), namespace: 'on-demand' } : undefined,
    );
    onLoad({ filter: /^/, namespace: 'on-demand' }, ({ path }) => ({
      contents: `module.exports = require('./vendor/${path}.js');`,
    }));
  },
};

const common = { bundle: true, metafile: true, write: false, logLevel: 'warning' };

const results = await Promise.all([
  build({
    ...common,
    entryPoints: nodeEntries,
    outdir: 'dist',
    platform: 'node',
    target: 'node20',
    // Less to parse at each start. Names are kept for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    external: ['vscode', './vendor/*'],
    plugins: [loadClientsOnDemand],
    // jsonc-parser's CommonJS build hides its imports from bundlers.
    mainFields: ['module', 'main'],
  }),
  build({
    ...common,
    entryPoints: webviewEntries,
    outdir: 'dist/webview',
    target: 'chrome134',
    minify: true,
    loader: { '.ttf': 'file' },
  }),
]);

const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const notices = { path: 'dist/THIRD-PARTY-NOTICES.txt', contents: Buffer.from(noticesFor(inputs)) };
for (const { path, contents } of [...results.flatMap(({ outputFiles }) => outputFiles), notices]) {
  // One suite of tests may build while another is running these files.
  if (existsSync(path) && readFileSync(path).equals(contents)) continue;
  mkdirSync(dirname(path), { recursive: true });
  // A file that starts with #! is a command.
  writeFileSync(path, contents, { mode: contents[0] === 0x23 ? 0o755 : 0o644 });
}
