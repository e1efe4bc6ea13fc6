import type { Conclusion, LocalizeReport, TriggerReport } from '../../src/editor/protocol';
import { perform } from '../actions';
import { Button } from '../controls';
import { counted, joined, number } from '../format';
import { Disclosure, Link, Note } from '../parts';
import { update } from '../store';
import { CauseCard } from './cause-card';
import { NextSteps } from './next-steps';
import { TallyLine, totalOf } from './outcomes';
import { SuspectList } from './suspect-list';

const HEADLINES: Partial<Record<Conclusion, string>> = {
  nothing_removable: 'Nothing removable causes it',
  not_reproduced: 'The failure did not come back',
  undecided: 'The re-runs could not decide',
  budget_spent: 'The budget is spent',
  cancelled: 'Not finished',
  not_provable: 'This call cannot prove anything',
};

const TRIGGERS: Record<TriggerReport['source'], string> = {
  explicit: 'which you chose',
  rule: 'which a rule chose',
  score: 'the lowest-scoring span',
  last_call: 'the last model call',
  last_span: 'the last span',
};

export function ReportView({ report }: { report: LocalizeReport }) {
  const { conclusion, root_causes: causes, suspects, warnings } = report;
  const headline = HEADLINES[conclusion];
  if (conclusion === 'ranked') return <Ranking report={report} />;
  const untested = suspects.filter(({ verdict }) => verdict === 'untested').length;
  return (
    <div className="stack">
      {causes.map((cause, index) => (
        <CauseCard key={index} {...{ report, cause }} />
      ))}
      {headline && (
        <div className="cause stack tight">
          <h3>{headline}</h3>
          <p>{report.summary}</p>
        </div>
      )}
      <NextSteps report={report} />
      <Warnings warnings={warnings} />
      <div>
        <Disclosure
          title={joined([
            counted(suspects.length, 'suspect'),
            untested > 0 && `${untested} untested`,
          ])}
          open={causes.length === 0}
        >
          <SuspectList report={report} />
        </Disclosure>
        <Method report={report} />
      </div>
    </div>
  );
}

function Ranking({ report }: { report: LocalizeReport }) {
  const hasSuspects = report.suspects.length > 0;
  return (
    <div className="stack">
      <div className="cause guess row">
        <div className="stack tight">
          <h3>{hasSuspects ? 'Guesses, not proof' : 'Nothing to rank'}</h3>
          <p>{hasSuspects ? 'Only a re-run shows which one is the cause.' : report.summary}</p>
        </div>
        {hasSuspects && (
          <Button primary icon="beaker" onClick={() => perform('prove')}>
            Prove It
          </Button>
        )}
      </div>
      <SuspectList report={report} />
      <Warnings warnings={report.warnings} />
      <Method report={report} />
    </div>
  );
}

function Warnings({ warnings }: { warnings: string[] }) {
  return warnings.map((warning) => (
    <Note key={warning} kind="warning">
      {warning}
    </Note>
  ));
}

function Method({ report }: { report: LocalizeReport }) {
  const { mode, finder, reruns, tokens, trigger, baseline, scores } = report;
  const select = (selected: string) => () => update({ selected });
  const title = joined([
    mode === 'causal' ? 'Causal' : 'Correlational',
    reruns > 0 && counted(reruns, 're-run'),
    tokens > 0 && counted(tokens, 'token'),
  ]);
  return (
    <Disclosure title={title}>
      <dl className="facts-table">
        <dt>Starts from</dt>
        <dd>
          <Link onClick={select(trigger.span_id)}>{trigger.span_name}</Link>,{' '}
          {trigger.asked_span_id
            ? 'the call that wrote or read the span you chose'
            : TRIGGERS[trigger.source]}
        </dd>
        <dt>Method</dt>
        <dd>{finder ?? 'ranking, with no re-runs'}</dd>
        {totalOf(baseline) > 0 && (
          <>
            <dt>Unchanged</dt>
            <dd>
              <TallyLine tally={baseline} />
            </dd>
          </>
        )}
        {scores.length > 0 && <dt>Scores on the way</dt>}
        {scores.map(({ span_id, span_name, name, value }, index) => (
          <dd key={index}>
            <Link onClick={select(span_id)}>{span_name}</Link> {name} {number(value)}
          </dd>
        ))}
      </dl>
      <p className="muted">{report.summary}</p>
      {report.conclusion !== 'ranked' && (
        <Link onClick={() => perform('prove')}>Prove again with other settings</Link>
      )}
    </Disclosure>
  );
}
