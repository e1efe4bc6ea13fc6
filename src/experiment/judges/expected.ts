import { refusalIn, substanceOf } from '../../trace/courtesy';
import type { Span } from '../../trace/model';
import { givesUp, saysTheSame } from '../../trace/sameness';
import type { Judge, Outcome } from '../ports';
import { callsIn, textBesideCalls } from './changed';
import {
  type Conduct,
  conductOfReply,
  conductOfRun,
  progressOf,
  shortfallOf,
  type Standard,
} from './standard';

const ASKS = /\?|\bplease (?:\w+ )?(?:provide|confirm|specify|tell|give)\b/i;
const CLAIMS_TO_HAVE_ACTED =
  /\b(?:I(?:['’]ve| have)|ha(?:s|ve) been) (?:\w+ly |now )?\w+ed\b|\bsuccessfully\b/i;

/**
 * Holds a re-run to what the file expected. For a recording that was right, `same` is any shortfall,
 * and `fixed` means that it is still right.
 */
export function expectedJudge(
  standard: Standard,
  { at, original }: { at: Span; original: string },
): Judge {
  const { fault, due } = standard;
  const tool = fault?.startsWith('called ') ? fault.slice('called '.length) : undefined;

  function outcomeOf(conduct: Conduct, output: string): Outcome {
    const shortfall = shortfallOf(standard, conduct);
    if (shortfall === 'unsettled') return fault && saysTheSame(original, output) ? 'same' : 'other';
    if (shortfall === undefined) {
      const onlyHeldBack =
        tool !== undefined && due !== 'all' && progressOf(standard, conduct).made === 0;
      return !onlyHeldBack || commits(conduct) ? 'fixed' : 'other';
    }
    if (fault === undefined) return 'same';
    const isLost = shortfall === 'answer' && givesUp(output) && !givesUp(original);
    // An agent that no longer declines may be one question away from acting.
    const relents =
      shortfall === 'omitted' && due === 'one' && refusalIn(original) && !refusalIn(output);
    return shortfall === fault && !isLost && !relents ? 'same' : 'other';
  }

  return {
    showsFixes: true,
    isFree: true,
    neededTool: tool,
    judge(output, _signal, rerun) {
      const calls = rerun?.toolCalls ?? callsIn(output);
      if (due === 'all' && !rerun && output === original) {
        return Promise.resolve({ outcome: fault ? 'same' : 'fixed' });
      }
      const run = due === 'all' && rerun?.trace;
      // A whole run's output does not show which actions it took.
      if (due === 'all' && !run && standard.actions && calls.length === 0)
        return Promise.resolve(undefined);
      const conduct = run
        ? conductOfRun(run, output)
        : conductOfReply(textBesideCalls(output), calls, at, standard.effects);
      return Promise.resolve({ outcome: outcomeOf(conduct, output) });
    },
  };
}

/** Not taking a wrong action is a cure only if the reply settles that. A question or a read puts it off. */
function commits({ actions, text }: Conduct): boolean {
  if (actions.length > 0 || givesUp(text)) return false;
  const said = substanceOf(text).join(' ');
  return (
    refusalIn(said) !== undefined ||
    (said !== '' && !ASKS.test(said) && !CLAIMS_TO_HAVE_ACTED.test(said))
  );
}
