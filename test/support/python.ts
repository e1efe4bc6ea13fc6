import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

const CACHE = path.resolve(import.meta.dirname, '../../.cache/python');
const isWindows = process.platform === 'win32';

// Packages are installed uncompiled, and would otherwise be compiled anew at every start.
delete process.env.PYTHONDONTWRITEBYTECODE;

/** The interpreter of a cached virtual environment that holds these requirements. */
export function pythonWith(requirementsFile: string) {
  const key = createHash('sha256').update(fs.readFileSync(requirementsFile)).digest('hex');
  const home = path.join(CACHE, key.slice(0, 12));
  const python = path.join(home, isWindows ? 'Scripts/python.exe' : 'bin/python');
  const ready = path.join(home, 'ready');
  if (!fs.existsSync(ready)) {
    const run = (program: string, args: string[]) =>
      execFileSync(program, args, { stdio: 'inherit' });
    run(isWindows ? 'python' : 'python3', ['-m', 'venv', '--clear', home]);
    run(python, ['-m', 'pip', 'install', '--quiet', '--no-compile', '-r', requirementsFile]);
    fs.writeFileSync(ready, '');
  }
  return python;
}
