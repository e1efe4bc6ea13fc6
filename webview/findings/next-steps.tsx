import type { LocalizeReport, NextStep, Proof } from '../../src/editor/protocol';
import { perform } from '../actions';
import { reviewProof, showByHand } from '../actions/investigate';
import { Button } from '../controls';
import { attempt, current } from '../store';

/** Another proof with the settings of the one being shown. */
function proveAgain(changes: Partial<Proof>) {
  const { proof } = current();
  if (proof) return reviewProof({ ...proof, resume: undefined, ...changes });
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
  return report.next_steps.map((step) => {
    const [label, act] = buttonFor(step, report) ?? [];
    return (
      <div key={step.text} className="row wrap next-step">
        {act && <Button onClick={() => attempt(act)}>{label}</Button>}
        <span className="muted">{step.text}</span>
      </div>
    );
  });
}
