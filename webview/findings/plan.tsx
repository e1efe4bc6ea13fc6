import type { ProofPlan } from '../../src/editor/protocol';
import { cancel, startProof } from '../actions/investigate';
import { Button } from '../controls';
import { counted, roughly } from '../format';
import { Link, Note, Spinner } from '../parts';
import type { Stage } from '../state';
import { ask, attempt, update, useStore } from '../store';

export function PlanReview({ plan }: { plan: ProofPlan }) {
  const isExample = useStore(({ environment }) => environment.exampleJudge !== undefined);
  const { expectedReruns, budget, tokensPerRerun } = plan;
  const expected = Math.min(expectedReruns, budget);
  async function changeModel() {
    update({ stage: { name: 'form' } });
    await ask('setUp', { what: 'model' });
  }
  return (
    <div className="stack form">
      <h3>Nothing has been sent yet</h3>
      <dl className="facts-table">
        <dt>Re-runs with</dt>
        <dd>
          {plan.rerunner}{' '}
          {isExample ? (
            '(a script on this machine)'
          ) : (
            <Link onClick={() => attempt(changeModel)}>Change model</Link>
          )}
        </dd>
        <dt>Judged by</dt>
        <dd>{plan.judge}</dd>
        <dt>Searches</dt>
        <dd>{counted(plan.pieces, 'piece')} of context</dd>
        <dt>Re-runs</dt>
        <dd>
          about {expected}, at most {budget}, and up to {plan.mostRuns - budget} more that fail
        </dd>
        <dt>Tokens</dt>
        <dd>
          about {roughly(expected * tokensPerRerun)}, or {roughly(budget * tokensPerRerun)} at the
          cap
        </dd>
      </dl>
      {plan.approximations.map((text) => (
        <Note key={text} kind="warning">
          {text}
        </Note>
      ))}
      <div className="row buttons">
        <Button primary icon="play" onClick={() => attempt(startProof)}>
          Start
        </Button>
        <Button onClick={() => update({ stage: { name: 'form' } })}>Back</Button>
      </div>
    </div>
  );
}

export function ProofProgress({ plan, reruns, budget }: Extract<Stage, { name: 'running' }>) {
  const tokens = useStore(({ records }) => records.reduce((sum, record) => sum + record.tokens, 0));
  const expected = Math.min(plan.expectedReruns, budget);
  return (
    <div className="stack form">
      <h3>
        <Spinner /> {reruns === 0 ? 'Starting' : 'Re-running without suspects'}
      </h3>
      <progress
        aria-label="Re-runs made"
        value={reruns}
        max={reruns < expected ? expected : budget}
      />
      <p>
        {counted(reruns, 're-run')} of at most {budget} · {counted(tokens, 'token')}
      </p>
      <p className="muted">{plan.rerunner}</p>
      <div className="row buttons">
        <Button onClick={cancel}>Cancel</Button>
        <span className="muted">Every re-run is saved, so you can go on later.</span>
      </div>
    </div>
  );
}
