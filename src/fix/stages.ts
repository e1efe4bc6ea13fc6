// The order of the search: cheapest and likeliest first.
import { applyChange } from '../apis/apply';
import type { Investigation } from '../experiment/investigation';
import type { RootCause } from '../reports/localize';
import type { Change } from '../trace/change';
import { contextFaultsOf } from '../trace/context-faults';
import type { Piece } from '../trace/piece';
import { plural } from '../trace/words';
import { workingSets } from './batches';
import {
  adding,
  type Candidate,
  curing,
  moving,
  removing,
  repeating,
  replacing,
  restoring,
  reverting,
  setting,
  switchingTo,
} from './candidates';
import { materialOf, removablePieces, sentencesIn } from './material';
import { outcomesOf, type CandidateScreen } from './screen';
import type { RepairSearch } from './search';
import type { RepairTrials } from './trials';
import { createWriter } from './writer';

export const MOST_WORDINGS = 4;
/** A batch can bury a rule that would work alone, so the likeliest few are also tried singly. */
const MOST_SINGLES = 2;

interface Tools {
  investigation: Investigation;
  screen: CandidateScreen;
  trials: RepairTrials;
  causes: () => Promise<RootCause[]>;
}

/** Yields candidates to try together. Each stage sees how the earlier ones came out. */
export async function* stagesOf(search: RepairSearch, tools: Tools): AsyncGenerator<Candidate[]> {
  const { trace, at, wordings, unsent, isPrompt } = search;
  const { investigation, screen, trials } = tools;
  const begin = (text: string) => search.onEvent?.({ type: 'stage', text });
  const faults = contextFaultsOf(trace, at);
  const cures = (isLikely: boolean) =>
    faults.filter((one) => one.isLikely === isLikely).flatMap((one) => curing([one]));

  yield search.models.map(switchingTo);
  yield reverting(search.regression);
  yield cures(true);

  const causes = await tools.causes();
  const removals = causes
    .map((cause) => ({ cause, pieces: removablePieces(search, cause) }))
    .filter(({ pieces }) => pieces.length > 0);
  const proven = removals.find(({ cause }) => cause.effect === 'fixes' || cause.source_of_claim);
  const guilty = sentencesIn(proven?.pieces ?? []);
  const old = [...new Set(guilty.map(({ text }) => text))];
  const { rules, facts } = materialOf(search);
  const ask = createWriter(search, investigation, guilty, rules);
  let asked = 0;
  const nextWording = () =>
    ask(
      trials.tried.map(({ attempt }) => attempt),
      (asked += 1),
    );
  async function* moreWordings(upTo: number) {
    if (search.writer && asked < upTo) begin('Asking for a new wording');
    for (let left = search.writer ? upTo - asked : 0; left > 0; left -= 1)
      yield await nextWording();
  }
  const lacking = causes.filter(({ intervention }) => intervention === 'restore');
  yield [
    ...wordings.map((text) => (proven ? replacing(old, text, 'user') : adding(text, 'user'))),
    ...removals.map(({ pieces }) => removing(pieces)),
    ...causes.flatMap((cause) =>
      curing(
        faults.filter((one) => cause.faults?.some(({ sentence }) => sentence === one.sentence)),
      ),
    ),
    ...lacking.map(({ pieces }) =>
      restoring(
        pieces.map(({ id, text }) => unsent.find((item) => item.id === id) ?? { id, text }),
      ),
    ),
    ...(proven ? await nextWording() : []),
  ];
  yield* moreWordings(proven ? MOST_WORDINGS - 1 : 0);

  const applies = ({ change }: Candidate) =>
    !at.call || applyChange(at.call.request, change).applied;
  /** A fact belongs to this run, so its place can change but it cannot join the prompt. */
  const stressing = (pieces: Piece[]) => {
    const [repeat, start, end] = [
      repeating(pieces),
      moving(pieces, 'start'),
      moving(pieces, 'end'),
    ];
    const all = pieces.every(isPrompt)
      ? [repeat, end]
      : [start, end, { ...repeat, isOfThisRun: true }];
    return all.filter(applies);
  };
  const innocent = rules.filter(({ text }) => !old.includes(text));
  async function* inBatches(from: number) {
    const how = from === 0 ? 'in batches' : 'in batches, a second time';
    const works = (change: Change) => screen.passes(change, { from });
    for (const [pieces, noun] of [
      [innocent, 'rule'],
      [facts, 'fact'],
    ] as const) {
      if (pieces.length > 0) begin(`Repeating ${plural(pieces.length, noun)}, ${how}`);
      for await (const set of workingSets(pieces, (batch) => works(repeating(batch).change)))
        yield stressing(set);
    }
    if (unsent.length > 0) begin(`Restoring ${plural(unsent.length, 'unsent item')}, ${how}`);
    for await (const set of workingSets(unsent, (restore) => works({ restore })))
      yield [restoring(set)];
  }
  yield* inBatches(0);
  yield cures(false);
  const temperature = at.call?.request.parameters.temperature;
  const isRandom =
    typeof temperature === 'number' ? temperature > 0 : outcomesOf(screen.unchanged).fixed > 0;
  if (isRandom) yield [setting({ temperature: 0 })];
  yield* moreWordings(MOST_WORDINGS);
  for (const piece of [...innocent.slice(0, MOST_SINGLES), ...facts.slice(0, MOST_SINGLES)])
    yield stressing([piece]);
  // One wrong answer ends a batch, so a model's noise may have hidden the one that works.
  if (!search.deterministic) yield* inBatches(10);
}
