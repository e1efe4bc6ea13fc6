// Triage of 10,000 runs in many files, against a bare read and JSON.parse of each.
import fs from 'node:fs';
import path from 'node:path';
import { deskRun, NOTES } from '../support/cinema';
import { CLI } from '../support/cli';
import { toolCall } from '../support/scripted-model';
import { assistant, calling, result, user } from '../support/transcripts';
import { compare, folder, HEADER } from './against-floor';

const RUNS = 10_000;
const BARE = `for (const name of require("fs").readdirSync(process.argv[1]))
  JSON.parse(require("fs").readFileSync(process.argv[1] + "/" + name, "utf8"))`;

/** Conversations of 25 messages, a quarter of which fail. `rows` sets the size of each tool result. */
function write(files: number, rows: number) {
  const home = path.join(folder, `${files}-${rows}`);
  fs.mkdirSync(home);
  let bytes = 0;
  for (let file = 0; file < files; file += 1) {
    const runs = Array.from({ length: RUNS / files }, (_, at) => {
      const task = file * (RUNS / files) + at;
      const run = deskRun(task, task % 4 === 0 ? NOTES.birthday : NOTES.plain);
      const turns = [0, 1, 2, 3, 4].flatMap((turn) => [
        calling(toolCall(`c${turn}`, 'list_shows', { day: turn })),
        result(
          `c${turn}`,
          JSON.stringify(
            Array.from({ length: rows }, (_, row) => ({
              show: `${task}-${turn}-${row}`,
              hall: row % 7,
              title: 'The Long Way Round the Lake',
            })),
          ),
        ),
        assistant(`There are ${rows} shows on day ${turn}. Would one of those suit you instead?`),
        user(`None of those. What about day ${turn + 1}, for booking ${task}?`),
      ]);
      return { ...run, traj: run.traj.toSpliced(2, 0, ...turns) };
    });
    const text = JSON.stringify(runs);
    bytes += text.length;
    fs.writeFileSync(path.join(home, `${file}.json`), text);
  }
  return { home, label: `${files} files, ${(bytes / 1e6).toFixed(0)} MB` };
}

try {
  console.log(HEADER);
  for (const [files, rows] of [
    [250, 40],
    // Files of the same size, for four times the bodies.
    [1000, 160],
    [5000, 40],
  ]) {
    const { home, label } = write(files, rows);
    compare(label, ['-e', BARE, home], [CLI, 'triage', home], 5, 2);
    fs.rmSync(home, { recursive: true });
  }
} finally {
  fs.rmSync(folder, { recursive: true });
}
