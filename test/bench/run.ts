// Runs every NAME.bench.ts beside this file, or those named: npm run bench -- search
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const wanted = process.argv.slice(2);
const benchmarks = fs
  .readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.bench.ts'))
  .filter((file) => wanted.length === 0 || wanted.some((name) => file.startsWith(name)));

console.log(`${os.availableParallelism()} × ${os.cpus()[0]?.model}, Node ${process.version}`);
for (const file of benchmarks) {
  console.log(`\n## ${file.replace('.bench.ts', '')}\n`);
  const args = ['--import', 'tsx', path.join(import.meta.dirname, file)];
  if (spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
if (benchmarks.length === 0) throw new Error(`No benchmark is named ${wanted.join(' or ')}.`);
