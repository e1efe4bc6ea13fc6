import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as v from 'valibot';
import { codeOf, CulpritError, messageOf } from '../errors';
import { maskedCopy, maskedReport } from '../secrets/mask';
import { namesIn, readIfPresent, saving, writeAtomically } from './files';
import { costSchema } from '../reports/finding';

/** Covers a run's three files: run.json, journal.jsonl and report.json. */
const FORMAT_VERSION = 2;

const headerSchema = v.object({
  format_version: v.picklist([1, FORMAT_VERSION]),
  id: v.string(),
  command: v.picklist(['localize', 'diagnose', 'verify', 'fix', 'triage']),
  /** `file` is relative to the run folder, so a project can be moved. */
  trace: v.object({ file: v.string(), id: v.string(), fingerprint: v.string() }),
  /** What it takes to repeat the run. Never a key. */
  settings: v.record(v.string(), v.unknown()),
  status: v.picklist(['running', 'interrupted', 'cancelled', 'failed', 'done']),
  summary: v.string(),
  reruns: v.number(),
  tokens: v.number(),
  cost: costSchema,
  started_at: v.string(),
  updated_at: v.string(),
  process: v.object({ host: v.string(), pid: v.number() }),
});

export type RunHeader = v.InferOutput<typeof headerSchema>;
type RunProgress = Partial<
  Pick<RunHeader, 'status' | 'summary' | 'reruns' | 'tokens' | 'cost' | 'settings'>
>;

export interface Run {
  header: RunHeader;
  folder: string;
  /** Absolute. */
  traceFile: string;
  journalFile: string;
}

/** A run's id ends with its trace's tag, so a folder's name tells whose run it is. */
const tagOf = (fingerprint: string) =>
  createHash('sha256').update(fingerprint).digest('hex').slice(0, 4);
const TAGGED_ID = /^\d{8}-\d{6}-[\da-f]{6}-([\da-f]{4})$/;

const thisProcess = () => ({ host: os.hostname(), pid: process.pid });

function runAt(runDir: string, header: RunHeader): Run {
  const folder = path.resolve(runDir, 'runs', header.id);
  const traceFile = path.resolve(runDir, header.trace.file);
  return { header, folder, traceFile, journalFile: path.join(folder, 'journal.jsonl') };
}

/**
 * Makes the run folder and one inside it, and keeps them out of git because they quote traces.
 * In a folder that is the user's own, only what Culprit makes is ignored.
 */
export function ensureRunDir(runDir: string, inner: string): void {
  const isIgnored = (folder: string) => /^\*\r?$/m.test(readIfPresent(ignoreFile(folder)) ?? '');
  const make = (folder: string, isOurs: boolean) =>
    saving(folder, () => {
      const isNew = fs.mkdirSync(folder, { recursive: true }) !== undefined;
      const wanted = (isNew || isOurs) && !isIgnored(runDir) && !fs.existsSync(ignoreFile(folder));
      if (wanted) fs.writeFileSync(ignoreFile(folder), '*\n');
    });
  const isDefault = path.basename(runDir) === '.culprit';
  make(runDir, isDefault);
  make(path.join(runDir, inner), isDefault);
}

const ignoreFile = (folder: string) => path.join(folder, '.gitignore');

export function createRun(
  runDir: string,
  { command, trace, settings }: Pick<RunHeader, 'command' | 'trace' | 'settings'>,
): Run {
  const now = new Date().toISOString();
  const stamp = now.slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  const file = path.relative(runDir, trace.file).replaceAll(path.sep, '/');
  const run = runAt(runDir, {
    format_version: FORMAT_VERSION,
    id: `${stamp}-${randomBytes(3).toString('hex')}-${tagOf(trace.fingerprint)}`,
    command,
    trace: { ...trace, file },
    settings,
    status: 'running',
    summary: '',
    reruns: 0,
    tokens: 0,
    started_at: now,
    updated_at: now,
    process: thisProcess(),
  });
  ensureRunDir(runDir, path.join('runs', run.header.id));
  updateRun(run, {});
  return run;
}

