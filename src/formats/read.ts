import { CulpritError } from '../errors';
import type { TraceFile } from '../trace/model';

export function readTraceFile(file: string): Promise<TraceFile> {
  return Promise.reject(new CulpritError('input', `No reader is built yet for ${file}.`));
}
