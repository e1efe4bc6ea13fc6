import { Fragment } from 'react';
import type { LocalizeReport, NextStep, Proof } from '../../src/editor/protocol';
import { perform } from '../actions';
import { reviewProof, showByHand } from '../actions/investigate';
import { Button } from '../controls';
import { attempt, current } from '../store';
import { FollowUp } from './follow-up';

/** Another proof with the settings of the one being shown. */
function proveAgain(changes: Partial<Proof>) {
  const { proof } = current();
  if (proof) return reviewProof({ ...proof, resume: undefined, ...changes }, 'idle');
  throw new Error('This investigation was made on the command line. Continue it there.');
}

function buttonFor(
  step: NextStep,
  { root_causes, trigger }: LocalizeReport,
): [string, () => unknown] | undefined {
  const at = root_causes.find((cause) => cause.source_of_claim)?.at ?? trigger.span_id;
  switch (step.action) {
    case 'prove':
      return ['Prove It', () => perform('prove')];
    case 'diagnose':
      return ['Diagnose', () => perform('diagnose')];
    case 'resume':
      return ['Continue', () => proveAgain({ resume: true, budget: step.budget })];
    case 'walk':
      return ['Why did that step do this?', () => proveAgain({ finder: 'walk' })];
    case 'restore':
      return ['Try Missing Context', () => proveAgain({ available: true })];
    case 'replace':
      return ['Replace Its Text', () => showByHand(at, step.piece_id)];
    case 'insert':
      return ['Add a Sentence', () => showByHand(trigger.span_id, 'addition')];
    default:
      return undefined;
  }
}

export function NextSteps({ report }: { report: LocalizeReport }) {
  const { next_steps: steps, conclusion, run_id: run } = report;
  const maySuggest = conclusion === 'nothing_removable' && run !== undefined;
  if (steps.length === 0 && !maySuggest) return null;
  return (
    <div className="next-steps">
      {maySuggest && <FollowUp what="suggest" run={run} />}
      {maySuggest && <p className="muted">A model proposes what to add, and re-runs test it.</p>}
      {steps.map((step) => {
        const [label, act] = buttonFor(step, report) ?? [];
        return (
          <Fragment key={step.text}>
            {act && <Button onClick={() => attempt(act)}>{label}</Button>}
            <p className="muted">{step.text}</p>
          </Fragment>
        );
      })}
    </div>
  );
}
