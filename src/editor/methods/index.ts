import type { Method } from '../protocol';
import type { Jobs } from '../worker/jobs';
import { type Call, type Handler, inWorker } from './call';
import { choose } from './choose';
import { compare } from './compare';
import { diagnose, formStart, planDiagnosis } from './diagnose';
import { environment, setUp } from './environment';
import { copy, exportReport } from './export';
import { followUp } from './follow-up';
import { plan, prove, rank, savedRun, tryChange } from './investigate';
import { openAsText, openRaw, openSource, outline } from './open';

const forward =
  <Name extends keyof Jobs>(name: Name) =>
  (params: Jobs[Name]['params'], call: Call) =>
    inWorker(call, name, params);

export const HANDLERS: { [M in Method]: Handler<M> } = {
  outline,
  detail: forward('detail'),
  raw: forward('raw'),
  pieces: forward('pieces'),
  search: forward('search'),
  rank,
  plan,
  prove,
  tryChange,
  pastRuns: forward('pastRuns'),
  savedRun,
  followUp,
  knownDiagnosis: forward('knownDiagnosis'),
  savedDiagnosis: forward('savedDiagnosis'),
  formStart,
  planDiagnosis,
  diagnose,
  environment,
  choose,
  compare,
  copy,
  exportReport,
  openSource,
  openRaw,
  openAsText,
  setUp,
};
