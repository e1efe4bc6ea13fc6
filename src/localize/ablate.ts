import type { Judge } from '../experiment/ports';
import { quote } from '../reports/wording';
import { keyOf } from '../trace/content-key';
import type { Trace } from '../trace/model';
import { leavesOf, type Piece } from '../trace/piece';
import { type Answer, type SearchContext, type Cause, answerTo, type Question } from './question';
import type { Slice } from './slice';
import { holdersOfClaim } from './source-of-claim';
import { removalTargets, type Targets, taskLeaves } from './targets';
import { outputText } from './trigger';
import { nextHop } from './walk';
import { type SuspectedFault, suspectedFaults, testFaults } from './context-faults';
import { isBareToolName } from './rank';
import { searchUpstream } from './upstream';

export interface CauseSearch {
  trace: Trace;
  slice: Slice;
  context: SearchContext;
  judge: Judge;
  allCauses: boolean;
  /** The pieces that the rerunner can change. */
  pieces: Piece[];
  scoreOf: (leaf: Piece) => number;
  /** Set to look for missing context instead. */
  restoration?: Targets;
  /** Told of each cause at once, so that none is lost when the budget runs out. */
  onCause: (cause: Cause) => void;
  warn: (warning: string) => void;
}

type Ask = (goal: Question['goal'], isTarget: (leaf: Piece) => boolean) => Promise<Answer>;

/** Stage 5: re-run until a cause is confirmed. Resolves with the first question's answer. */
export async function ablate(ablation: CauseSearch): Promise<Answer['type']> {
  const { context, allCauses, restoration } = ablation;
  const found: Piece[] = [];
  for (;;) {
    const answer = await findCause(ablation, found);
    if (answer.type !== 'cause' && answer.untested?.length) {
      ablation.warn(
        `No re-run without ${named(answer.untested)} had an outcome, so the cause may be there.`,
      );
    }
    const mayLieUpstream =
      found.length === 0 && !restoration && context.investigation.reach === 'call';
    const upstream =
      answer.type === 'nothing' &&
      mayLieUpstream &&
      (await searchUpstream(ablation, answer.lostWithout));
    if (upstream) {
      ablation.onCause(upstream);
      return 'cause';
    }
    if (answer.type !== 'cause') return found.length > 0 ? 'cause' : answer.type;
    ablation.onCause(answer.cause);
    const walks =
      context.finder === 'walk' && answer.cause.question.targets.intervention !== 'cure';
    const chain = walks ? await walkUpstream(answer.cause, ablation) : [];
    found.push(...[answer.cause, ...chain].flatMap(({ pieces }) => leavesOf(pieces)));
    if (!allCauses || restoration) return 'cause';
  }
}

/** What is already `found` stays in place, so that causes needed along with it show. */
async function findCause(ablation: CauseSearch, found: Piece[]): Promise<Answer> {
  const { trace, slice, context, judge, pieces, scoreOf, restoration } = ablation;
  const question = { at: slice.trigger };
  const usualGoal = judge.showsFixes ? 'fix' : 'other_answer';
  if (restoration) return answerTo({ ...question, goal: usualGoal, targets: restoration }, context);
  const faults = found.length > 0 ? [] : suspectedFaults(trace, slice.trigger);
  const cure = (some: SuspectedFault[]) =>
    testFaults(some, { ...question, goal: usualGoal }, context);
  // Removing a forced tool also ends the forcing, so the search would blame the tool.
  const comesFirst = ({ isLikely, cure: change }: SuspectedFault) =>
    isLikely || (judge.showsFixes && change?.parameters?.tool_choice === null);
  const first = await cure(faults.filter(comesFirst));
  if (first.type === 'cause' || first.type === 'not_reproduced') return first;

  const foundKeys = new Set(found.map(keyOf));
  const isNeededTool = (leaf: Piece) => isBareToolName(leaf) && leaf.sourceId === judge.neededTool;
  const ask: Ask = (goal, isTarget) => {
    const targets = removalTargets(
      pieces,
      scoreOf,
      (leaf) => !foundKeys.has(keyOf(leaf)) && !isNeededTool(leaf) && isTarget(leaf),
    );
    return answerTo({ ...question, goal, targets }, context);
  };
  const answer = await (judge.showsFixes ? ask('fix', () => true) : findOtherAnswer(ask, pieces));
  if (answer.type === 'cause' || found.length > 0) return answer;
  // Almost any such cure changes an answer, so only a right one tells.
  const last = judge.showsFixes && answer.type !== 'not_reproduced' && (await cure(faults));
  if (last && last.type === 'cause') return last;
  // A fault that cannot be tested is a better lead than a fact that the task needs.
  if (faults.some((fault) => fault.isLikely && !fault.cure)) return answer;
  return (await findSourceOfClaim(ask, answer.lostWithout, ablation)) ?? answer;
}

