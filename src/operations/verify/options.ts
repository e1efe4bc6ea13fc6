import * as v from 'valibot';
import { againstOption, type GoodRunsPlan } from '../good-runs';
import type { RerunEvent } from '../investigate';
import { type InputOf, option, safe, textOption } from '../operation';
import { budgetOption, type Host, rerunInput, toolsOption, traceInput } from '../options';
import { type SourceEdit, sourceSnapshotSchema } from '../source/edits';
import type { Estimate } from '../../reports/finding';

export const DEFAULT_BUDGET = 40;

/** What is left out comes from the trace's latest localize run, or from the regression case. */
export const verifyInput = {
  ...traceInput,
  run: safe(textOption('ID', "the localize run to go by (default: the trace's latest proof)")),
  at: safe(textOption('SPAN', "the wrong call (default: that run's, or the step that went wrong)")),
  ...rerunInput,
  tools: toolsOption,
  against: againstOption,
  budget: budgetOption(DEFAULT_BUDGET),
  /** With `if_saved`, a failure that has no matching run starts a new one. */
  resume: safe(
    option(v.union([v.boolean(), v.literal('if_saved')]), {
      help: 'go on from the latest run of the same source and model, repeating nothing',
    }),
  ),
  /** The source as it was before the edit. With no saved run, git's last commit stands in. */
  sources: v.optional(sourceSnapshotSchema),
};

export type VerifyOptions = Omit<InputOf<typeof verifyInput>, 'file'> & Host<VerifyEvent>;

/** What a verification will use and may cost, known before anything is sent or run. */
export interface VerifyPlan extends Estimate {
  /** The model and endpoint, command or file that will run. */
  rerunner: string;
  judge: string;
  /** Where commands run. */
  workspace: string;
  /** Whether a re-run runs the user's own code, with all its effects. */
  runsCode: boolean;
  budget: number;
  /** For an edit that works, on a model that answers consistently. 0 means that none will be made. */
  expectedReruns: number;
  /** The budget, plus the re-runs that may fail or go unjudged outside it. */
  mostRuns: number;
  edits: SourceEdit[];
  goodRuns?: GoodRunsPlan;
  /** Changes to the source that a replay cannot follow. */
  problems: string[];
  /** The commands and modules that a saved file names, and that run only with consent. */
  needsConsent: string[];
}

export type VerifyEvent = { type: 'plan'; plan: VerifyPlan } | RerunEvent;
