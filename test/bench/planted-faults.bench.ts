// How often the offline signals put a planted fault first, and alarm on a healthy run.
import { rankBySignals } from '../../src/diagnose/signals';
import { PLANTED_KINDS } from '../unit/signals/planted-runs';

const RUNS = 200;
/** The unit tests use the seeds below this one. */
const FIRST_SEED = 1000;

console.log(`${RUNS} seeded runs of each kind.\n`);
console.log('| Planted | First | First three | First, with its fix type | Any alarm |');
console.log('|---|--:|--:|--:|--:|');
for (const { name, fixType, plant } of PLANTED_KINDS) {
  const runs = Array.from({ length: RUNS }, (_, index) => {
    const { trace, culprit } = plant(FIRST_SEED + index);
    const ranking = rankBySignals(trace);
    return { ranking, place: ranking.findIndex(({ spanId }) => spanId === culprit) };
  });
  const share = (holds: (run: (typeof runs)[number]) => boolean) =>
    `${((100 * runs.filter(holds).length) / RUNS).toFixed(1)}%`;
  const found = [
    share(({ place }) => place === 0),
    share(({ place }) => place >= 0 && place < 3),
    share(({ place, ranking }) => place === 0 && ranking[0]?.fixType === fixType),
  ];
  const alarms = share(({ ranking }) => ranking.some(({ alarming }) => alarming));
  console.log(`| ${[name, ...(fixType ? found : ['', '', '']), alarms].join(' | ')} |`);
}
