import type { JobHandler, Jobs } from '../jobs';
import { detail } from './detail';
import { diagnose, formStart, knownDiagnosis, planDiagnosis, savedDiagnosis } from './diagnose';
import { markdown } from './markdown';
import { pastRuns, plan, prove, rank, savedRun, tryChange } from './investigate';
import { outline, runs } from './outline';
import { pieces } from './pieces';
import { raw, wholeSpan } from './raw';
import { search } from './search';
import { transcript } from './transcript';

export const JOB_HANDLERS: { [Name in keyof Jobs]: JobHandler<Name> } = {
  outline,
  detail,
  raw,
  wholeSpan,
  pieces,
  search,
  rank,
  plan,
  prove,
  tryChange,
  pastRuns,
  savedRun,
  knownDiagnosis,
  savedDiagnosis,
  formStart,
  planDiagnosis,
  diagnose,
  markdown,
  runs,
  transcript,
};
