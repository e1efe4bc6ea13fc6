#!/usr/bin/env node
import { version } from '../../package.json';
import { codeOf, CulpritError } from '../errors';
import { maskedPage, maskedReport, maskSecrets } from '../secrets/mask';
import { printable } from '../trace/printable';
import type { Command } from './command';
import { commandNamed } from './commands';
import { describeFailure, EXIT_CRASHED } from './failure';
import { describeFlags, parseFlags } from './flags';
import { hostFrom, sharedFlags } from './shared-flags';
import { isOperation, OPERATIONS } from '../operations/table';

const EXIT_INTERRUPTED = 130;

const print = (text: string) => process.stdout.write(`${text}\n`);
const progress = (line: string) => process.stderr.write(`${printable(maskSecrets(line))}\n`);

const COMMANDS = { ...OPERATIONS, mcp: { does: 'serve these commands to a coding assistant' } };

function overview(): string {
  const rows = Object.entries(COMMANDS).map(([name, { does }]) => `  ${name.padEnd(9)} ${does}`);
  const more = 'Run "culprit COMMAND --help" for its flags.';
  return ['Usage: culprit COMMAND [flags]', '', ...rows, '', more].join('\n');
}

function help(name: string, command: Command): string {
  const own = Object.keys(command.flags).length > 0 ? [describeFlags(command.flags)] : [];
  const shared = `Shared flags:\n${describeFlags(sharedFlags)}`;
  return [`Usage: culprit ${name} ${command.usage}`, ...own, shared].join('\n\n');
}

/** The first Ctrl+C stops the work and keeps what it has; the second leaves at once. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      if (controller.signal.aborted) process.exit(EXIT_INTERRUPTED);
      controller.abort();
    });
  }
  return controller.signal;
}

async function run([name, ...args]: string[], signal: AbortSignal): Promise<number> {
  if (name === undefined || ['--help', '-h', 'help', '--version'].includes(name)) {
    print(name === '--version' ? version : overview());
    return 0;
  }
  if (name !== 'mcp' && !isOperation(name))
    throw new CulpritError('usage', `There is no command "${name}".\n\n${overview()}`);
  const command = await commandNamed(name);
  const { flags, positionals, trailing } = parseFlags(
    args,
    { ...sharedFlags, ...command.flags },
    command.refused,
  );
  if (flags.has('help')) {
    print(help(name, command));
    return 0;
  }
  const host = hostFrom(flags, signal);
  const context = { flags, positionals, trailing, host, progress };
  (await import('../operations/secrets')).learnSecrets(host);
  const output = flags.text('output');
  const write =
    output !== undefined && (await import('./output')).prepareOutput(output, command, context);
  const result = await command.run(context);
  const shown = flags.has('json')
    ? maskedReport(result.json())
    : printable(maskedPage(result.text()));
  if (shown !== '') print(shown);
  if (write) write(result);
  return signal.aborted ? EXIT_INTERRUPTED : (result.exitCode ?? 0);
}

function report(error: unknown): number {
  const { message, code } = describeFailure(error);
  progress(`culprit: ${message}`);
  return code;
}

for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    // A reader such as `head` has seen enough.
    if (codeOf(error) !== 'EPIPE') throw error;
  });
}
process.on('uncaughtException', (error) => process.exit(report(error)));
process.on('unhandledRejection', (error) => process.exit(report(error)));

// Work that stalls with nothing left to wait for must not end as a success.
process.exitCode = EXIT_CRASHED;
const signal = interruption();
run(process.argv.slice(2), signal).then(
  (code) => (process.exitCode = code),
  (error: unknown) => (process.exitCode = signal.aborted ? EXIT_INTERRUPTED : report(error)),
);
