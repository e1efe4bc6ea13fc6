import { mkdirSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

/** Programs that Node runs, by their name in dist/. */
const nodeEntries = {
  cli: 'src/cli/main.ts',
  index: 'src/index.ts',
  'runner-host': 'src/rerun/runner-file/host.ts',
  'runner-loader': 'src/rerun/runner-file/loader.ts',
  extension: 'src/editor/extension.ts',
  'choose-model': 'src/editor/models/choose.ts',
  'trace-worker': 'src/editor/worker/main.ts',
};

const webviewEntries = {
  main: 'webview/main.tsx',
  'layout-worker': 'elkjs/lib/elk-worker.min.js',
};

/** Choosing a model needs the whole HTTP client, which activation should not have to parse. */
const loadChooserOnDemand = {
  name: 'load-chooser-on-demand',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\.\/choose$/ }, ({ kind }) =>
      kind === 'dynamic-import' ? { path: 'choose', namespace: 'on-demand' } : undefined,
    );
    // VS Code supplies its own module to `require`, so the file is not loaded with `import`.
    onLoad({ filter: /^/, namespace: 'on-demand' }, () => ({
      contents: "module.exports = require('./choose-model.js');",
    }));
  },
};

const common = { bundle: true, metafile: true, logLevel: 'warning' };

const results = await Promise.all([
  build({
    ...common,
    entryPoints: nodeEntries,
    outdir: 'dist',
    platform: 'node',
    target: 'node20',
    external: ['vscode', './choose-model.js'],
    plugins: [loadChooserOnDemand],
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

// scripts/package.mjs writes the licence notices from this list of what was bundled.
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
mkdirSync('dist', { recursive: true });
writeFileSync('dist/inputs.json', JSON.stringify(inputs));
