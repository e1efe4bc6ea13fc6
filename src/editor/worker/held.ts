// What a worker keeps between jobs. Traces can be large, so that is only the latest of each kind.
import path from 'node:path';
import { readTraceFile } from '../../operations/open';
import { stampOf } from '../../operations/source/baseline';
import type { TriageOptions } from '../../operations/triage';
import { type OpenedPaths, openPaths } from '../../operations/triage/reopen';
import type { TraceFile } from '../../trace/model';
import type { JobSubject } from './job';

let file: { key: string; read: Promise<TraceFile> } | undefined;
let all: { key: string; opened: OpenedPaths } | undefined;

const keyOf = ({ traceFile, version }: JobSubject) =>
  `${version ?? stampOf(traceFile)} ${traceFile}`;

export function readHeld(subject: JobSubject): Promise<TraceFile> {
  const key = keyOf(subject);
  if (file?.key !== key) file = { key, read: readTraceFile(subject.traceFile) };
  return file.read;
}

/** For work on many files: the subject's own is parsed once, and no other is kept. */
export const readerOf = (subject: JobSubject) => (name: string) =>
  path.resolve(name) === subject.traceFile ? readHeld(subject) : readTraceFile(name);

export async function openAllHeld(
  subject: JobSubject,
  how: Pick<TriageOptions, 'signal' | 'onEvent'>,
) {
  const key = keyOf(subject);
  if (all?.key === key) return all.opened;
  const opened = await openPaths([subject.traceFile], { ...how, read: readerOf(subject) });
  all = { key, opened };
  return opened;
}
