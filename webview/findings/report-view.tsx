import type { LocalizeReport } from '../../src/editor/protocol';
import { CONCLUSION_TITLES } from '../../src/reports/verdicts';
import { perform } from '../actions';
import { Button } from '../controls';
import { counted, joined } from '../format';
import { Disclosure, Link, Note } from '../parts';
import { useStore } from '../store';
import { Banner } from './banner';
import { CauseCard } from './cause-card';
import { FaultList, RuleList } from './leads';
import { Method } from './method';
import { NextSteps } from './next-steps';
import { SuspectList } from './suspect-list';

export function ReportView({ output: report }: { output: LocalizeReport }) {
  const { conclusion, root_causes: causes, suspects, warnings } = report;
  const headline = conclusion !== 'cancelled' && CONCLUSION_TITLES[conclusion];
  if (conclusion === 'ranked') return <Ranking report={report} />;
  const untested = suspects.filter(({ verdict }) => verdict === 'untested').length;
  // A cause's card names its own approximations.
  const said = causes.flatMap(({ fidelity, approximations }) =>
    fidelity === 'approximate' ? approximations : [],
  );
  const unsaid = warnings.filter((warning) => !said.some((reason) => warning.endsWith(reason)));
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
      <FaultList faults={report.context_faults} />
      <NextSteps report={report} />
      {causes.length === 0 && <RuleList rules={report.rules} span={report.trigger.span_id} />}
      <Warnings warnings={unsaid} />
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
  // Those about the file are in the status line already.
  const ofFile = useStore(({ outline }) => outline?.warnings);
  const hasSuspects = report.suspects.length > 0;
  return (
    <div className="stack">
      <Banner
        title={hasSuspects ? 'Guesses, not proof' : 'Nothing to rank'}
        text={hasSuspects ? 'Only a re-run shows which one is the cause.' : report.summary}
      >
        {hasSuspects && (
          <Button primary icon="beaker" onClick={() => perform('prove', report.trigger.span_id)}>
            Prove It
          </Button>
        )}
      </Banner>
      <FaultList faults={report.context_faults} />
      <SuspectList report={report} />
      <RuleList rules={report.rules} span={report.trigger.span_id} />
      {hasSuspects && (
        <p className="muted">
          To skip to a repair,{' '}
          <Link onClick={() => perform('suggestFix', report.trigger.span_id)}>find a fix</Link>.
        </p>
      )}
      <Warnings warnings={report.warnings.filter((warning) => !ofFile?.includes(warning))} />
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
