// The failed runs as re-runs need them, and the search for the cause of one.
import { CulpritError } from '../../errors';
import { traitsOf } from '../../experiment/rerunners/traits';
import type { ErrorBudget } from '../../experiment/evidence';
import type { Subject } from '../../experiment/experiment';
import { hashOf, type Investigation } from '../../experiment/investigation';
import type { RecordedRun } from '../../experiment/recorded-runs';
import { prove } from '../../localize/prove';
import type { RootCause } from '../../reports/localize';
import { quote } from '../../reports/wording';
import { type Change, combined } from '../../trace/change';
import { contextFaultsOf } from '../../trace/context-faults';
import { lookupIn } from '../../trace/lookup';
import type { Span } from '../../trace/model';
import { allPieces, type Piece } from '../../trace/piece';
import { LIST_MARK } from '../../trace/sentences';
import type { Searched } from '../../triage/prove';
import { defaultJudge, judgeFor } from '../judge';
import { locate } from '../localize/proof';
import { setUp } from '../localize/setup';
import { identifyModels, identifyTrace, type OpenedTrace } from '../open';
import { rerunnerFor } from '../rerunner';
import { withTools } from '../tools';
import { REPLAY_ONLY, type TriageOptions } from './options';

const REPLAY = { type: 'replay' } as const;

export function refuseWholeRuns({ rerunner }: Pick<TriageOptions, 'rerunner'>): void {
  if (rerunner && traitsOf(rerunner).reach !== 'call')
    throw new CulpritError('usage', REPLAY_ONLY, { options: ['replay'] });
}

export type FailedRun = NonNullable<ReturnType<typeof failedRun>>;

/** Undefined where its wrong step cannot be replayed, or nothing could tell a right re-run. */
export function failedRun(
  recorded: OpenedTrace,
  { file, span_id, isJudged }: { file: string; span_id: string; isJudged?: boolean },
  options: Omit<TriageOptions, 'onEvent'>,
) {
  const opened = withTools(recorded, options.tools);
  const { trace } = opened;
  const at = lookupIn(trace).span(span_id);
  if (!at || traitsOf(REPLAY).obstacleAt(at)) return undefined;
  const judged = { trace, at, reach: 'call' } as const;
  const judge = (isJudged && options.judge) || defaultJudge(judged, options);
  const showsNoFix =
    typeof judge !== 'function' &&
    (judge.type === 'changed' || (judge.type === 'patterns' && judge.goodIf === undefined));
  if (showsNoFix) return undefined;
  let subject: Required<Subject> | undefined;
  const subjectAt = () =>
    (subject ??= {
      rerunner: rerunnerFor(options.rerunner ?? REPLAY, trace, options),
      judge: judgeFor(judge, judged, options),
    });
  const fingerprint = hashOf([
    identifyTrace(opened).fingerprint,
    identifyModels(trace, options.endpoint),
    judge,
  ]);
  const run: RecordedRun = { file, trace: trace.id, fingerprint, calls: [at], subjectAt };
  return {
    ...run,
    recorded,
    opened,
    at,
    judge,
    subjectAt,
    close: async () => subject?.judge.close?.(),
  };
}

/** As `localize` would, at the run's wrong step. */
export async function searchForCause(
  { opened, at, judge, subjectAt }: FailedRun,
  part: Investigation,
  how: Omit<TriageOptions, 'onEvent'> & { lanes: number; errorBudget: ErrorBudget },
): Promise<Searched> {
  const { lanes, errorBudget, ...options } = how;
  // A saved diagnosis could come or go before a resumption, which would then search differently.
  const setup = await setUp(opened, { ...options, at: at.id, judge, prior: {} });
  if (setup.obstacle) return { miss: setup.obstacle };
  const asked = { ...setup.settings, ...setup, lanes, errorBudget, judge: subjectAt().judge };
  const report = await prove(setup.ranked, asked, part);
  const [cause] = report.root_causes;
  if (cause?.effect !== 'fixes' || cause.intervention === 'restore')
    return {
      miss:
        report.conclusion === 'budget_spent'
          ? 'Undecided within its share of the budget.'
          : report.summary,
    };
  cause.location = await locate(opened, cause, options);
  const texts = [...new Set(cause.pieces.map(({ text }) => text))];
  const title =
    cause.faults?.[0]?.sentence.replace(/\.$/, '') ??
    texts.map((text) => quote(text.replace(LIST_MARK, ''), 120)).join(' with ');
  return {
    heading: { key: `cause ${cause.faults ? title : texts.join()}`, title, basis: 'proof', cause },
    change: cureOf(cause, setup.pieces, opened, at),
  };
}

function cureOf(cause: RootCause, pieces: Piece[], { trace }: OpenedTrace, at: Span): Change {
  const isNamed = (sentence: string) => cause.faults?.some((one) => one.sentence === sentence);
  if (cause.faults)
    return combined(
      ...contextFaultsOf(trace, at).flatMap(
        ({ sentence, cure }) => (isNamed(sentence) && cure) || [],
      ),
    );
  return {
    remove: allPieces(pieces).filter(({ id }) => cause.pieces.some((one) => one.id === id)),
  };
}
