import { parseArgs } from 'node:util';
import { CulpritError, messageOf } from '../errors';
import { type Flags, flagValues, kebab } from '../arguments/flags';

export const flagNamed = (option: string) => `--${kebab(option)}`;

export function parseFlags(args: string[], flags: Flags, refused?: Map<string, string>) {
  const cut = args.includes('--') ? args.indexOf('--') : args.length;
  const options = Object.fromEntries(
    Object.entries(flags).map(([name, { value, repeats = false }]) => [
      name,
      { type: value ? ('string' as const) : ('boolean' as const), multiple: repeats },
    ]),
  );
  try {
    const own = joinValues(args.slice(0, cut), flags);
    const { values, positionals } = parseArgs({ args: own, options, allowPositionals: true });
    return { flags: flagValues(values, flagNamed), positionals, trailing: args.slice(cut + 1) };
  } catch (error) {
    const [problem] = messageOf(error).split('. ');
    const why = refused?.get(/^Unknown option '--(.+)'/.exec(problem ?? '')?.[1] ?? '');
    throw new CulpritError('usage', `${problem}. ${why ?? 'Add --help to see the flags.'}`);
  }
}

/** Lets a value start with a dash, as a bulleted sentence or a negative score does. */
function joinValues(args: string[], flags: Flags): string[] {
  const joined: string[] = [];
  for (const arg of args) {
    const last = joined.at(-1);
    const awaitsValue = last?.startsWith('--') && flags[last.slice(2)]?.value;
    if (awaitsValue && !/^--\w/.test(arg)) joined[joined.length - 1] = `${last}=${arg}`;
    else joined.push(arg);
  }
  return joined;
}

export function describeFlags(flags: Flags): string {
  const rows = Object.entries(flags).map(([name, { value, help }]) => ({
    left: value ? `--${name} ${value}` : `--${name}`,
    help,
  }));
  const width = Math.max(...rows.map(({ left }) => left.length));
  return rows.map(({ left, help }) => `  ${left.padEnd(width)}  ${help}`).join('\n');
}
