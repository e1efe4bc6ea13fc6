import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { runs } from '../../../src/operations/runs';
import { createRun, findRun, listRuns, reopenRun, runsOfTrace } from '../../../src/store/runs';
import { tempFolder } from '../../support/folders';

const begin = (runDir: string, fingerprint = 'f') =>
  createRun(runDir, {
    command: 'localize',
    trace: { file: 'a.json', id: 'a', fingerprint },
    settings: {},
  });

test.each([
  ['{"format_version": 99}', 'a newer Culprit saved it'],
  ['{"format_ver', 'cannot be read'],
])('a run whose header is %s is warned about, and hides no other', (header, warning) => {
  const runDir = tempFolder({ 'runs/odd/run.json': header });
  const { id } = begin(runDir).header;
  expect(runs({ runDir })).toMatchObject({
    runs: [{ id }],
    warnings: [expect.stringContaining(warning)],
  });
});

test('a run that is still going cannot be taken up a second time', () => {
  const runDir = tempFolder();
  begin(runDir);
  expect(() => listRuns(runDir).runs.map(reopenRun)).toThrow('still going');
});

test.each([
  ['this process', process.pid, performance.timeOrigin - 1000],
  ['another after a reboot', process.ppid, Date.now() - (os.uptime() + 60) * 1000],
])('a killed run can be taken up although its process id went to %s', (_, pid, time) => {
  const runDir = tempFolder();
  const { header, folder } = begin(runDir);
  const killed = { ...header, process: { ...header.process, pid }, updated_at: new Date(time) };
  fs.writeFileSync(path.join(folder, 'run.json'), JSON.stringify(killed));
  expect(findRun(runDir, header.id).header.status).toBe('interrupted');
});

test('a new run folder keeps itself out of git, and one that cannot be made says so', () => {
  const folder = tempFolder({ taken: 'a file' });
  begin(path.join(folder, '.culprit'));
  expect(fs.readFileSync(path.join(folder, '.culprit/.gitignore'), 'utf8')).toBe('*\n');
  expect(() => begin(path.join(folder, 'taken/runs'))).toThrow(
    /Cannot write .*A file stands where/,
  );
});

test("a trace's runs are found, those of version 1 too, without opening any other new run", () => {
  const runDir = tempFolder();
  const [own, other] = [begin(runDir), begin(runDir, 'other')];
  const old = { ...own.header, format_version: 1, id: '20260101-120000-abcdef' };
  fs.mkdirSync(path.join(runDir, 'runs', old.id));
  fs.writeFileSync(path.join(runDir, 'runs', old.id, 'run.json'), JSON.stringify(old));
  const read = vi.spyOn(fs, 'readFileSync');
  const found = runsOfTrace(runDir, { fingerprint: 'f' }).map(({ header }) => header.id);
  const opened = read.mock.calls.map(([file]) => path.basename(path.dirname(String(file))));
  read.mockRestore();
  expect(new Set(found)).toEqual(new Set([old.id, own.header.id]));
  expect(new Set(opened)).toEqual(new Set(found));
  expect(findRun(runDir, other.header.id)?.folder).toBe(other.folder);
});

test('an id is never taken for a path, and a damaged run is not said to be missing', () => {
  const runDir = tempFolder({ 'runs/odd/run.json': '{"format_ver' });
  expect(findRun(runDir, `../runs/${begin(runDir).header.id}`)).toBeUndefined();
  expect(() => findRun(runDir, 'odd')).toThrow('Run odd cannot be read');
});
