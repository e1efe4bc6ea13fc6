import { existsSync } from 'node:fs';
import { build } from 'esbuild';

/** Programs that Node runs, by their name in dist/. */
const nodeEntries = {
  cli: 'src/cli/main.ts',
  index: 'src/index.ts',
  'runner-host': 'src/rerun/runner-file/host.ts',
  'runner-loader': 'src/rerun/runner-file/loader.ts',
};

await build({
  entryPoints: Object.fromEntries(
    Object.entries(nodeEntries).filter(([, file]) => existsSync(file)),
  ),
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  target: 'node20',
  // jsonc-parser's CommonJS build hides its imports from bundlers.
  mainFields: ['module', 'main'],
  logLevel: 'warning',
});
