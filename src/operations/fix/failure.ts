// The failure to repair: as a saved proof has it, or else as a new proof would see it.
import fs from 'node:fs';
import path from 'node:path';
import { traitsOf } from '../../experiment/rerunners/traits';
import type { LocalizeOptions } from '../localize/options';
import { setUp } from '../localize/setup';
import { type OpenedTrace, workspaceOf } from '../open';
import { unedited } from '../source/baseline';
import { snapshotRun } from '../source/edits';
import { withTools } from '../tools';
import { committedTexts } from '../verify/committed';
import { openFailure } from '../verify/failure';
import type { VerifyOptions } from '../verify/options';
import { latestRun, type SavedFailure } from '../verify/saved';

export async function failureToFix(recorded: OpenedTrace, given: LocalizeOptions & VerifyOptions) {
  const supplied = withTools(recorded, given.tools);
  const start = await setUp(supplied, { ...given, embeddings: undefined });
  // A run that could only watch for a change has nothing to pass on.
  const usable = (saved?: SavedFailure) =>
    saved?.judge.type === 'changed' && !given.judge ? undefined : saved;
  const at = usable(latestRun(recorded, given))?.at ?? start.settings.at;
  const proof = latestRun(recorded, { ...given, at });
  const fitted = at === start.settings.at ? start.judge : given.judge;
  const judge = !given.judge && usable(proof) ? undefined : fitted;
  const traits = traitsOf(given.rerunner ?? proof?.rerunner ?? { type: 'replay' });
  const workspace = workspaceOf({ workspace: given.workspace ?? proof?.workspace });
  const where = { ...given, workspace };
  const snapshot = async () =>
    traits.edits === 'requests'
      ? snapshotRun(recorded, where)
      : unedited(supplied, at, await committedTexts(workspace, given.signal), where);
  // A file that has been renamed since the proof is looked for afresh.
  const isInPlace = proof?.sources?.writers.every(({ file }) =>
    fs.existsSync(path.resolve(workspace, file)),
  );
  const sources = given.sources ?? (isInPlace ? proof?.sources : undefined) ?? (await snapshot());
  const failure = await openFailure(recorded, { ...given, at, sources, judge });
  // A proof that found nothing counts only if it asked the same question.
  const hasNoCause = failure.unedited !== undefined && proof?.conclusion === 'nothing_removable';
  return { failure, hasNoCause };
}
