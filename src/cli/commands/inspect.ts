import { inspect } from '../../library/inspect';
import { formatInspection } from '../../library/inspect-text';
import type { Command } from '../command';

export const command: Command = {
  usage: 'FILE [flags]',
  flags: { all: { help: 'list every run and span' } },
  async run(context) {
    const inspection = await inspect(context.file(), context.common);
    return {
      json: () => inspection,
      text: () => formatInspection(inspection, context.flags.has('all')),
    };
  },
};
