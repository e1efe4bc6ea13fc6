// An operation's input and host from a tool call, within the user's limits.
import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { flagValues } from '../arguments/flags';
import { inputFrom, takesPaths } from '../arguments/input';
import { ensureReadable } from '../confinement';
import { CulpritError } from '../errors';
import { needsOf } from '../operations/needs';
import type { Host } from '../operations/options';
import { withoutKeys } from '../secrets/command';
import { DEFAULT_BUDGET, isPath, type Limits, snake, type Tool } from './tools';

export type Arguments = Record<string, unknown>;

/** Some models fill in null or "" for whatever they leave out, and give one text for a list. */
export function checkedArguments({ name, input, flags }: Tool, given: Arguments = {}): Arguments {
  const lists = flags.flatMap(([flag, { repeats }]) => (repeats ? snake(flag) : []));
  const filled = Object.entries(given)
    .filter(([, value]) => value !== null && value !== '')
    .map(([key, value]) => [key, lists.includes(key) ? [value].flat() : value]);
  const parsed = v.safeParse(input, Object.fromEntries(filled));
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  const key = v.getDotPath(issue);
  const problem =
    issue.expected === 'never'
      ? `There is no argument "${key}". Endpoints, models and commands are the user's to set.`
      : issue.input === undefined
        ? `"${key}" is missing.`
        : `"${key}" takes ${issue.expected}, not ${issue.received}.`;
  const names = Object.keys(input.entries).join(', ');
  throw new CulpritError('usage', `${problem}\n${name} takes: ${names}.`);
}

function pathIn({ workspace }: Limits, given: unknown): string {
  const file = path.resolve(workspace, String(given));
  ensureReadable(file);
  return file;
}

export async function requestOf(tool: Tool, args: Arguments, limits: Limits) {
  const file = pathIn(limits, args.file);
  const isFolder = fs.existsSync(file) && fs.statSync(file).isDirectory();
  const operation = (isFolder && tool.forFolder) || tool.operation;
  const values: Arguments = { trace: args.trace, concurrency: limits.concurrency?.toString() };
  const asText: Arguments = {};
  for (const [flag, info] of tool.flags) {
    const given = args[snake(flag)];
    if (given === undefined || given === false) continue;
    const read = (one: unknown) => (isPath(info) ? pathIn(limits, one) : String(one));
    if (info.safe === 'as text') asText[flag] = given;
    else values[flag] = given === true || (Array.isArray(given) ? given.map(read) : read(given));
  }
  const input = { ...(await inputFrom(flagValues(values, snake), operation)), ...asText };
  Object.assign(input, takesPaths(operation) ? { paths: [file] } : { file });

  if ('budget' in input) {
    const wanted = typeof input.budget === 'number' ? input.budget : limits.budget;
    input.budget = wanted && Math.min(wanted, limits.budget ?? DEFAULT_BUDGET);
  }
  const { own } = tool;
  if (own && args[own.type] && input.rerunner)
    throw new CulpritError('usage', `Give replay or ${own.type}, not both.`);
  if (own && (args[own.type] ?? input.judge)) input.rerunner ??= own;
  return { operation, input };
}

/** A saved run or case may name code, and its own folder and budget. None of that counts here. */
export function withinLimits(host: Host, { workspace, budget, rerunner }: Limits): Host {
  const allowed = needsOf({ rerunner }).code.flatMap(({ text }) => [text, withoutKeys(text)]);
  return {
    ...host,
    workspace,
    runDir: host.runDir ?? path.join(workspace, '.culprit'),
    allowance: { left: budget ?? DEFAULT_BUDGET },
    alwaysAsk: true,
    consent: ({ needsConsent }) => needsConsent.every((code) => allowed.includes(code)),
  };
}
