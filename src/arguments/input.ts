// An operation's flags, and its input from them. Both follow from its schema.
import type * as v from 'valibot';
import type { Operation, OptionInfo } from '../operations/operation';
import { FLAG_GROUPS } from './groups';
import { type FlagValues, kebab } from './flags';

type Offered = { info: OptionInfo; wrapped: v.GenericSchema & { options?: readonly string[] } };

const offeredBy = ({ input }: Pick<Operation, 'input'>) =>
  Object.entries(input.entries).filter(
    (entry): entry is [string, v.GenericSchema & Offered] => 'info' in entry[1],
  );

/** A flag of a group has no schema of its own. */
export type Flag = OptionInfo & { schema?: v.GenericSchema };

/** Whether it takes many files and folders, rather than one file. */
export const takesPaths = ({ input }: Pick<Operation, 'input'>) => 'paths' in input.entries;

export function flagsOf(operation: Pick<Operation, 'input'>): Record<string, Flag> {
  const flags = offeredBy(operation).flatMap(([name, { info, wrapped: schema }]) => {
    const all = Object.entries<Flag>(
      FLAG_GROUPS[name]?.flags ?? { [kebab(name)]: { ...info, schema } },
    );
    return all.filter(
      ([, { kinds }]) => !info.kinds || kinds?.some((kind) => info.kinds?.includes(kind)),
    );
  });
  return Object.fromEntries(flags);
}

/** The flags that other commands take and this one cannot, each with the reason. */
export function refusedFlagsOf(operation: Pick<Operation, 'input'>): Map<string, string> {
  const taken = flagsOf(operation);
  return new Map(
    offeredBy(operation).flatMap(
      ([
        name,
        {
          info: { whyOnlyThese: why },
        },
      ]) =>
        Object.keys(FLAG_GROUPS[name]?.flags ?? {}).flatMap((flag) =>
          why && !taken[flag] ? [[flag, why] as const] : [],
        ),
    ),
  );
}

export async function inputFrom(flags: FlagValues, operation: Pick<Operation, 'input'>) {
  const input: Record<string, unknown> = {};
  if ('trace' in operation.input.entries) input.trace = flags.text('trace');
  for (const [name, schema] of offeredBy(operation)) {
    const group = FLAG_GROUPS[name]?.read;
    input[name] = group ? await group(flags) : valueOf(flags, kebab(name), schema);
  }
  return input;
}

function valueOf(flags: FlagValues, name: string, { info, wrapped }: Offered) {
  if (info.value === undefined) return flags.has(name) || undefined;
  if (wrapped.type === 'array') return flags.list(name);
  if (wrapped.type === 'strict_tuple') return flags.pair(name);
  if (wrapped.type === 'number') return info.value === 'N' ? flags.count(name) : flags.number(name);
  return wrapped.type === 'picklist' ? flags.oneOf(name, wrapped.options ?? []) : flags.text(name);
}
