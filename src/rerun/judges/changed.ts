import type { Judge } from '../../findings/experiment';
import { saysTheSame } from '../../trace/sameness';

/** Tells only whether the outcome changed, by its words and with no model. */
export function changedJudge(original: string): Judge {
  return {
    showsFixes: false,
    judge: (output) =>
      Promise.resolve({ outcome: saysTheSame(original, output) ? 'same' : 'other' }),
  };
}
