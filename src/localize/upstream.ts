// Where nothing decides a call, it may only have carried on from an earlier one.
import { Stopped } from '../experiment/investigation';
import { lookupIn } from '../trace/lookup';
import type { Piece } from '../trace/piece';
import { wrongStepsOf } from '../trace/steps';
import type { CauseSearch } from './ablate';
import { answerTo, type Cause } from './question';
import { actionReportedBy } from './symptom';
import { type Decision, decisionBehind, questionAbout } from './walk';

const MOST_STEPS = 3;

/** Only steps that the failure is seen to rest on: any other would yield a cause of something else. */
function stepsBehind({ trace, slice }: CauseSearch, needed: Piece[]): Decision[] {
  const { position, span } = lookupIn(trace);
  const reported = actionReportedBy(trace, slice.trigger);
  const faults = wrongStepsOf(trace).flatMap(({ spanId, tool, isFault }) => {
    const call = span(spanId);
    const chose = call?.call?.reply?.toolCalls?.find(({ name }) => name === tool);
    return isFault && call && chose ? [{ call, chose }] : [];
  });
  const decisions = [
    ...(reported ? [{ call: reported.author, chose: reported.request }] : []),
    ...faults,
    // Any answer needs the facts that were looked up, but not the agent's own earlier words.
    ...needed.flatMap(
      (piece) => (piece.host.type === 'assistant' && decisionBehind(trace, piece)) || [],
    ),
  ].filter(
    ({ call }) =>
      call.call && !call.call.replay.historyLost && position(call.id) < position(slice.trigger.id),
  );
  return decisions
    .filter(({ call }, at) => decisions.findIndex((one) => one.call === call) === at)
    .slice(0, MOST_STEPS);
}

/** Searches the calls behind the trigger while the budget lasts. `needed` could not be spared there. */
export async function searchUpstream(
  ablation: CauseSearch,
  needed: Piece[],
): Promise<Cause | undefined> {
  const { trace, slice, context, scoreOf, warn } = ablation;
  for (const decision of stepsBehind(ablation, needed)) {
    const { call, chose } = decision;
    const where = `${call.name} [${call.id}]${chose ? `, which chose ${chose.name}` : ''}`;
    const moved = `Nothing at ${slice.trigger.name} [${slice.trigger.id}] decided it, so the search went on upstream to ${where}.`;
    try {
      const answer = await answerTo(questionAbout(trace, decision, scoreOf), context);
      warn(answer.type === 'cause' ? moved : `${moved} Nothing was confirmed there either.`);
      if (answer.type === 'cause') return answer.cause;
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      warn(`${moved} The budget ended before that was decided. Start there to go on.`);
      break;
    }
  }
  return undefined;
}