/** Taking the question away changes any answer, so the user's words come last, if at all. */
async function findOtherAnswer(ask: Ask, pieces: Piece[]): Promise<Answer> {
  const first = await ask('other_answer', ({ kind }) => kind !== 'user');
  if (first.type !== 'nothing') return first;
  const task = taskLeaves(pieces);
  const second = await ask(
    'other_answer',
    (leaf) => leaf.kind === 'user' && (task.size > 1 || !task.has(leaf)),
  );
  if (second.type === 'cause') return second;
  return { ...second, lostWithout: [...first.lostWithout, ...second.lostWithout] };
}

/** The only source of a fact looks needed: without it the model says that it does not know. */
async function findSourceOfClaim(
  ask: Ask,
  lostWithout: Piece[],
  ablation: CauseSearch,
): Promise<Answer | undefined> {
  const { slice, judge, pieces, warn } = ablation;
  const holders = holdersOfClaim(judge.claim ?? outputText(slice.trigger), lostWithout, pieces);
  const answer = await ask('any_change', (leaf) => holders.has(leaf));
  if (answer.type === 'cause') {
    return { ...answer, cause: { ...answer.cause, isSourceOfClaim: true } };
  }
  const task = taskLeaves(pieces);
  const needed = lostWithout.filter((piece) => !leavesOf([piece]).some((leaf) => task.has(leaf)));
  if (needed.length > 0) {
    const outcome = 'gave neither the failure nor a right answer, so check that they are true';
    warn(`Re-runs without these pieces (${named(needed)}) ${outcome}.`);
  }
  return undefined;
}

function named(pieces: Piece[]): string {
  const first = pieces.slice(0, 3).map(({ label, text }) => `${label} ${quote(text, 60)}`);
  return first.join(', ') + (pieces.length > 3 ? ` and ${pieces.length - 3} more` : '');
}

const WHY_A_WALK_ENDS = {
  unstable: 'any harmless change tips it',
  not_reproduced:
    'it did not act the same way when it was re-run, so the root may lie further back',
  undecided: 'nothing was confirmed there, so the root may lie further back',
  nothing: 'nothing that could be removed from its context changed what it did',
};

async function walkUpstream(
  symptom: Cause,
  { trace, context, scoreOf, onCause, warn }: CauseSearch,
) {
  const chain: Cause[] = [];
  let cause = symptom;
  for (;;) {
    const hop = nextHop({
      trace,
      cause,
      scoreOf,
      reachesTheEnd: context.investigation.reach === 'run',
    });
    if (!hop) return chain;
    const answer = await answerTo(hop, context);
    if (answer.type !== 'cause') {
      warn(`The walk ended at ${hop.at.name} [${hop.at.id}]: ${WHY_A_WALK_ENDS[answer.type]}.`);
      return chain;
    }
    cause.follows = answer.cause;
    cause = answer.cause;
    chain.push(cause);
    onCause(cause);
  }
}
