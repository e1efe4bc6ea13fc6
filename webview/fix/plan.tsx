import { ChooseTools, RerunFacts } from '../findings/plan';
import { counted } from '../format';
import { Note } from '../parts';
import { RerunProgress } from '../run/rerun-progress';
import type { PlanProps, ProgressProps } from '../run/screen';
import { AttemptList } from './attempts';
import { GoodRuns, OwnIdeas } from './plan-options';

export function FixFacts(props: PlanProps<'fix'>) {
  const { input, plan } = props;
  const { writer, searchesForCause, approximations, takesTools } = plan;
  const tries = [
    input.try?.length && counted(input.try.length, 'wording') + ' of yours',
    input.tryModel?.length && counted(input.tryModel.length, 'other model'),
    searchesForCause ? 'removing a cause' : 'what the saved proof points to',
    'repeating or moving a rule',
    writer && `up to ${counted(writer.mostWordings, 'wording')} by ${writer.model}`,
  ];
  return (
    <>
      <p>Repairs are tried in re-runs. Your files stay as they are until you apply one.</p>
      <RerunFacts {...props}>
        <dt>Tries</dt>
        <dd>{tries.filter(Boolean).join(', ')}</dd>
        <dt>Good runs</dt>
        <dd>
          <GoodRuns {...props} />
        </dd>
      </RerunFacts>
      {approximations.map((text) => (
        <Note key={text} kind="warning">
          {text}
        </Note>
      ))}
      {takesTools && (
        <p>
          <ChooseTools />
        </p>
      )}
      <OwnIdeas {...props} />
    </>
  );
}

export function FixProgress(props: ProgressProps<'fix'>) {
  const { events } = props;
  const latest = events.filter((event) => event.type === 'candidate');
  const tried = [...new Map(latest.map(({ candidate }) => [candidate.id, candidate])).values()];
  const last = events.findLast(({ type }) => type === 'stage' || type === 'candidate');
  const trying = last ? 'Trying repairs' : 'Reproducing the failure';
  return (
    <>
      <RerunProgress {...props} title={last?.type === 'stage' ? last.text : trying} />
      <AttemptList attempts={tried} isLive />
    </>
  );
}
