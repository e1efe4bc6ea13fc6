import fs from 'node:fs';
import path from 'node:path';
import { rerunnerChoice, rerunnerFlags } from '../../arguments/groups';
import { CulpritError } from '../../errors';
import { serve } from '../../mcp/server';
import { DEFAULT_BUDGET } from '../../mcp/tools';
import { ensureFilesExist, needsOf } from '../../operations/needs';
import { workspaceOf } from '../../operations/open';
import type { Command } from '../command';

const SET_UP =
  'Only the user can change this, in the flags and environment of "culprit mcp": ' +
  '--base-url, --model, --judge-model, --agent, --runner and the key. Tell them.';

const { replay: _, ...codeFlags } = rerunnerFlags;

export const command: Command = {
  usage: '[FOLDER…] [flags]\n\nTools may read the workspace and each FOLDER.',
  flags: {
    ...codeFlags,
    budget: {
      value: 'N',
      help: `the most re-runs and analysis requests of one call (default: ${DEFAULT_BUDGET})`,
    },
  },
  async run({ flags, positionals, host }) {
    const workspace = workspaceOf(host);
    for (const folder of [workspace, ...positionals])
      if (!fs.existsSync(folder)) throw new CulpritError('usage', `There is no folder ${folder}.`);
    const rerunner = rerunnerChoice(flags);
    ensureFilesExist(needsOf({ rerunner }), workspace);
    const named = [...positionals, host.runDir ?? [], flags.text('runner') ?? []].flat();
    const folders = named.map((one) => path.resolve(one));
    const [budget, concurrency] = [flags.count('budget'), flags.count('concurrency')];
    await serve(host, { workspace, folders, budget, concurrency, rerunner }, SET_UP);
    return { json: () => ({}), text: () => '' };
  },
};
