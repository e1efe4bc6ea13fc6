import * as v from 'valibot';
import type { SearchEvent } from '../../fix/search';
import type { Spent } from '../../reports/finding';
import { againstOption } from '../good-runs';
import type { RerunEvent } from '../investigate';
import { localizeInput, type ProofPlan } from '../localize/options';
import {
  countOption,
  type InputOf,
  listOption,
  safe,
  switchOption,
  textOption,
} from '../operation';
import type { Host } from '../options';
import { verifyInput, type VerifyPlan } from '../verify/options';
import type { OtherRuns } from '../../experiment/other-runs';
import type { LocalizeSettings } from '../localize/settings';
import type { TriageGroup } from '../../reports/triage';
import type { OpenedTrace } from '../open';

export const DEFAULT_BUDGET = 120;

/** What is left out comes from the trace's latest saved proof. */
export const fixInput = {
  ...localizeInput,
  run: verifyInput.run,
  sources: verifyInput.sources,
  budget: safe(countOption(`the most re-runs (default: ${DEFAULT_BUDGET}, more with good runs)`)),
  try: safe(listOption('TEXT', 'a wording to replace the cause, or else to end the prompt')),
  tryModel: listOption('NAME', 'another model to try, at the same endpoint'),
  reword: switchOption('ask the analysis model for wordings, even where no model judges'),
  group: safe(textOption('ID', 'repair this group of triage, and count the runs that are cured')),
  against: againstOption,
  write: switchOption('make the edit, if it cures the failure and breaks no good run'),
};

export type FixOptions = Omit<InputOf<typeof fixInput>, 'file'> & Host<FixEvent>;

/** With what triage knows of a group. */
export type GroupOptions = FixOptions & {
  /** The group's other runs. */
  failedRuns?: OtherRuns;
  /** The good runs of the same evaluation. */
  beside?: OpenedTrace[];
  /** What was proven on this very run. */
  proof?: Pick<TriageGroup, 'cause' | 'regression'>;
};

/** What a resumed search needs besides a proof's settings. */
export const savedAsksSchema = v.object({
  ...v.pick(v.object(fixInput), ['try', 'tryModel', 'against', 'reword', 'group']).entries,
  isCauseKnown: v.boolean(),
});

/** Whether a judge can call an output right, and not only different. */
export const tellsRight = (judge: LocalizeSettings['judge']) =>
  judge.type !== 'changed' && (judge.type !== 'patterns' || judge.goodIf !== undefined);

/** What a search will use and may cost, known before anything is sent or run. */
export interface FixPlan
  extends VerifyPlan, Pick<ProofPlan, 'runsTools' | 'approximations' | 'takesTools'> {
  /** The model that is asked for wordings, and how often at most. */
  writer?: { model: string; mostWordings: number };
  /** False where a saved proof makes that search needless. */
  searchesForCause: boolean;
  writes: boolean;
}

export type FixEvent = { type: 'plan'; plan: FixPlan } | RerunEvent | (SearchEvent & Spent);
