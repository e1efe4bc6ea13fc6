import { compare } from '../experiment/comparison';
import { canProveAgainst } from '../experiment/effect';
import { type Investigation, Stopped } from '../experiment/investigation';
import type { RerunnerTraits } from '../experiment/rerunners/traits';
import type { RootCause, Tally } from '../reports/localize';
import type { Verification, VerifiedEdit, VerifyReason } from '../reports/verification';
import type { Change } from '../trace/change';
import type { Span, Trace } from '../trace/model';
import { reportOf } from './report';
import { undoing } from './undo';
import { texts } from '../reports/finding';
import { type OtherRuns, type OtherRunsResult, tryOnOtherRuns } from '../experiment/other-runs';

/** An edit to try on a recorded failure. */
export interface Trial {
  at: Span;
  traits: RerunnerTraits;
  recordedOutput: string;
  /** Set where the trace was recorded from a command. */
  recordedCommand?: string;
  /** The edit as a Change, and as places in the source. */
  change: Change;
  edits: VerifiedEdit[];
  /** With the edit as it fits their prompts. Those not asked for are tried only after a cure. */
  goodRuns?: OtherRuns & { change: Change; areAsked: boolean };
  /** How the failure came out before any edit. */
  saved?: Tally;
  isCase: boolean;
  deterministic: boolean;
  causes: RootCause[];
  warnings: string[];
  /** Why the agent may not send the wording that is tried. With any, it is never called fixed. */
  doubts: string[];
  /** Why a re-run is not of the recorded input and model. */
  checkScenario?: (rerun: Trace) => Promise<string[]>;
  /** What that check found before the run was resumed. */
  strayed?: string[];
}

/** Its key in the journal. A saved re-run has no trace left to check. */
export const OTHER_SCENARIO = 'other scenario';

class OtherScenario extends Error {}

export async function verifyEdit(
  trial: Trial,
  investigation: Investigation,
): Promise<Verification> {
  const { at, traits, deterministic, goodRuns } = trial;
  const control = controlOf(trial);
  const change = traits.readsSource === 'always' ? {} : trial.change;
  let strayed = trial.strayed ?? [];
  let reason: VerifyReason;
  let good: OtherRunsResult | undefined;
  try {
    const comparison = { at, change, control, deterministic };
    const effect = await compare(
      investigation,
      {
        ...comparison,
        settings: (arm) => ({
          // A runner may read the edited source itself, and an agent may never send the edit.
          mayMatchNothing: arm === 'control' || traits.readsSource === 'maybe',
          gistOf: arm === 'plain' ? trial.checkScenario : undefined,
          async judge({ gist: value = [] }, byOutput) {
            const judgement = await byOutput();
            // A failure that is still there is an answer on any input.
            if (value.length > 0 && judgement?.outcome !== 'same') {
              const note = () => Promise.resolve({ value, tokens: 0 });
              strayed = await investigation.once(OTHER_SCENARIO, texts, note);
            }
            return judgement;
          },
        }),
      },
      () => {
        if (strayed.length > 0) throw new OtherScenario();
      },
    );
    reason = traits.readsSource === 'never' ? ofReplay(effect, trial) : effect;
    if (goodRuns && (goodRuns.areAsked || reason === 'fixed'))
      good = await tryOnOtherRuns(investigation, goodRuns, goodRuns.change, { deterministic });
    if (good?.counts.open) investigation.signal?.throwIfAborted();
  } catch (error) {
    await investigation.idle();
    if (investigation.signal?.aborted) reason = 'cancelled';
    else if (error instanceof OtherScenario) reason = 'other_scenario';
    else if (error instanceof Stopped) reason = 'undecided';
    else throw error;
  }
  const warnings = [...investigation.warnings, ...trial.warnings];
  const known = { ...trial, warnings, doubts: [...trial.doubts, ...strayed] };
  return reportOf(
    known,
    reason,
    investigation.records,
    'saved' in control ? control.saved : undefined,
    good,
  );
}

/**
 * A replay can always send the old wording again. An agent's source is edited, so its saved runs
 * stand in, and failing those the proxy undoes the edit. A case spends nothing on controls.
 */
function controlOf({ saved = { same: 0, fixed: 0, other: 0 }, ...trial }: Trial) {
  const { replace = [] } = trial.change;
  const isReplay = trial.traits.readsSource === 'never';
  const prefersSaved = (trial.isCase || !isReplay) && canProveAgainst(saved, trial.deterministic);
  if (prefersSaved || replace.length === 0) return { saved };
  return { change: isReplay ? {} : { replace: undoing(replace) } };
}

/** A replay speaks only for the edits that it sent, and only for the call that it repeats. */
function ofReplay(reason: VerifyReason, { causes, edits }: Trial): VerifyReason {
  if (edits.length === 0) return reason === 'still_fails' ? reason : 'nothing_edited';
  const steersEarlierCall = causes
    .flatMap(({ judged_on, pieces }) => (judged_on === 'choice' ? pieces : []))
    .some(({ text }) => edits.some(({ before }) => before.includes(text.trim())));
  return reason === 'still_fails' && steersEarlierCall ? 'beyond_replay' : reason;
}
