// Which other failed runs a proven cure also cures.
import { FALSE_CONFIRMATION_BOUND } from '../experiment/evidence';
import { confirmFlip, isFlipped, type RunProbe, rerunProbe } from '../experiment/flip';
import type { Investigation } from '../experiment/investigation';
import { type RecordedRun, touchedCalls } from '../experiment/recorded-runs';
import type { Change } from '../trace/change';

/** Apart from the rounds that a confirmation uses, so that no cache answers it from one of those. */
const CONTROL_ROUND = 99;

interface Cure {
  change: Change;
  /** Every unchanged re-run of its proof failed again. */
  wasSteady: boolean;
  /** Which of the runs that it seems to cure are least like the run of its proof. */
  doubtful: (cured: RecordedRun[]) => RecordedRun[];
}

/**
 * Each run is re-run once with the cure, and once ever without. While every such control fails
 * again, that pair decides: however flaky the runs are, under 0.37 of them are then expected to be
 * counted by chance. Such a run is seldom like the others, so the least like are confirmed anyway.
 * Once one of those or a control shows chance at work, each run needs a confirmation of its own.
 */
export function createSpreader(investigation: Investigation, deterministic: boolean) {
  const failsAgain = new Map<RecordedRun, boolean>();
  let isFlaky = false;

  async function control(probe: RunProbe): Promise<void> {
    if (isFlaky || failsAgain.has(probe.run)) return;
    const record = await rerunProbe(investigation, probe, deterministic ? 0 : CONTROL_ROUND, true);
    failsAgain.set(probe.run, record.outcome === 'same');
  }

  return async function spread(
    { change, wasSteady, doubtful }: Cure,
    runs: RecordedRun[],
    onDecided: (run: RecordedRun, isCured: boolean) => void,
  ): Promise<void> {
    isFlaky ||= !wasSteady;
    const probes = runs.flatMap((run) => {
      const [at] = touchedCalls(run, change, 1);
      if (!at) onDecided(run, false);
      return at ? { run, at, change, wasGood: false } : [];
    });
    const looks = await Promise.all(probes.map((probe) => rerunProbe(investigation, probe)));
    const cured = probes.filter((probe, at) => {
      const look = looks[at];
      if (look?.outcome && !isFlipped(probe, look)) onDecided(probe.run, false);
      return look && isFlipped(probe, look);
    });
    if (cured.length === 0) return;
    await Promise.all(probes.map(control));
    isFlaky ||= [...failsAgain.values()].includes(false);
    const threshold = 1 / FALSE_CONFIRMATION_BOUND;
    const doubted = doubtful(cured.map(({ run }) => run));
    const isDoubted = ({ run }: RunProbe) => doubted.includes(run);
    for (const probe of cured.sort((a, b) => Number(isDoubted(b)) - Number(isDoubted(a)))) {
      const flip =
        isFlaky || isDoubted(probe)
          ? await confirmFlip(investigation, probe, { threshold, deterministic })
          : 'flipped';
      isFlaky ||= flip !== 'flipped';
      if (flip !== 'open') onDecided(probe.run, flip === 'flipped');
    }
  };
}
