import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { codeOf, CulpritError, messageOf } from '../errors';

/** Readers see the old content or the new, whenever the process dies. */
export function writeAtomically(file: string, text: string): void {
  const draft = `${file}.${randomBytes(4).toString('hex')}.tmp`;
  saving(file, () => {
    try {
      fs.writeFileSync(draft, text, { flush: true });
      fs.renameSync(draft, file);
    } finally {
      fs.rmSync(draft, { force: true });
    }
  });
}

/** Turns a failure to write into advice. */
export function saving<T>(file: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    const advice =
      codeOf(error) === 'ENOSPC'
        ? 'The disk is full. Free some space and try again; what was already saved is kept.'
        : `${messageOf(error)}. Choose a folder that you can write to.`;
    throw new CulpritError('input', `Cannot write ${file}. ${advice}`, { cause: error });
  }
}

export function readIfPresent(file: string): string | undefined {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw new CulpritError('input', `Cannot read ${file}: ${messageOf(error)}`, { cause: error });
  }
}
