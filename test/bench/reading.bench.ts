// Opening and ranking large traces, as ratios to a bare read and JSON.parse of the same file.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { CLI } from '../support/cli';
import { largeTrace, type Shape } from './large-traces';

const ROUNDS = 3;
const BARE = ['-e', 'JSON.parse(require("fs").readFileSync(process.argv[1], "utf8"))'];
const WIDE: Shape = { agents: 950, turns: 10, vocabulary: 'gen-ai' };

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'culprit-bench-'));
const probe = path.join(folder, 'probe.cjs');
fs.writeFileSync(probe, 'process.on("exit", () => console.error(process.resourceUsage().maxRSS))');

function runOnce(args: string[]) {
  const start = performance.now();
  const run = spawnSync(process.execPath, ['--require', probe, ...args], {
    cwd: folder,
    encoding: 'utf8',
  });
  if (run.status !== 0) throw new Error(`${args.join(' ')} failed: ${run.stderr}`);
  return { ms: performance.now() - start, memory: Number(run.stderr.trim().split('\n').at(-1)) };
}

/** The two take turns, so that a busy moment slows both. */
function compare(label: string, floor: string[], ours: string[], goal: number, rounds = ROUNDS) {
  const runs = Array.from({ length: rounds }, () => ({
    floor: runOnce(floor),
    ours: runOnce(ours),
  }));
  const best = (side: 'floor' | 'ours', of: 'ms' | 'memory') =>
    Math.min(...runs.map((run) => run[side][of]));
  const [time, memory] = (['ms', 'memory'] as const).map(
    (of) => best('ours', of) / best('floor', of),
  );
  const cells = [
    label,
    `${best('ours', 'ms').toFixed(0)} ms`,
    `${time.toFixed(1)}×`,
    `${goal}×`,
    `${memory.toFixed(1)}×`,
  ];
  console.log(`| ${cells.join(' | ')} |`);
  if (time > goal) process.exitCode = 1;
}

function write(name: string, shape: Shape) {
  const file = path.join(folder, `${name}.json`);
  fs.writeFileSync(file, largeTrace(shape));
  const spans = shape.agents * (2 * shape.turns + 2);
  return {
    file,
    label: `${name} (${(fs.statSync(file).size / 1e6).toFixed(0)} MB, ${spans} spans)`,
  };
}

try {
  console.log('| Case | Time | Against the floor | Goal | Memory |\n|---|---|---|---|---|');
  const wide = write('GenAI', WIDE);
  const others = [
    write('OpenInference', { ...WIDE, vocabulary: 'openinference' }),
    write('pasted passages', { ...WIDE, retrieves: true }),
    write('400 turns', { ...WIDE, agents: 1, turns: 400 }),
  ];
  for (const { file, label } of [wide, ...others]) {
    compare(`Open ${label}`, [...BARE, file], [CLI, 'inspect', file], 3);
  }
  // Edges are recovered on first use, so their cost shows under ranking.
  compare(`Rank ${wide.label}`, [...BARE, wide.file], [CLI, 'localize', wide.file], 4);
  const tenth = write('tenth', { ...WIDE, agents: WIDE.agents / 10 });
  compare(
    'Rank it, against a tenth of it',
    [CLI, 'localize', tenth.file],
    [CLI, 'localize', wide.file],
    10,
  );
  const tiny = write('tiny', { ...WIDE, agents: 1, turns: 1 });
  compare(
    'Start and open 4 spans, against `node -e 0`',
    ['-e', '0'],
    [CLI, 'inspect', tiny.file],
    3,
    10,
  );
} finally {
  fs.rmSync(folder, { recursive: true });
}
