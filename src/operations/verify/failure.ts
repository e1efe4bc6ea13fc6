import { CulpritError } from '../../errors';
import type { RootCause, Tally } from '../../reports/localize';
import { quote } from '../../reports/wording';
import { savable } from '../../secrets/command';
import { maskedJson } from '../../secrets/mask';
import { requireSpan } from '../../trace/lookup';
import type { Span, Trace } from '../../trace/model';
import { defaultJudge, type Judged } from '../judge';
import { needsOf } from '../needs';
import { type OpenedTrace, openInput, runDirOf, workspaceOf } from '../open';
import { learnSecrets } from '../secrets';
import { snapshotRun, snapshotSources } from '../source/edits';
import { withTools } from '../tools';
import { committedTexts } from './committed';
import type { VerifyOptions } from './options';
import { readCase } from './read-case';
import { traitsOf } from '../../experiment/rerunners/traits';
import { followMoves } from '../../source/edits/moves';
import { fileReader } from '../../source/workspace';
import { sourceWorkspace } from '../source/workspace';
import { choicesIn, withEarlierChoices } from './resume';
import { latestRun, type SavedFailure } from './saved';
import { findTrigger } from '../../localize/trigger';
import { complaintOf, fittedTo } from '../localize/start';

/** A recorded failure, with everything that it takes to try it again. */
export interface Failure extends Required<
  Pick<VerifyOptions, 'rerunner' | 'judge' | 'deterministic' | 'sources'>
> {
  opened: OpenedTrace;
  at: Span;
  workspace: string;
  /** The model that stood in for the recorded one. */
  model?: string;
  /** The one that did so in the saved run. */
  provenWith?: string;
  /** How it came out before any edit, under this rerunner, judge and model. */
  unedited?: Tally;
  causes: RootCause[];
  isCuredInCode?: SavedFailure['isCuredInCode'];
  isCase: boolean;
  /** The good runs that a case carries. */
  guards: OpenedTrace[];
  tools?: VerifyOptions['tools'];
  /** What the user chose, now or for the run that is resumed. */
  choices: ReturnType<typeof choicesIn>;
  /** Commands and files that the caller did not name, and must agree to. */
  needsConsent: string[];
}

/** `subject` is an opened trace, or the path of a trace or of a regression case. */
export async function openFailure(
  subject: string | OpenedTrace,
  given: VerifyOptions,
): Promise<Failure> {
  const fromCase = typeof subject === 'string' ? readCase(subject) : undefined;
  const open = (file: string) => fromCase?.opened ?? openInput({ ...given, file }, given);
  const recorded = typeof subject === 'string' ? await open(subject) : subject;
  const options = given.resume ? withEarlierChoices(recorded, given) : given;
  const saved = fromCase?.saved ?? latestRun(recorded, options);
  const { tools = saved?.tools } = options;
  const opened = withTools(recorded, tools);
  const { judge: named = usable(saved?.judge, 'judge') } = options;
  const { rerunner = usable(saved?.rerunner, 'rerunner') ?? { type: 'replay' } } = options;
  const { at, judge } = await startOf(opened.trace, saved?.at, {
    ...options,
    rerunner,
    judge: named,
  });
  if (!judge) {
    throw new CulpritError(
      'usage',
      `${runDirOf(options)} holds no localize run of ${quote(opened.trace.name, 80)} to take a judge from. ` +
        'Localize first, or give a judge.',
      { options: ['badIf', 'goodIf', 'judge'] },
    );
  }
  const workspace = workspaceOf({ workspace: options.workspace ?? saved?.workspace });
  learnSecrets({ ...options, workspace });
  const model = options.endpoint?.model ?? saved?.model;
  const isSameExperiment =
    saved !== undefined &&
    isSame(judge, saved.judge) &&
    isSame(savable(rerunner), saved.rerunner) &&
    at.id === saved.at &&
    isSame(tools ?? [], saved.tools ?? []) &&
    model === saved.model;
  const isTrusted = saved?.origin === 'own_run' && !options.alwaysAsk;
  const unnamed = {
    rerunner: options.rerunner ? undefined : rerunner,
    judge: options.judge ? undefined : judge,
  };
  const followed = fromCase && (await following(fromCase, { ...options, workspace }));
  return {
    opened: { ...opened, warnings: [...opened.warnings, ...(followed?.notes ?? [])] },
    choices: choicesIn(options),
    at,
    rerunner,
    judge,
    workspace,
    model,
    provenWith: saved?.model,
    sources:
      options.sources ??
      followed?.sources ??
      saved?.sources ??
      (await beforeEdits(opened, at, { ...options, workspace, rerunner })),
    deterministic: options.deterministic ?? saved?.deterministic ?? false,
    unedited: isSameExperiment ? saved.unedited : undefined,
    causes: saved?.causes ?? [],
    isCuredInCode: saved?.isCuredInCode,
    isCase: fromCase !== undefined,
    guards: fromCase?.guards ?? [],
    tools,
    needsConsent: isTrusted ? [] : needsOf(unnamed).code.map(({ text }) => text),
  };
}

