// The operations as tools. A tool's arguments are the flags that are marked safe, in snake case.
import { toJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import { kebab } from '../arguments/flags';
import { type Flag, flagsOf, takesPaths } from '../arguments/input';
import type { Operation } from '../operations/operation';
import type { RerunnerChoice } from '../operations/options';
import { OPERATIONS } from '../operations/table';

export const DEFAULT_BUDGET = 100;

/** What the user allows. No tool call can change it. */
export interface Limits {
  /** Absolute. A call's paths start here. */
  workspace: string;
  /** What else may be read. */
  folders: string[];
  /** The most re-runs and analysis requests of one call, together. */
  budget?: number;
  concurrency?: number;
  /** The only code that may run. */
  rerunner?: RerunnerChoice;
}

export type Tool = ReturnType<typeof toolOf>;

export const snake = (option: string) => kebab(option).replaceAll('-', '_');

const described = (schema: v.GenericSchema, help: string) => v.pipe(schema, v.description(help));
const optional = (schema: v.GenericSchema, help: string) => v.optional(described(schema, help));

function schemaOf({ value, schema }: Flag): v.GenericSchema {
  if (value === undefined) return v.boolean();
  if (schema?.type === 'number') return v.number();
  if (schema?.type === 'picklist') return schema;
  if (schema?.type === 'strict_tuple') return v.array(v.number());
  return schema?.type === 'array' && !value.startsWith('FILE') ? v.array(v.string()) : v.string();
}

export const isPath = ({ value = '', safe }: Flag) =>
  safe !== 'as text' && /FILE|PATH|DIR/.test(value);

/** A schema lists the choices, but has no placeholder to say what a text is. */
function helpOf(flag: Flag): string {
  if (flag.schema?.type === 'picklist') return flag.help.replace(/: [^:]*$/, '');
  const kind = isPath(flag) ? 'path: ' : flag.value === 'REGEX' ? 'regex: ' : '';
  return kind + flag.help.replace(' (repeatable)', '');
}

interface Line {
  name: string;
  about: string;
  operation: Operation;
  /** What serves a folder, where that is another operation. */
  forFolder?: Operation;
}

function toolOf({ name, about, operation, forFolder }: Line, { rerunner }: Partial<Limits>) {
  const all = flagsOf(operation);
  const flags = Object.entries(all).filter(([, { safe }]) => safe);
  const entries: v.ObjectEntries = {
    file: described(
      v.string(),
      takesPaths(forFolder ?? operation) ? 'a file or folder' : 'a trace file',
    ),
  };
  if ('trace' in operation.input.entries)
    entries.trace = optional(v.string(), "a run's id, in a file of many");
  for (const [flag, info] of flags) entries[snake(flag)] = optional(schemaOf(info), helpOf(info));
  const own = rerunner && rerunner.type in all ? rerunner : undefined;
  if (own)
    entries[own.type] = optional(v.boolean(), "re-run the user's code (default with a judge)");
  entries.page = optional(v.number(), 'more of a long answer');
  const input = v.strictObject(entries);
  const { $schema: _, ...inputSchema } = toJsonSchema(input);
  const description = about.replace(/^./, (first) => first.toUpperCase());
  const isReadOnly = !operation.plan;
  return { name, description, inputSchema, isReadOnly, input, flags, own, operation, forFolder };
}

/** Every operation that works on trace files. */
export async function listTools(limits: Partial<Limits> = {}): Promise<Tool[]> {
  const tools: Tool[] = [];
  for (const [name, line] of Object.entries(OPERATIONS)) {
    const { operation }: { operation: Operation } = await line.load();
    if (!('file' in operation.input.entries) && !takesPaths(operation)) continue;
    const about = 'hint' in line ? `${line.does}. ${line.hint}` : `${line.does}.`;
    const forFolder = 'loadForMany' in line ? (await line.loadForMany()).operation : undefined;
    tools.push(toolOf({ name, about, operation, forFolder }, limits));
  }
  return tools;
}
