import fs from 'node:fs';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';

const SOURCE = `
const fs = require('node:fs');
const { monitorEventLoopDelay } = require('node:perf_hooks');
exports.activate = () => {
  const delay = monitorEventLoopDelay({ resolution: 5 });
  delay.enable();
  setInterval(() => {
    const line = JSON.stringify({ at: Date.now(), pauseMs: delay.max / 1e6 });
    fs.appendFile(REPORT, line + '\\n', () => {});
    delay.reset();
  }, 500);
};`;

/** A second extension, which shares the extension host and reports how long its thread stalls. */
export async function packagePauseProbe(folder: string) {
  const report = path.join(folder, 'pauses.jsonl');
  const vsix = path.join(folder, 'probe.vsix');
  const manifest = {
    name: 'pause-probe',
    publisher: 'culprit',
    version: '0.0.1',
    engines: { vscode: '^1.101.0' },
    main: 'probe.js',
    files: ['probe.js'],
    activationEvents: ['onStartupFinished'],
  };
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(report, '');
  fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify(manifest));
  fs.writeFileSync(path.join(folder, 'probe.js'), SOURCE.replace('REPORT', JSON.stringify(report)));
  await createVSIX({
    cwd: folder,
    packagePath: vsix,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });

  function longestPauseSince(time: number) {
    const lines = fs.readFileSync(report, 'utf8').trim().split('\n');
    const pauses = lines.map((line) => JSON.parse(line)).filter(({ at }) => at > time);
    if (pauses.length === 0) throw new Error('The probe reported nothing.');
    return Math.max(...pauses.map(({ pauseMs }) => pauseMs));
  }
  return { vsix, longestPauseSince };
}
