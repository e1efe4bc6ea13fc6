import { CulpritError } from '../../errors';
import type { Command } from '../command';

export const command: Command = {
  usage: 'FILE',
  flags: {},
  run: () => Promise.reject(new CulpritError('usage', 'The verify command is not built yet.')),
};
