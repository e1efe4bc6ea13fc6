import type { DiagnosisPlan, DiagnosisSettings } from '../../src/editor/protocol';
import { type Diagnosing, startDiagnosis } from '../actions/diagnose';
import { cancel } from '../actions/investigate';
import { Button } from '../controls';
import { counted, roughly } from '../format';
import { Icon, Link, Note, Spinner } from '../parts';
import { ask, attempt, update } from '../store';
import { TestTable } from './details';

interface PlanProps {
  plan: DiagnosisPlan;
  settings: DiagnosisSettings;
}

export function DiagnosisPlanReview({ plan, settings }: PlanProps) {
  const { model, rerunner, judge, model_calls: calls } = plan;
  const back = () => update({ stage: { name: settings.resume ? 'idle' : 'rubric' } });
  async function changeModel() {
    back();
    await ask('setUp', { what: 'model' });
  }
  return (
    <div className="stack form">
      <h3>{settings.resume ? 'Nothing is paid for twice' : 'Nothing has been sent yet'}</h3>
      <dl className="facts-table">
        <dt>Methods</dt>
        <dd>{plan.methods.join(', ')}</dd>
        {model && (
          <>
            <dt>Trace goes to</dt>
            <dd>
              {model} <Link onClick={() => attempt(changeModel)}>Change model</Link>
            </dd>
            <dt>Tokens</dt>
            <dd>
              about {roughly(plan.estimated_tokens)} in {counted(calls, 'call')}
              {rerunner && ', besides what the re-runs use'}
            </dd>
          </>
        )}
        {rerunner && (
          <>
            <dt>Re-runs with</dt>
            <dd>{rerunner}</dd>
            <dt>Re-runs</dt>
            <dd>
              {plan.fewest_runs} to {plan.most_runs}, for {counted(plan.spans_to_ablate, 'span')}
            </dd>
          </>
        )}
        {judge && <dt>Scored by</dt>}
        {judge && <dd>{judge}</dd>}
      </dl>
      {plan.left_out.map((text) => (
        <Note key={text}>{text}</Note>
      ))}
      <div className="row buttons">
        <Button primary icon="play" onClick={() => attempt(startDiagnosis)}>
          Start
        </Button>
        <Button onClick={back}>Back</Button>
      </div>
    </div>
  );
}

const STATES = {
  waiting: <Icon name="circle-outline" tint="muted" />,
  started: <Spinner />,
  done: <Icon name="check" tint="fixed" />,
  failed: <Icon name="warning" tint="guess" />,
};

export function DiagnosisProgress({ plan, methods, reruns, tests }: Diagnosing) {
  const total = plan.spans_to_ablate;
  return (
    <div className="stack form">
      <h3>Diagnosing</h3>
      <ul className="checklist" aria-live="polite">
        {plan.methods.map((method) => {
          const state = methods[method] ?? 'waiting';
          return (
            <li key={method}>
              {STATES[state]}
              <span>
                {method} <span className="muted">{state === 'started' ? 'running' : state}</span>
              </span>
            </li>
          );
        })}
      </ul>
      {methods.ablation && (
        <>
          <progress aria-label="Spans tested" value={tests.length} max={total} />
          <p>
            {tests.length} of {counted(total, 'span')} · {counted(reruns, 're-run')} of at most{' '}
            {plan.most_runs}
          </p>
          <TestTable tests={tests} />
        </>
      )}
      <div className="row buttons">
        <Button onClick={cancel}>Cancel</Button>
        <span className="muted">Every answer and score is saved, so you can resume later.</span>
      </div>
    </div>
  );
}