export function updateRun(run: Run, progress: RunProgress): void {
  const updated_at = new Date().toISOString();
  const { settings, summary } = { ...run.header, ...progress };
  run.header = {
    ...run.header,
    ...progress,
    ...maskedCopy({ settings, summary }),
    format_version: FORMAT_VERSION,
    updated_at,
    process: thisProcess(),
  };
  writeAtomically(path.join(run.folder, 'run.json'), JSON.stringify(run.header, null, 2));
}

/** Takes a run up again. Two writers would mix their entries in its journal. */
export function reopenRun(run: Run): Run {
  if (run.header.status === 'running') {
    const { id, process: owner } = run.header;
    throw new CulpritError(
      'usage',
      `Run ${id} is still going in process ${owner.pid}. Wait for it or stop it, then resume.`,
    );
  }
  updateRun(run, { status: 'running' });
  return run;
}

export function saveReport(run: Run, report: object): void {
  writeAtomically(path.join(run.folder, 'report.json'), maskedReport(report, 2));
}

/** Undefined when the run has no report yet. */
export function readReport<Report>(
  run: Run,
  schema: v.GenericSchema<unknown, Report>,
): Report | undefined {
  const file = path.join(run.folder, 'report.json');
  const text = readIfPresent(file);
  try {
    return text === undefined ? undefined : v.parse(schema, JSON.parse(text));
  } catch (error) {
    throw new CulpritError('input', `${file} is not a report: ${messageOf(error)}`);
  }
}

/** Newest first. A run that cannot be read gives a warning, and hides no other. */
export function listRuns(runDir: string, isWanted: (id: string) => boolean = () => true) {
  const root = path.join(runDir, 'runs');
  const runs: Run[] = [];
  const warnings: string[] = [];
  for (const id of namesIn(root).filter(isWanted)) {
    try {
      const text = readIfPresent(path.join(root, id, 'run.json'));
      if (text !== undefined) runs.push(runAt(runDir, { ...parseHeader(text), id }));
    } catch (error) {
      warnings.push(`Run ${id} cannot be read: ${messageOf(error)}`);
    }
  }
  runs.sort((a, b) => b.header.updated_at.localeCompare(a.header.updated_at));
  return { runs, warnings };
}

/** Newest first. Reads only the runs with this trace's tag, and those of version 1, which have none. */
export function runsOfTrace(runDir: string, trace: { fingerprint: string }): Run[] {
  const { runs } = listRuns(runDir, (id) =>
    [undefined, tagOf(trace.fingerprint)].includes(TAGGED_ID.exec(id)?.[1]),
  );
  return runs.filter(({ header }) => header.trace.fingerprint === trace.fingerprint);
}

/** Undefined when there is no such run. One that cannot be read is an error. */
export function findRun(runDir: string, id: string): Run | undefined {
  const { runs, warnings } = listRuns(runDir, (name) => name === id);
  if (warnings[0]) throw new CulpritError('input', warnings[0]);
  return runs[0];
}

function parseHeader(text: string): RunHeader {
  const saved = v.parse(v.looseObject({ format_version: v.number() }), JSON.parse(text));
  if (saved.format_version > FORMAT_VERSION) {
    throw new Error('a newer Culprit saved it. Update Culprit to open it.');
  }
  const header = v.parse(headerSchema, saved);
  const died = header.status === 'running' && !isAlive(header);
  return died ? { ...header, status: 'interrupted' } : header;
}

function isAlive({ process: { host, pid }, updated_at }: RunHeader): boolean {
  if (host !== os.hostname() || pid <= 0) return false;
  // Process ids are given out again after a reboot, and a restarted container gets the very same.
  const earliestStart =
    pid === process.pid ? performance.timeOrigin : Date.now() - os.uptime() * 1000;
  if (Date.parse(updated_at) < earliestStart) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
