import * as v from 'valibot';
import type { Rerunner, RerunOptions } from '../../findings/experiment';
import type { Change } from '../../trace/change';
import { isObject, type JsonObject } from '../../trace/json';
import type { Trace } from '../../trace/model';
import { leavesOf } from '../../trace/piece';
import { openUserModule, returned, type ModuleOptions, type UserModule } from './user-module';

export { judgeModule } from './judge-module';

const resultSchema = v.object({
  output: v.nonNullish(v.unknown()),
  applied: v.nullish(v.boolean(), true),
  tokens: v.nullish(v.pipe(v.number(), v.minValue(0))),
});

/** Re-runs through the user's own functions. It keeps a process open until `close`. */
export function runnerFileRerunner(
  file: string,
  options: ModuleOptions & { trace: Trace },
): Rerunner {
  const module = openUserModule(file, options);
  return {
    reach: 'run',
    concurrency: 1,
    rerun: (change, rerunOptions) => edit(module, change, rerunOptions),
    close: () => module.close(),
  };
}

async function edit(module: UserModule, change: Change, { seed, signal }: RerunOptions) {
  const value = await module.call({ call: 'rerun', change: { ...asLists(change), seed } }, signal);
  const { output, applied, tokens } = returned(
    isObject(value) && 'output' in value ? value : { output: value },
    resultSchema,
    `rerun in ${module.name} must return the new output, or {output, applied, tokens}`,
  );
  const text = typeof output === 'string' ? output : JSON.stringify(output);
  return { output: text, applied, tokens: tokens ?? undefined };
}

/** Every key is present, so that Python can index what JavaScript would leave undefined. */
function asLists({ remove = [], restore = [], replace = [], insert = [] }: Change): JsonObject {
  return {
    remove: leavesOf(remove).map(({ id, kind, spanId, sourceId, label, text }) => {
      return { id, kind, span_id: spanId, source_id: sourceId ?? null, label, text };
    }),
    restore: restore.map(({ id, text, role, spanId }) => {
      return { id, text, role: role ?? null, span_id: spanId ?? null };
    }),
    replace: replace.map((replacement) => ({ text: replacement.text, with: replacement.with })),
    insert: insert.map(({ text, after }) => ({ text, after: after ?? null })),
  };
}
