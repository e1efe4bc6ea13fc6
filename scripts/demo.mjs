// For `npm start`: proves the refund example's cause in the terminal, then opens it in VS Code.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { startStandIn } from '../examples/stand-in/server.mjs';

const ROOT = path.resolve(import.meta.dirname, '..');
const EXAMPLE = path.join(ROOT, 'examples', 'refund-agent');
const TRACE = 'refund.trace.json';
const LOCALIZE = ['localize', TRACE, '--replay', '--bad-if', 'approved', '--good-if', 'declined'];

async function localize() {
  const standIn = await startStandIn();
  const args = [...LOCALIZE, '--base-url', standIn.url];
  console.log(`$ cd examples/refund-agent\n$ culprit ${args.join(' ')}\n`);
  const cli = spawn(
    process.execPath,
    [path.join(ROOT, 'dist', 'cli.js'), ...args, ...process.argv.slice(2)],
    {
      cwd: EXAMPLE,
      stdio: 'inherit',
    },
  );
  const [code] = await once(cli, 'exit');
  standIn.close();
  return code ?? 1;
}

function openInEditor() {
  const args = [`--extensionDevelopmentPath=${ROOT}`, EXAMPLE, path.join(EXAMPLE, TRACE)];
  // On Windows `code` is a batch file, which only the shell can start.
  const { status } =
    process.platform === 'win32'
      ? spawnSync(`code ${args.map((arg) => `"${arg}"`).join(' ')}`, { shell: true })
      : spawnSync('code', args, { stdio: 'ignore' });
  return status === 0;
}

console.log(`
An agent approved a refund 74 days after delivery, though the policy allows 30.
Culprit will re-run its last model call without parts of the context, to find out why.
The re-runs are real requests, but a scripted stand-in answers them, not a language model.
`);
process.exitCode = await localize();
if (process.exitCode === 0 && !process.env.CI) {
  console.log(
    openInEditor()
      ? '\nThe example is opening in VS Code, with this extension loaded.'
      : '\nTo see this in VS Code, run "npm run package", install the .vsix file that it makes, ' +
          `and open examples/refund-agent/${TRACE}.`,
  );
}
