// Verifies many cases. Each is verified as it would be alone, and none can stop the others.
import pLimit from 'p-limit';
import * as v from 'valibot';
import { suiteJunit } from '../../reports/junit';
import {
  caseLine,
  type CaseResult,
  type CaseWording,
  type Suite,
  suiteMarkdown,
  suiteOf,
  suiteText,
} from '../../reports/suite';
import { defineOperation, type FrontEndWording } from '../operation';
import { operation as verifying } from '../verify';
import {
  DEFAULT_CONCURRENCY,
  type PlannedCase,
  type SuiteEvent,
  suiteInput,
  type SuiteOptions,
} from './options';
import { caseErrorOf, describeSuitePlan, optionsForEach, planSuite } from './plan';
import { maskedCopy } from '../../secrets/mask';

const STATUSES = { true: 'passed', false: 'failed', null: 'undecided' } as const;
/** The first is the worst. */
const ERROR_KINDS = ['crash', 'model', 'runner', 'attempt', 'usage', 'input'] as const;

const wordingOf = ({ named, advice }: FrontEndWording): CaseWording => ({
  named,
  details: (result) => verifying.text(result, { input: { file: '' }, named, advice }),
});

const STYLES = { text: suiteText, markdown: suiteMarkdown, junit: suiteJunit };

/** A suite's results as plain text, Markdown or JUnit XML. */
export const formatSuite = (suite: Suite, style: keyof typeof STYLES = 'text'): string =>
  STYLES[style](maskedCopy(suite), wordingOf({ named: String, advice: {} }));

export const operation = defineOperation({
  input: v.strictObject(suiteInput),
  plan: (input, host) => planSuite(input.paths, { ...host, ...input }),
  run: (input, host) => verifySuite(input.paths, { ...host, ...input }),
  text: (suite: Suite, wording) => suiteText(suite, wordingOf(wording)),
  markdown: (suite) => formatSuite(suite, 'markdown'),
  formats: { '.xml': (suite, wording) => suiteJunit(suite, wordingOf(wording)) },
  verdict: ({ fixed }) => fixed,
  failure: ({ cases }) =>
    ERROR_KINDS.find((kind) => cases.some(({ error }) => error?.kind === kind)),
  describe(event: SuiteEvent) {
    if (event.type === 'plan') return describeSuitePlan(event.plan);
    if (event.type === 'started') return undefined;
    return `  ${event.done} of ${event.total}. ${caseLine(event.result)}`;
  },
});

export async function verifySuite(paths: readonly string[], given: SuiteOptions): Promise<Suite> {
  const { onEvent, signal, concurrency } = given;
  const plan = await planSuite(paths, given);
  onEvent?.({ type: 'plan', plan });
  // One question covers all the cases. Without a yes, those that need none still run.
  const isAllowed = plan.needsConsent.length > 0 && (await given.consent?.(plan)) === true;
  const consent = ({ needsConsent }: { needsConsent: string[] }) =>
    isAllowed && needsConsent.every((code) => plan.needsConsent.includes(code));
  const options = { ...optionsForEach(given), consent };

  async function outcomeOf(file: string): Promise<Omit<CaseResult, 'file' | 'seconds'>> {
    try {
      signal?.throwIfAborted();
      onEvent?.({ type: 'started', file });
      const verification = await verifying.run({ ...options, file }, options);
      const status = STATUSES[`${verifying.verdict?.(verification) ?? null}`];
      return { status: verification.reason === 'cancelled' ? 'cancelled' : status, verification };
    } catch (error) {
      if (signal?.aborted) return { status: 'cancelled' };
      return { status: 'error', error: caseErrorOf(error) };
    }
  }

  let done = 0;
  async function run({ file, error }: PlannedCase): Promise<CaseResult> {
    const start = Date.now();
    const outcome = error ? { status: 'error' as const, error } : await outcomeOf(file);
    const result = { file, ...outcome, seconds: (Date.now() - start) / 1000 };
    onEvent?.({ type: 'ended', result, done: ++done, total: plan.cases.length });
    return result;
  }

  const lanes = pLimit(concurrency ?? DEFAULT_CONCURRENCY);
  // The tools of two agents would act on the same files and services.
  const ownCode = concurrency ? lanes : pLimit(1);
  const results = plan.cases.map((one) => (one.plan?.runsCode ? ownCode : lanes)(run, one));
  return suiteOf(await Promise.all(results), given.shard);
}
