import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { project } from './look-up';

const text = 'Shelve returned books before noon.';
const reply = { role: 'assistant', content: 'Done.' };

test('ignored files, packages, traces and saved runs are never source', async () => {
  const { find } = project({
    '.gitignore': 'out/\n*.gen.txt\n',
    'sub/.gitignore': '/local.txt\n!kept.gen.txt\n',
    'out/a.txt': text,
    'a.gen.txt': text,
    'sub/local.txt': text,
    'sub/kept.gen.txt': text,
    'node_modules/x/a.txt': text,
    'env/pyvenv.cfg': '',
    'env/a.txt': text,
    '.env': `PROMPT=${text}`,
    '.culprit/runs/1/notes.txt': text,
    'run.json': [text],
    'logs/chat.json': [{ role: 'system', content: text }, reply],
    'report.json': { suspects: [{ text }], root_causes: [] },
    'image.dat': Buffer.from(`\0${text}`),
  });
  const { locations } = await find({ text });
  expect(locations.map(({ file }) => file)).toEqual(['sub/kept.gen.txt']);
});

test.each([
  [[]],
  [[{ role: 'user', content: 'An example.' }, reply, { role: 'user', content: '{{ question }}' }]],
])('a JSON prompt in the shape of messages is source: %j', async (turns) => {
  const { first } = project({ 'prompt.json': [{ role: 'system', content: text }, ...turns] });
  expect(await first({ text })).toBe('prompt.json:4');
});

test("a repository's ignore file holds inside it, but not against the folder asked for", async () => {
  const files = {
    '.git/HEAD': '',
    '.gitignore': '*.gen\nvendor/',
    'app/a.gen': text,
    'vendor/a.txt': text,
  };
  const { first, workspace } = project(files);
  expect(await first({ text }, { workspace: path.join(workspace, 'app') })).toBeUndefined();
  expect(await first({ text }, { workspace: path.join(workspace, 'vendor') })).toBe('a.txt:1');
});

test('a repeated look-up reads only the files that may hold the text', async () => {
  const others = Array.from({ length: 60 }, (_, n) => [`m${n}.py`, `value = ${n}`]);
  const { first } = project({ ...Object.fromEntries(others), 'a.txt': text });
  await first({ text });
  const spies = [vi.spyOn(fs, 'openSync'), vi.spyOn(fs, 'readdirSync')];
  onTestFinished(() => void vi.restoreAllMocks());
  expect(await first({ text }, { changedFiles: [] })).toBe('a.txt:1');
  expect(spies.map(({ mock }) => mock.calls.length)).toEqual([1, 0]);
});

test('edits, new files, deletions and unsaved text are followed', async () => {
  const { first, write, workspace } = project({ 'a.txt': 'Nothing yet.' });
  expect(await first({ text })).toBeUndefined();
  write('a.txt', text);
  expect(await first({ text }, { changedFiles: ['a.txt'] })).toBe('a.txt:1');
  const buffers = { [path.join(workspace, 'a.txt')]: `\n\n${text}` };
  expect(await first({ text }, { buffers })).toBe('a.txt:3');
  fs.renameSync(path.join(workspace, 'a.txt'), path.join(workspace, 'b.txt'));
  expect(await first({ text }, { changedFiles: ['a.txt', 'b.txt'] })).toBe('b.txt:1');
  write('b.txt', 'Gone.');
  write('c.txt', text);
  expect(await first({ text })).toBe('c.txt:1');
});

test('a missing workspace or span is named', async () => {
  const { find, workspace } = project({});
  await expect(find({ text }, { workspace: path.join(workspace, 'no') })).rejects.toThrow(
    /not a folder/,
  );
  await expect(find({ span: 'no' })).rejects.toThrow(/no span "no"/);
});
