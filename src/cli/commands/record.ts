import { CulpritError } from '../../errors';
import type { Command } from '../command';

export const command: Command = {
  usage: 'FILE',
  flags: {},
  run: () => Promise.reject(new CulpritError('usage', 'The record command is not built yet.')),
};
