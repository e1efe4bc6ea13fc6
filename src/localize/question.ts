import type { FinderName, RerunRecord } from '../reports/localize';
import type { Span } from '../trace/model';
import type { Piece } from '../trace/piece';
import { givesUp } from '../trace/sameness';
import { createTrials, type Trials } from './belief/trials';
import type { ErrorBudget } from '../experiment/evidence';
import { finders } from './finders';
import type { FinderResult } from './finders/finder';
import { type Experiment, NOT_APPLIED } from '../experiment/experiment';
import type { Investigation } from '../experiment/investigation';
import { reproduces } from './proof/baseline';
import type { SearchSpace, Reading, UnitSet } from './proof/search-space';
import type { Ranked } from './rank';
import type { Targets } from './targets';
import type { Trial } from './belief/trials';
import { variationOf } from '../experiment/variation';
import { combined } from '../trace/change';
import { isUnstable } from './proof/stability';

/** One question for the re-runs: which of these targets, at this step, decides the outcome? */
export interface Question extends Pick<Experiment, 'judge' | 'firstReplyOnly'> {
  at: Span;
  targets: Targets;
  /**
   * What counts as success: a right answer; a different answer that is not a refusal; anything but
   * the failure; or a tool call that the run had not made.
   */
  goal: 'fix' | 'other_answer' | 'any_change' | 'new_choice';
}

export interface SearchContext {
  investigation: Investigation;
  errorBudget: ErrorBudget;
  finder: FinderName;
  samples: number;
  deterministic: boolean;
  lanes?: number;
  suspects: readonly Ranked[];
  pathFrom: (spanId: string) => string[];
  /** Told of each search as it begins, so that one cut short can say what it still needs. */
  onSearch(space: SearchSpace, history: Trials): void;
}

export interface Cause {
  question: Question;
  pieces: Piece[];
  /** The fresh runs of its confirmation. */
  changed: RerunRecord[];
  unchanged: RerunRecord[];
  isSourceOfClaim?: boolean;
  /** The search was for a fix, but could show only that the failure goes. */
  onlyChanges?: boolean;
  /** The cause that was found to bring this one about. */
  follows?: Cause;
}

export type Answer =
  | { type: 'cause'; cause: Cause }
  | {
      type: Exclude<FinderResult['type'], 'confirmed'> | 'not_reproduced' | 'unstable';
      lostWithout: Piece[];
      /** Pieces that are not cleared, because no re-run without them had an outcome. */
      untested?: Piece[];
    };

/** To a finder, `fixed` is whatever the goal is. */
function readingOf(record: RerunRecord, goal: Question['goal']): Reading | undefined {
  const { outcome, output, new_choice } = record;
  if (outcome !== 'other') return outcome ?? undefined;
  const isMet = { fix: false, other_answer: !givesUp(output), any_change: true, new_choice }[goal];
  return isMet ? 'fixed' : 'other';
}

/** The search for a question, and the runs of the confirmation that it began last. */
function spaceFor({ at, targets, goal, judge, firstReplyOnly }: Question, context: SearchContext) {
  const confirmation: Pick<Cause, 'changed' | 'unchanged'> = { changed: [], unchanged: [] };
  const space: SearchSpace = {
    units: targets.units,
    groups: targets.groups,
    deterministic: context.deterministic,
    lanes: context.lanes,
    beginConfirmation: () => Object.assign(confirmation, { changed: [], unchanged: [] }),
    async run(units, purpose, pair) {
      const { change, removed, restored } = targets.experimentFor(units);
      const compared = pair ? targets.experimentFor(pair.candidate).change : change;
      const liveFrom = purpose === 'baseline' ? undefined : compared;
      const description = { at: at.id, purpose, removed, restored, variation: pair?.variation };
      const idle = targets.experimentFor(pair?.idle ?? []).change;
      const variation = pair?.variation
        ? combined(idle, variationOf(at.call?.request, combined(compared, idle), pair.variation))
        : undefined;
      const experiment = { description, change, judge, liveFrom, variation, firstReplyOnly };
      const record = await context.investigation.run(experiment);
      if (purpose === 'confirm') confirmation.changed.push(record);
      if (purpose === 'control' && units.length === 0) confirmation.unchanged.push(record);
      // What never reached the model cannot have swayed it. The report still calls it untested.
      if (purpose === 'search' && record.problem === NOT_APPLIED) return 'same';
      return readingOf(record, goal);
    },
  };
  return { space, confirmation };
}

export async function answerTo(question: Question, context: SearchContext): Promise<Answer> {
  const { targets } = question;
  if (targets.units.length === 0) return { type: 'nothing', lostWithout: [] };
  const { space, confirmation } = spaceFor(question, context);
  const history = createTrials(targets.units.length);
  context.onSearch(space, history);
  if (!(await reproduces(space, history))) return { type: 'not_reproduced', lostWithout: [] };

  const suspects = context.suspects
    .map(({ piece }) => ({ units: targets.unitsIn(piece), path: context.pathFrom(piece.spanId) }))
    .filter(({ units }) => units.length > 0);
  const { errorBudget, samples } = context;
  const finding = await finders[context.finder]({ space, history, errorBudget, samples, suspects });
  if (finding.type !== 'confirmed') {
    return {
      type: (await isUnstable(space, history))
        ? 'unstable'
        : hasOpenQuestion(history)
          ? 'undecided'
          : finding.type,
      lostWithout: targets.piecesFor(neverSpared(history, targets)),
      untested: targets.piecesFor(neverJudged(history, targets)),
    };
  }
  const { units, onlyChanges } = finding;
  const cause = { question, pieces: targets.piecesFor(units), onlyChanges, ...confirmation };
  return { type: 'cause', cause };
}

const isLost = ({ same, fixed, other, unjudged }: Trial) => same + fixed + other === unjudged;

/** A lost re-run might have been the cure, unless the failure stayed with even more removed. */
function hasOpenQuestion({ trials }: Trials): boolean {
  const isCleared = ({ changed }: Trial) =>
    trials.some(({ same, isChanged }) => same > 0 && changed.every((unit) => isChanged[unit]));
  return trials.some((trial) => isLost(trial) && !isCleared(trial));
}

function neverJudged({ trials }: Trials, { units }: Targets): UnitSet {
  return [...units.keys()].filter((unit) => {
    const removals = trials.filter(({ isChanged }) => isChanged[unit]);
    return removals.length > 0 && removals.every(isLost);
  });
}

/** Pieces that the task needs: without one, the model could not answer. */
function neverSpared({ trials }: Trials, { units }: Targets): UnitSet {
  return [...units.keys()].filter((unit) => {
    const removals = trials.filter(({ isChanged }) => isChanged[unit]);
    const wasJudged = removals.some(({ fixed, other, unjudged }) => fixed + other > unjudged);
    return wasJudged && removals.every(({ same }) => same === 0);
  });
}
