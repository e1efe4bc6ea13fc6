import { CulpritError } from '../errors';
import { Stopped } from '../experiment/investigation';
import type { Diagnosis, DiagnosisMethod } from '../reports/diagnosis';
import { ablate } from './ablation';
import { doubtsAbout } from './ablation/doubts';
import { ablationSummary } from './ablation/opinions';
import type { Ablation } from './ablation/settings';
import type { Case } from './briefing';
import { consulter, type Analyst } from './consult';
import { askCritic } from './critic';
import { askForCriteria } from './decomposition';
import { fromSignals } from './from-signals';
import { reportOn, type Findings } from './report';
import type { DiagnosisSession } from './session';

export interface Methods {
  methods: DiagnosisMethod[];
  /** Set when the methods include the critic or decomposition. */
  analyst?: Analyst;
  ablation?: Ablation;
}

type MethodResult = { summary: string } & Partial<Pick<Findings, 'opinions' | 'criteria'>>;

/** Runs the methods and merges what they find. It rejects only when every one of them fails. */
export async function diagnose(diagnosed: Case, chosen: Methods, session: DiagnosisSession) {
  const { methods, analyst, ablation } = chosen;
  const failures: CulpritError[] = [];
  const findings: Findings = { methods: [], opinions: [], criteria: [], leftOut: [] };

  function end(result: Diagnosis['methods'][number]) {
    findings.methods.push(result);
    session.emit({ type: 'method', method: result.method, status: result.status });
  }

  async function run(method: DiagnosisMethod, work: () => MethodResult | Promise<MethodResult>) {
    if (!methods.includes(method) || session.signal?.aborted) return;
    session.emit({ type: 'method', method, status: 'started' });
    try {
      const { summary, opinions = [], criteria = [] } = await work();
      findings.opinions.push(...opinions);
      findings.criteria.push(...criteria);
      end({ method, status: 'done', summary });
    } catch (thrown) {
      if (session.signal?.aborted) return;
      const error = thrown instanceof Stopped ? overBudget(method) : thrown;
      if (!(error instanceof CulpritError)) throw error;
      const summary = `The ${method} failed. ${error.message}`;
      failures.push(error);
      session.warnings.add(summary);
      end({ method, status: 'failed', summary });
    }
  }

  await run('signals', () => fromSignals(diagnosed.trace, diagnosed.suspicions));
  if (analyst) {
    const consult = consulter(diagnosed, analyst, session, (notes) => (findings.leftOut = notes));
    await Promise.all([
      run('critic', () => consult(askCritic)),
      run('decomposition', () => consult(askForCriteria)),
    ]);
  }
  if (ablation) {
    const interim = reportOn(diagnosed, findings, session);
    if (analyst) session.emit({ type: 'interim', report: structuredClone(interim) });
    const likeliest = [
      ...interim.culprits.map(({ node_id }) => node_id),
      ...diagnosed.suspicions.map(({ spanId }) => spanId),
    ];
    await run('ablation', async () => {
      const { placeholder } = ablation;
      findings.ablation = { placeholder, repeated: false, tests: [], untested: [] };
      await ablate(diagnosed, ablation, likeliest, findings.ablation, session);
      return { summary: ablationSummary(findings.ablation) };
    });
    const doubts = findings.ablation ? doubtsAbout(diagnosed, findings.ablation) : [];
    for (const doubt of doubts) session.warnings.add(doubt);
  }
  const [cause] = failures;
  if (cause && failures.length === methods.length) {
    const messages = findings.methods.map(({ summary }) => summary).join('\n');
    throw new CulpritError(cause.kind, messages, { cause, options: cause.options });
  }
  return reportOn(diagnosed, findings, session);
}

const overBudget = (method: DiagnosisMethod) =>
  method === 'ablation'
    ? new CulpritError('usage', 'It needs more re-runs than are allowed. Ablate fewer spans.', {
        options: ['ablationBudget', 'candidates'],
      })
    : new CulpritError('usage', 'It needs more requests than are allowed. Resume it to go on.', {
        options: ['resume'],
      });
