import type { Estimate } from '../../reports/finding';
import type { RerunEvent } from '../investigate';
import {
  choiceOption,
  countOption,
  type InputOf,
  listOption,
  safe,
  switchOption,
} from '../operation';
import { type Host, pathsInput, rerunInput, toolsOption } from '../options';

export const REPLAY_ONLY =
  'A command or a runner repeats one task, and these runs are of many. Replay them instead, or give one run to localize or fix.';

export const triageInput = {
  ...pathsInput,
  baseline: safe(listOption('PATH', 'an earlier evaluation of the same tasks, to compare with')),
  groupBy: safe(
    choiceOption(['step', 'meaning'], 'how to group (default: by meaning, given a judge model)'),
  ),
  ...rerunInput,
  rerunner: {
    ...rerunInput.rerunner,
    info: { ...rerunInput.rerunner.info, kinds: ['replay'], whyOnlyThese: REPLAY_ONLY },
  },
  tools: toolsOption,
  budget: safe(
    countOption('the most re-runs (default: 100, and 7 more for each failure, up to 1,000)'),
  ),
  resume: safe(switchOption('go on from the latest matching run, repeating nothing')),
};

export type TriageInput = InputOf<typeof triageInput>;
export type TriageOptions = Omit<TriageInput, 'paths'> & Host<TriageEvent>;

export const defaultBudget = (failures: number) => Math.min(1000, 100 + 7 * failures);

/** What a triage will use and may cost, known before anything is sent. */
export interface TriagePlan extends Estimate {
  runs: number;
  failed: number;
  /** The model that judges or groups runs, and the most runs that it reads. */
  reader?: { model: string; runs: number; tokens: number };
  /** The models and endpoints of the replays. Absent where nothing is re-run. */
  rerunner?: string;
  judge?: string;
  /** The baseline's models, where undoing a change would send requests to them. */
  earlierModels?: string[];
  /** The failed runs that can be replayed and judged. */
  provable: number;
  expectedReruns: number;
  budget: number;
  mostRuns: number;
  approximations: string[];
  /** Some of the replayed calls did not record their tools. */
  takesTools?: boolean;
}

export type TriageEvent =
  | { type: 'read'; done: number; total: number }
  | { type: 'plan'; plan: TriagePlan }
  | { type: 'stage'; text: string }
  | RerunEvent;
