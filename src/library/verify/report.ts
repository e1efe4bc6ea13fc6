import type { Outcome } from '../../findings/experiment';
import type { RerunRecord, Tally } from '../../findings/localize-report';
import type { Verification, VerifiedEdit, VerifyReason } from '../../findings/verification';
import { VERIFY_SUMMARIES } from '../../runs/verification-text';
import type { Change } from '../../trace/change';
import { plural } from '../../trace/words';
import { recordedOutput } from '../judge';
import { tallyOf } from './decide';
import { subjectOf } from './failure';
import type { Failure } from './failure';
import { adviceFor } from './notes';

/** Two arms to compare: the run with the edit, and the run without it or its saved outcomes. */
export interface Trial {
  edited: Change;
  unedited: { change: Change } | { saved: Tally };
  edits: VerifiedEdit[];
  warnings: string[];
  budget: number;
  /** Narrows what the re-runs decided, where they did not try the source as it is. */
  qualify?: (reason: VerifyReason) => VerifyReason;
  /** What was tried, where it is not the user's own edit. */
  title?: string;
}

export function outcomesOf({ unedited }: Trial, records: readonly RerunRecord[]) {
  const arm = (purpose: RerunRecord['purpose']): Outcome[] =>
    records.flatMap((record) =>
      record.purpose === purpose && record.outcome ? [record.outcome] : [],
    );
  return {
    edited: arm('confirm'),
    unedited: 'saved' in unedited ? unedited.saved : arm('control'),
  };
}

const TYPICAL: Partial<Record<VerifyReason, Outcome>> = {
  fixed: 'fixed',
  still_fails: 'same',
  only_changed: 'other',
};

export function reportOf(
  failure: Failure,
  trial: Trial,
  reason: VerifyReason,
  records: readonly RerunRecord[],
): Verification {
  const subject = subjectOf(failure);
  const { edited, unedited } = outcomesOf(trial, records);
  const judged = records.filter(({ purpose, outcome }) => purpose === 'confirm' && outcome);
  const typical = judged.find(({ outcome }) => outcome === TYPICAL[reason]) ?? judged[0];
  const lost = records.filter(({ outcome }) => !outcome);
  const losses =
    lost[0] && `${plural(lost.length, 're-run')} had no outcome. ${lost[0].problem ?? ''}`;
  return {
    fixed: reason === 'fixed' ? true : reason === 'still_fails' ? false : null,
    reason,
    summary: [trial.title, VERIFY_SUMMARIES[reason]].filter(Boolean).join(' '),
    reruns: records.length - lost.length,
    tokens: records.reduce((sum, { tokens }) => sum + tokens, 0),
    reach: subject.reach,
    evidence: {
      edited: tallyOf(edited),
      unedited: tallyOf(unedited),
      unedited_from: 'saved' in trial.unedited ? 'saved_runs' : 'fresh_runs',
    },
    edits: trial.edits,
    old_output: recordedOutput(subject),
    new_output: typical?.output ?? null,
    approximations: [...new Set(records.flatMap(({ approximations = [] }) => approximations))],
    warnings: [
      ...trial.warnings,
      ...adviceFor(reason, tallyOf(unedited)),
      ...(losses ? [losses] : []),
      ...failure.opened.warnings,
    ],
  };
}
