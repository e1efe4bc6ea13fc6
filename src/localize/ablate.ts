import type { Judge, Rerun } from '../findings/experiment';
import { keyOf } from '../trace/content-key';
import type { Trace } from '../trace/model';
import { leavesOf, type Piece } from '../trace/piece';
import { wordsOf } from '../trace/words';
import { type Answer, type Bench, type Cause, inquire, type Inquiry } from './inquiry';
import type { Slice } from './slice';
import { removalTargets, type Targets, taskLeaves } from './targets';
import { outputText } from './trigger';
import { nextHop } from './walk';

export interface Ablation {
  trace: Trace;
  slice: Slice;
  bench: Bench;
  judge: Judge;
  allCauses: boolean;
  /** The pieces that the rerunner can change. */
  pieces: Piece[];
  scoreOf: (leaf: Piece) => number;
  /** Set to look for missing context instead. */
  restoration?: Targets;
  /** Told of each cause at once, so that none is lost when the budget runs out. */
  onCause: (cause: Cause) => void;
}

/** Stage 5: re-run until a cause is confirmed. Resolves with the first question's answer. */
export async function ablate(ablation: Ablation): Promise<Answer['type']> {
  const { bench, allCauses, restoration } = ablation;
  const found: Piece[] = [];
  for (;;) {
    const answer = await findCause(ablation, found);
    if (answer.type !== 'cause') return found.length > 0 ? 'cause' : answer.type;
    ablation.onCause(answer.cause);
    const chain = bench.finder === 'walk' ? await walkUpstream(answer.cause, ablation) : [];
    found.push(...[answer.cause, ...chain].flatMap(({ pieces }) => leavesOf(pieces)));
    if (!allCauses || restoration) return 'cause';
  }
}

/** What is already `found` stays in place, so that causes needed along with it show. */
async function findCause(ablation: Ablation, found: Piece[]): Promise<Answer> {
  const { slice, bench, judge, pieces, scoreOf, restoration } = ablation;
  const foundKeys = new Set(found.map(keyOf));
  const ask = (goal: Inquiry['goal'], targets: Targets) =>
    inquire({ at: slice.trigger, goal, targets, judge: judgeOfOutput(judge, bench.signal) }, bench);
  const among = (isTarget: (leaf: Piece) => boolean) =>
    removalTargets(pieces, scoreOf, (leaf) => !foundKeys.has(keyOf(leaf)) && isTarget(leaf));

  if (restoration) return ask(judge.showsFixes ? 'fixes' : 'changes', restoration);
  if (!judge.showsFixes) {
    // Taking the question away changes any answer, so the user's words come last, if at all.
    const answer = await ask(
      'changes',
      among(({ kind }) => kind !== 'user'),
    );
    const task = taskLeaves(pieces);
    const said = among((leaf) => leaf.kind === 'user' && (task.size > 1 || !task.has(leaf)));
    const triesUser = answer.type === 'nothing' && found.length === 0 && said.units.length > 0;
    return triesUser ? ask('changes', said) : answer;
  }
  const answer = await ask(
    'fixes',
    among(() => true),
  );
  if (answer.type === 'cause' || found.length > 0) return answer;
  // The only source of a fact looks needed: without it the model says that it does not know.
  const holdsClaim = claimDetector(judge.claim ?? outputText(slice.trigger), pieces);
  const sources = new Set(leavesOf(answer.lostWithout).filter(holdsClaim));
  const source = await ask(
    'changes',
    among((leaf) => sources.has(leaf)),
  );
  return source.type === 'cause'
    ? { ...source, cause: { ...source.cause, isSourceOfClaim: true } }
    : answer;
}

async function walkUpstream(symptom: Cause, { trace, bench, scoreOf, onCause }: Ablation) {
  const chain: Cause[] = [];
  for (let cause = symptom; ;) {
    const hop = nextHop({ trace, cause, scoreOf, reachesTheEnd: bench.lab.reach === 'run' });
    const answer = hop && (await inquire(hop, bench));
    if (answer?.type !== 'cause') return chain;
    cause.follows = answer.cause;
    cause = answer.cause;
    chain.push(cause);
    onCause(cause);
  }
}

export function judgeOfOutput(judge: Judge, signal?: AbortSignal): Inquiry['judge'] {
  return async ({ output, isUnfinished }: Rerun) => {
    const judgement = await judge.judge(output, signal);
    // A reply that waits for a tool is not yet a different answer.
    return isUnfinished && judgement?.outcome === 'other' ? undefined : judgement;
  };
}

/** Picks leaves that hold a good part of what the claim adds to the question. */
function claimDetector(claim: string, pieces: Piece[]): (leaf: Piece) => boolean {
  const task = taskLeaves(pieces);
  const asked = new Set([...task].flatMap(({ text }) => wordsOf(text)));
  const claimed = new Set(wordsOf(claim).filter((word) => !asked.has(word)));
  return (leaf) => {
    const { kind, text } = leaf;
    if (task.has(leaf) || kind === 'tool_schema' || kind === 'arg') return false;
    const own = new Set(wordsOf(text));
    const shared = [...own].filter((word) => claimed.has(word)).length;
    return (
      shared >= Math.min(2, claimed.size || 2) && shared >= Math.min(own.size, claimed.size) / 3
    );
  };
}
