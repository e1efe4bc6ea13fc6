#!/usr/bin/env node
import { version } from '../../package.json';
import { codeOf, CulpritError } from '../errors';
import type { Command, CommandResult } from './command';
import { commands } from './commands';
import { describeFlags, parseFlags } from './flags';
import { commonOptions, sharedFlags } from './shared-flags';
import { printable } from './terminal';

const EXIT_CODES = { usage: 2, input: 2, model: 3, runner: 3, attempt: 3 };
const EXIT_INTERRUPTED = 130;

const print = (text: string) => process.stdout.write(`${text}\n`);
const progress = (line: string) => process.stderr.write(`${printable(line)}\n`);

function overview(): string {
  const rows = Object.entries(commands).map(([name, { does }]) => `  ${name.padEnd(9)} ${does}`);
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

async function writeOutput(file: string, result: CommandResult): Promise<void> {
  const { writeAtomically } = await import('../library/files');
  const text = /\.(md|markdown)$/i.test(file)
    ? (result.markdown?.() ?? result.text())
    : JSON.stringify(result.json(), null, 2);
  writeAtomically(file, `${text}\n`);
}

async function run([name, ...args]: string[], signal: AbortSignal): Promise<number> {
  if (name === undefined || ['--help', '-h', 'help', '--version'].includes(name)) {
    print(name === '--version' ? version : overview());
    return 0;
  }
  const entry = Object.hasOwn(commands, name) ? commands[name] : undefined;
  if (!entry) throw new CulpritError('usage', `There is no command "${name}".\n\n${overview()}`);
  const { command } = await entry.load();
  const { flags, positionals, trailing } = parseFlags(args, { ...sharedFlags, ...command.flags });
  if (flags.has('help')) {
    print(help(name, command));
    return 0;
  }
  const file = () => {
    const [only, ...extra] = positionals;
    if (only !== undefined && extra.length === 0) return only;
    throw new CulpritError('usage', `Give one trace file: culprit ${name} ${command.usage}`);
  };
  const common = commonOptions(flags, signal);
  const result = await command.run({ flags, file, positionals, trailing, common, progress });
  const shown = flags.has('json') ? JSON.stringify(result.json()) : printable(result.text());
  if (shown !== '') print(shown);
  const output = flags.text('output');
  if (output !== undefined && !command.writesOutput) await writeOutput(output, result);
  return signal.aborted ? EXIT_INTERRUPTED : (result.exitCode ?? 0);
}

process.stdout.on('error', (error) => {
  // A reader such as `head` has seen enough.
  if (codeOf(error) !== 'EPIPE') throw error;
});

const signal = interruption();
run(process.argv.slice(2), signal).then(
  (code) => (process.exitCode = code),
  (error: unknown) => {
    if (signal.aborted) return (process.exitCode = EXIT_INTERRUPTED);
    if (!(error instanceof CulpritError)) throw error;
    progress(`culprit: ${error.message}`);
    return (process.exitCode = EXIT_CODES[error.kind]);
  },
);