/** A case outlives the layout of the source, so it follows a prompt that has moved. */
function following(
  { opened, saved }: { opened: OpenedTrace; saved: SavedFailure },
  options: VerifyOptions,
) {
  const textOf = fileReader({ root: workspaceOf(options), buffers: options.buffers });
  const open = () => sourceWorkspace(opened.file, options);
  return saved.sources && followMoves(saved.sources, saved.identities ?? [], { textOf, open });
}

const isSame = (a: object, b: object) => maskedJson(a) === maskedJson(b);

function usable<Choice extends { type: string }>(choice: Choice | undefined, what: string) {
  const isSaved = (
    one: Choice | undefined,
  ): one is Exclude<Choice, { type: 'function' }> | undefined => one?.type !== 'function';
  if (isSaved(choice)) return choice;
  throw new CulpritError(
    'usage',
    `That run's ${what} was a function, which cannot be saved. Give it again.`,
  );
}

/** With no saved run, it starts where `localize` would, and the file's own expectation can judge. */
async function startOf(
  trace: Trace,
  savedAt: string | undefined,
  options: VerifyOptions & Pick<Failure, 'rerunner'>,
) {
  const { judge, rerunner } = options;
  if (savedAt !== undefined && options.at === undefined)
    return { at: requireSpan(trace, savedAt), judge };
  const trigger = await findTrigger(trace, { at: options.at }, complaintOf(options));
  const { span: at } = trigger;
  if (!at.call && options.at === undefined) {
    throw new CulpritError('usage', 'The trace has no model call. Name the wrong span.', {
      options: ['at'],
    });
  }
  const own = defaultJudge({ trace, at, ...traitsOf(rerunner) }, {});
  // A case keeps the judge, and needs the expectation in it.
  const takesOwn =
    own.type === 'expected' && (!judge || (typeof judge === 'object' && judge.type === 'expected'));
  return { at, judge: takesOwn ? own : fittedTo(trigger, judge) };
}

/** With no saved snapshot, the edits are those that are not yet committed, or not yet saved. */
async function beforeEdits(opened: OpenedTrace, at: Span, options: VerifyOptions) {
  const buffers = await committedTexts(workspaceOf(options), options.signal);
  return options.rerunner && traitsOf(options.rerunner).readsSource === 'always'
    ? snapshotRun(opened, { ...options, buffers })
    : snapshotSources(opened, at.id, { ...options, buffers });
}

export function subjectOf({ opened, at, rerunner }: Failure): Judged {
  return { trace: opened.trace, at, ...traitsOf(rerunner) };
}

/** The failure's own folder and model stand in where the options name none. */
export function optionsFor({ workspace, model }: Failure, options: VerifyOptions): VerifyOptions {
  return { ...options, workspace, endpoint: options.endpoint && { ...options.endpoint, model } };
}
