import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';

export const CLI = path.resolve(import.meta.dirname, '../../dist/cli.js');

interface CliOptions {
  cwd: string;
  env?: Record<string, string>;
  input?: string;
}

/** Starts the built command line, without the developer's own keys and endpoints. */
export function startCli(args: string[], { cwd, env, input }: CliOptions) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/_API_KEY$|_BASE_URL$|^CULPRIT_/.test(name),
  );
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env },
  });
  child.stdin.end(input);
  const done = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]).then(
    ([stdout, stderr, [code]]) => ({ stdout, stderr, code, json: () => JSON.parse(stdout) }),
  );
  return { child, done };
}

export const runCli = (args: string[], options: CliOptions) => startCli(args, options).done;
