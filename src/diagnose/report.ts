import type { AblationReport, Culprit, Diagnosis, Opinion } from '../reports/diagnosis';
import { METHODS } from '../reports/diagnosis';
import { culpritName } from '../reports/diagnosis-outline';
import { plural } from '../trace/words';
import { ablationOpinions } from './ablation/opinions';
import type { Case } from './briefing';
import { mergeOpinions, rollUpByPrompt } from './merge';
import type { DiagnosisSession } from './session';
import { reportRules } from '../reports/rules';
import { requireSpan } from '../trace/lookup';
import { FAULT_KIND_LABELS } from '../reports/verdicts';

/** What the methods have found so far. */
export interface Findings extends Pick<Diagnosis, 'methods' | 'criteria'> {
  opinions: Opinion[];
  ablation?: AblationReport;
  leftOut: string[];
}

const NOTHING_HELPED =
  'No replacement was shown to raise the score. That clears no span, because blanking a wrong ' +
  'step seldom makes a run right. Localize tests single sentences.';

const inMethodOrder = <Item extends Pick<Opinion, 'method'>>(items: Item[]) =>
  items.toSorted((a, b) => METHODS.indexOf(a.method) - METHODS.indexOf(b.method));

export function reportOn(
  diagnosed: Case,
  findings: Findings,
  session: DiagnosisSession,
): Diagnosis {
  const { trace, scoreRange } = diagnosed;
  const { ablation = null } = findings;
  const tests = ablation?.tests ?? [];
  const opinions = [
    ...findings.opinions,
    ...(ablation ? ablationOpinions(ablation, scoreRange) : []),
  ];
  const culprits = mergeOpinions(trace, inMethodOrder(opinions), tests);
  const methods = inMethodOrder(findings.methods);
  const cancelled = session.signal?.aborted ?? false;
  const decided = ['harmful', 'load_bearing', 'no_effect'];
  const lost = tests.filter(({ result }) => result === 'failed');
  return {
    summary: `${cancelled ? 'Cancelled before the end. ' : ''}${headline(culprits, methods)}`,
    method: diagnosed.method,
    mode: tests.some(({ result }) => decided.includes(result)) ? 'causal' : 'correlational',
    trace_id: trace.id,
    cancelled,
    score: diagnosed.score ?? null,
    score_source: diagnosed.scoreSource,
    score_range: scoreRange,
    rubric: diagnosed.rubric ?? null,
    llm_tokens: session.spent.tokens,
    ablation_calls: tests.length,
    reruns: session.spent.reruns,
    methods,
    culprits,
    rules: culprits[0] ? reportRules(trace, requireSpan(trace, culprits[0].node_id)) : [],
    criteria: findings.criteria,
    prompts: rollUpByPrompt(culprits),
    ablation,
    left_out: findings.leftOut,
    warnings: [
      ...session.warnings,
      ...lost.map((test) => `Ablating ${test.node_id} gave no result. ${test.problem}`),
    ],
  };
}

/** Written here and never by a model, because it says what is proven. */
function headline(culprits: Culprit[], methods: Diagnosis['methods']): string {
  const proven = culprits.filter(({ verdict }) => verdict === 'proven');
  if (proven.length > 0) {
    const more = proven.length > 3 ? ` and ${proven.length - 3} more` : '';
    const names = proven.slice(0, 3).map(culpritName).join(', ');
    return `Proven by re-running: replacing the output of ${names}${more} raises the score.`;
  }
  const unrepeated = culprits.find(({ verdict }) => verdict === 'unrepeated');
  if (unrepeated) {
    return `Replacing the output of ${culpritName(unrepeated)} raised the score in one run, which is not yet proof.`;
  }
  const [guess, ...others] = culprits.filter(({ opinions }) =>
    opinions.some(({ method }) => method !== 'ablation'),
  );
  const ablated = methods.some(({ method, status }) => method === 'ablation' && status === 'done');
  if (!guess) return ablated ? NOTHING_HELPED : 'No span was blamed.';
  const isWeak = guess.severity === 'minor' && guess.opinions[0]?.method === 'signals';
  const standing = guess.verdict === 'untested' ? 'untested' : 'not confirmed by re-runs';
  const lead = isWeak ? 'No clear fault. First place to look' : 'Likeliest culprit';
  const ties = others.filter(({ confidence }) => confidence === guess.confidence).length;
  const tie = ties > 0 ? `, level with ${plural(ties, 'other span')}` : '';
  const kind = guess.fault_kind ? `: ${FAULT_KIND_LABELS[guess.fault_kind]}` : '';
  return `${lead}: ${culpritName(guess)}${tie}${kind}. This is a guess, ${standing}.`;
}
