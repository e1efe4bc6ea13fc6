// Serves tool calls, for the MCP server and for the editor's own tools alike.
import { confinedTo } from '../confinement';
import { CulpritError } from '../errors';
import type { Operation } from '../operations/operation';
import type { Host } from '../operations/options';
import { learnSecrets } from '../operations/secrets';
import { maskSecrets } from '../secrets/mask';
import { printable } from '../trace/printable';
import {
  adviceWithin,
  type ToolAnswer,
  errorAnswer,
  firstAnswer,
  namingIn,
  pageAnswer,
  paged,
} from './answer';
import { type Arguments, checkedArguments, requestOf, withinLimits } from './input';
import type { Limits, Tool } from './tools';

const MOST_REMEMBERED = 16;

export interface Caller {
  /** Its signal is the call's own. */
  host: Host;
  limits: Limits;
  /** How the user changes the models and limits, in a sentence. */
  setUp: string;
  onProgress(this: void, line: string): void;
}

interface Work {
  /** Undefined when it was cancelled. */
  done: Promise<ToolAnswer | undefined>;
  isOver: boolean;
  /** It got far enough to have a saved run, and was not answered. */
  isResumable: boolean;
  pages?: string[];
}

export function createCalls() {
  const latest = new Map<string, Work>();

  function begin(key: string, tool: Tool, args: Arguments, caller: Caller): Work {
    const work: Work = { done: Promise.resolve(undefined), isOver: false, isResumable: false };
    const { signal } = caller.host;
    work.done = run(tool, args, caller, work)
      .catch((error: unknown) => errorAnswer(error, tool, caller.setUp))
      .then((answer) => {
        work.isOver = true;
        if (signal?.aborted) return undefined;
        work.isResumable = false;
        return answer;
      });
    latest.delete(key);
    latest.set(key, work);
    for (const [old, { isOver }] of latest)
      if (isOver && latest.size > MOST_REMEMBERED) latest.delete(old);
    return work;
  }

  /** A client that timed out asks again. That joins the work, or resumes it, and pays nothing twice. */
  async function answer(
    tool: Tool,
    given: Arguments | undefined,
    caller: Caller,
  ): Promise<ToolAnswer> {
    const { page = 1, ...args } = checkedArguments(tool, given);
    const key = JSON.stringify([
      tool.name,
      caller.limits.workspace,
      { ...args, resume: undefined },
    ]);
    const earlier = latest.get(key);
    if (page !== 1) {
      if (earlier?.pages) return pageAnswer(earlier.pages, Number(page));
      throw new CulpritError('usage', 'Make the same call without page first.');
    }
    if (earlier && !earlier.isOver) return (await earlier.done) ?? answer(tool, given, caller);
    caller.host.signal?.throwIfAborted();
    if (earlier?.isResumable && 'resume' in tool.input.entries) args.resume ??= true;
    return (await begin(key, tool, args, caller).done) ?? { text: 'Cancelled.', isError: true };
  }

  return {
    /** Never rejects: a failure is an answer that a model can act on. */
    call: (tool: Tool, given: Arguments | undefined, caller: Caller): Promise<ToolAnswer> =>
      answer(tool, given, caller).catch((error) => errorAnswer(error, tool, caller.setUp)),
    /** Resolves once every run is saved. */
    idle: () => Promise.all([...latest.values()].map(({ done }) => done)),
  };
}

export const confined = <Result>({ workspace, folders }: Limits, work: () => Result) =>
  confinedTo([workspace, ...folders], work);

function run(tool: Tool, args: Arguments, caller: Caller, work: Work): Promise<ToolAnswer> {
  const { limits } = caller;
  return confined(limits, async () => {
    const host = withinLimits(caller.host, limits);
    learnSecrets(host);
    const { operation, input } = await requestOf(tool, args, limits);
    const onEvent = (event: unknown) => {
      work.isResumable = true;
      const line = operation.describe?.(event);
      if (line) caller.onProgress(printable(maskSecrets(line.trim())));
    };
    const output = await operation.run(input, { ...host, onEvent });
    const wording = { named: namingIn(tool), advice: adviceWithin(limits, tool) };
    work.pages = paged(operation.text(output, { input, ...wording }));
    return firstAnswer(work.pages, Object(jsonOf(operation, output)) as object);
  });
}

/** JSON that is too long to write can still be abridged. */
function jsonOf(operation: Operation, output: unknown): unknown {
  try {
    return operation.json?.(output) ?? output;
  } catch (error) {
    if (error instanceof CulpritError) return output;
    throw error;
  }
}
