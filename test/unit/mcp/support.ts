import { createCalls } from '../../../src/mcp/calls';
import { type Limits, listTools } from '../../../src/mcp/tools';
import { tempFolder } from '../../support/folders';
import { scriptedModel } from '../../support/transcripts';
import { deskScript, RULES, transcript } from '../localize/library-desk';

export const PROVE = { file: 'run.json', replay: true, bad_if: 'waived', good_if: 'owe' };

export const deskFolder = (files = {}) =>
  tempFolder({ 'run.json': transcript(), 'prompt.txt': RULES, ...files });

/** The tools in this process, with no protocol around them. */
export async function assistant(given: Partial<Limits> = {}, script = deskScript, running?) {
  const limits = { folders: [], ...given, workspace: given.workspace ?? deskFolder() };
  const [model, tools, calls] = [
    running ?? (await scriptedModel(script)),
    await listTools(limits),
    createCalls(),
  ];
  const call = (name: string, args: Record<string, unknown>, signal?: AbortSignal) =>
    calls.call(
      tools.find((tool) => tool.name === name)!,
      args,
      {
        host: { endpoint: model.endpoint, signal },
        limits,
        setUp: 'Ask the user.',
        onProgress() {},
      },
    );
  return { call, model, workspace: limits.workspace };
}
