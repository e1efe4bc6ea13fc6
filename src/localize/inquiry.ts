import type { FinderName, RerunRecord } from '../findings/localize-report';
import type { Span } from '../trace/model';
import type { Piece } from '../trace/piece';
import { createTrials, type Trials } from './belief/trials';
import type { ErrorBudget } from './evidence';
import { finders } from './finders';
import type { Finding } from './finders/finder';
import { type Experiment, type Lab, NOT_APPLIED } from './lab';
import { reproduces } from './proof/baseline';
import type { Hunt, Reading, UnitSet } from './proof/hunt';
import type { Ranked } from './rank';
import type { Targets } from './targets';

/** One question for the re-runs: which of these targets, at this step, decides the outcome? */
export interface Inquiry extends Pick<Experiment, 'judge' | 'firstReplyOnly'> {
  at: Span;
  targets: Targets;
  /** What counts as success: a right answer, any other outcome, or a different tool choice. */
  goal: 'fixes' | 'changes' | 'new_choice';
}

export interface Bench {
  lab: Lab;
  errorBudget: ErrorBudget;
  finder: FinderName;
  samples: number;
  deterministic: boolean;
  signal?: AbortSignal;
  suspects: readonly Ranked[];
  pathFrom: (spanId: string) => string[];
  /** Told of each search as it begins, so that one cut short can say what it still needs. */
  onHunt(hunt: Hunt, record: Trials): void;
}

export interface Cause {
  inquiry: Inquiry;
  pieces: Piece[];
  /** The fresh runs of its confirmation. */
  changed: RerunRecord[];
  unchanged: RerunRecord[];
  isSourceOfClaim?: boolean;
  /** The hunt was for a fix, but could show only that the failure goes. */
  onlyChanges?: boolean;
  /** The cause that was found to bring this one about. */
  follows?: Cause;
}

export type Answer =
  | { type: 'cause'; cause: Cause }
  | { type: Exclude<Finding['type'], 'confirmed'> | 'not_reproduced'; lostWithout: Piece[] };

function readingOf(
  { outcome, problem, new_choice }: RerunRecord,
  goal: Inquiry['goal'],
): Reading | undefined {
  // What never reached the model cannot have swayed it. The report still calls it untested.
  if (outcome === null) return problem === NOT_APPLIED ? 'same' : undefined;
  if (goal === 'new_choice') return new_choice ? 'fixed' : outcome;
  return goal === 'changes' && outcome === 'other' ? 'fixed' : outcome;
}

export async function inquire(inquiry: Inquiry, bench: Bench): Promise<Answer> {
  const { at, targets, goal, judge, firstReplyOnly } = inquiry;
  if (targets.units.length === 0) return { type: 'nothing', lostWithout: [] };
  const confirming = new Map<UnitSet, Pick<Cause, 'changed' | 'unchanged'>>();
  const hunt: Hunt = {
    units: targets.units,
    groups: targets.groups,
    deterministic: bench.deterministic,
    async run(units, purpose, alongside) {
      const { change, removed, restored } = targets.experimentFor(units);
      const compared = alongside ? targets.experimentFor(alongside).change : change;
      const liveFrom = purpose === 'baseline' ? undefined : compared;
      const description = { at: at.id, purpose, removed, restored };
      const record = await bench.lab.run({ description, change, judge, liveFrom, firstReplyOnly });
      if (!alongside) return readingOf(record, goal);
      const runs = confirming.get(alongside) ?? { changed: [], unchanged: [] };
      confirming.set(alongside, runs);
      if (purpose === 'confirm') runs.changed.push(record);
      if (units.length === 0) runs.unchanged.push(record);
      return record.outcome === null ? undefined : readingOf(record, goal);
    },
  };
  const record = createTrials(targets.units.length);
  bench.onHunt(hunt, record);
  if (!(await reproduces(hunt, record))) return { type: 'not_reproduced', lostWithout: [] };

  const suspects = bench.suspects
    .map(({ piece }) => ({ units: targets.unitsIn(piece), path: bench.pathFrom(piece.spanId) }))
    .filter(({ units }) => units.length > 0);
  const { errorBudget, samples } = bench;
  const finding = await finders[bench.finder]({ hunt, record, errorBudget, samples, suspects });
  if (finding.type === 'confirmed') {
    const runs = confirming.get(finding.units) ?? { changed: [], unchanged: [] };
    const { units, onlyChanges } = finding;
    return {
      type: 'cause',
      cause: { inquiry, pieces: targets.piecesFor(units), onlyChanges, ...runs },
    };
  }
  return { type: finding.type, lostWithout: targets.piecesFor(neverSpared(record, targets)) };
}

/** The units whose every removal lost the task. */
function neverSpared({ trials }: Trials, { units }: Targets): UnitSet {
  return [...units.keys()].filter((unit) => {
    const removals = trials.filter(({ isChanged }) => isChanged[unit]);
    return removals.length > 0 && removals.every(({ same }) => same === 0);
  });
}
