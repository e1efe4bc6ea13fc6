import fs from 'node:fs';
import path from 'node:path';
import { CulpritError } from '../../errors';
import type { Operation } from '../../operations/operation';
import { type OperationName, OPERATIONS } from '../../operations/table';
import type { Command, CommandContext } from '../command';
import { flagNamed } from '../flags';
import { recordFirst } from '../from-command';
import { flagsOf, inputFrom, refusedFlagsOf } from '../../arguments/input';
import { ADVICE } from '../advice';
import { exitCodeOf } from '../failure';
import { maskedCopy } from '../../secrets/mask';
import { withConsent } from './consent';

/** A command is its operation's, unless it needs the terminal itself. */
export async function commandNamed(name: OperationName | 'mcp'): Promise<Command> {
  if (name === 'mcp') return (await import('./mcp')).command;
  if (name === 'record') return (await import('./record')).command;
  const entry = OPERATIONS[name];
  const one = commandOf(name, (await entry.load()).operation);
  const many = 'loadForMany' in entry && (await entry.loadForMany()).operation;
  const command = many ? eitherOf(one, commandOf(name, many), many) : one;
  if (name === 'fix') return withConsent(command);
  return name === 'verify' ? (await import('./verify')).withCases(withConsent(command)) : command;
}

/** One file gets its own full report, unless something is asked that only many can have. */
function eitherOf(one: Command, many: Command, { formats = {} }: Operation): Command {
  function isMany({ positionals: [first = '', ...rest], flags }: CommandContext) {
    const isFolder = fs.existsSync(first) && fs.statSync(first).isDirectory();
    const hasOwnFlag = Object.keys(many.flags).some((own) => !one.flags[own] && flags.has(own));
    const hasOwnFormat = path.extname(flags.text('output') ?? '').toLowerCase() in formats;
    return first === '' || rest.length > 0 || isFolder || hasOwnFlag || hasOwnFormat;
  }
  return {
    usage: many.usage,
    flags: { ...one.flags, ...many.flags },
    run: (context) => (isMany(context) ? many : one).run(context),
  };
}

function commandOf(name: string, operation: Operation): Command {
  const takesFile = 'file' in operation.input.entries;
  const takesPaths = 'paths' in operation.input.entries;
  const usage = takesPaths ? 'PATH... [flags]' : takesFile ? 'FILE [flags]' : '[RUN_ID]';

  async function argumentOf(context: CommandContext) {
    const [only, ...extra] = context.positionals;
    if (takesPaths) {
      if (context.flags.has('trace') && !('trace' in operation.input.entries))
        throw new CulpritError('usage', `--trace picks one run, and this ${name} takes many.`);
      if (only !== undefined) return { paths: context.positionals };
      throw new CulpritError('usage', `Give a file or a folder: culprit ${name} ${usage}`);
    }
    if (extra.length === 0 && !takesFile) return { id: only };
    if (extra.length === 0 && only !== undefined) return { file: only };
    const mayRecord = only === undefined && !operation.verdict && !context.flags.has('dry-run');
    const command = mayRecord ? context.flags.text('agent') : undefined;
    if (command !== undefined) return { file: await recordFirst(command, context) };
    throw new CulpritError(
      'usage',
      `Give one ${takesFile ? 'trace file' : 'run id'}: culprit ${name} ${usage}`,
    );
  }

  return {
    usage,
    refused: refusedFlagsOf(operation),
    flags: {
      ...flagsOf(operation),
      ...(operation.plan && { 'dry-run': { help: 'show what would be sent and run, and stop' } }),
    },
    async run(context) {
      const input = {
        ...(await inputFrom(context.flags, operation)),
        ...(await argumentOf(context)),
      };
      if (operation.plan && context.flags.has('dry-run')) {
        const plan = await operation.plan(input, context.host);
        const text = () =>
          operation.describe?.({ type: 'plan', plan }) || 'Nothing would be sent or run.';
        return { json: () => plan, text };
      }
      const onEvent = (event: unknown) => {
        const line = operation.describe?.(event);
        if (line) context.progress(line);
      };
      const output = await operation.run(input, { ...context.host, onEvent });
      const wording = { named: flagNamed, advice: ADVICE };
      return {
        json: () => (operation.json ? operation.json(output) : output),
        text: () => operation.text(output, { input, ...wording }),
        markdown: () => operation.markdown?.(output),
        // Masked first, since a format's escapes would hide a secret from the search.
        format: (ending) => operation.formats?.[ending]?.(maskedCopy({ output }).output, wording),
        exitCode: exitCodeOf(operation.verdict?.(output), operation.failure?.(output)),
      };
    },
  };
}
