import type { RerunRecord, Tally } from '../reports/localize';
import type { Change } from '../trace/change';
import type { Span } from '../trace/model';
import { type Effect, effectOf } from './effect';
import type { Experiment, Subject } from './experiment';
import type { Investigation } from './investigation';
import type { Outcome } from './ports';
import { variationOf } from './variation';

/** Does a change cure the failure? */
export interface ChangeAndControl {
  at: Span;
  change: Change;
  /** The run without the change: made afresh beside each run with it, or as it was saved. */
  control: { change: Change } | { saved: Tally };
  deterministic: boolean;
  /** The evidence that `fixed` needs, where several comparisons share the bound: see `createErrorBudget`. */
  threshold?: number;
  /** Where the variations' numbers start, so that no cache answers from an earlier comparison. */
  firstVariation?: number;
  /** Set to re-run another recorded run than the investigation's own. */
  subject?: Subject;
  /** More settings for the runs of each arm. The plain ones are those with no variation. */
  settings?: (arm: 'plain' | 'changed' | 'control') => Partial<Experiment>;
}

const MOST_PLAIN_RUNS = 3;

/** Re-runs until the evidence decides. `onRecord` sees each run, in case the budget ends first. */
export async function compare(
  investigation: Investigation,
  comparison: ChangeAndControl,
  onRecord?: (record: RerunRecord) => void,
): Promise<Effect> {
  const { at, change, control, deterministic, threshold, subject, settings } = comparison;
  async function outcomeOf(
    arm: Change,
    purpose: 'confirm' | 'control',
    round = 0,
  ): Promise<Outcome> {
    const number = round && round + (comparison.firstVariation ?? 0);
    for (;;) {
      const record = await investigation.run({
        description: {
          at: at.id,
          purpose,
          removed: [],
          restored: [],
          variation: number || undefined,
        },
        subject,
        change: arm,
        liveFrom: change,
        variation: round ? variationOf(at.call?.request, change, number) : undefined,
        ...settings?.(purpose === 'control' ? 'control' : round ? 'changed' : 'plain'),
      });
      onRecord?.(record);
      if (record.outcome) return record.outcome;
    }
  }

  const edited: Outcome[] = [];
  const fresh: Outcome[] = [];
  const unedited = 'saved' in control ? control.saved : fresh;
  // The plain control is the recorded failure, so it is no fair partner for the plain change.
  const isPaired = (round: number) => 'change' in control && (round > 0 || deterministic);

  /** As many rounds as the lanes hold, and no more than a clean cure still needs. */
  function nextRounds(): number[] {
    const rounds = [edited.length];
    for (;;) {
      const clean = {
        edited: [...edited, ...rounds.map(() => 'fixed' as const)],
        unedited:
          'saved' in control
            ? unedited
            : [...fresh, ...rounds.filter(isPaired).map(() => 'same' as const)],
      };
      const more = [...rounds, edited.length + rounds.length];
      const isFull = more.length + more.filter(isPaired).length > investigation.concurrency;
      if (isFull || effectOf(clean, deterministic, threshold)) return rounds;
      rounds.push(edited.length + rounds.length);
    }
  }

  let effect: Effect | undefined;
  while (!effect) {
    const runs = nextRounds().map((round) =>
      Promise.all([
        outcomeOf(change, 'confirm', round),
        'change' in control && isPaired(round)
          ? outcomeOf(control.change, 'control', round)
          : undefined,
      ]),
    );
    for (const [changed, unchanged] of await Promise.all(runs)) {
      edited.push(changed);
      if (unchanged) fresh.push(unchanged);
    }
    effect = effectOf({ edited, unedited }, deterministic, threshold);
  }

  // What the user will run is the change with no variation, so that must have worked too.
  const plain = edited.slice(0, 1);
  while (effect === 'fixed' && !plain.includes('fixed')) {
    if (plain.length === MOST_PLAIN_RUNS)
      return plain.includes('same') ? 'still_fails' : 'only_changed';
    plain.push(await outcomeOf(change, 'confirm'));
  }
  return effect;
}
