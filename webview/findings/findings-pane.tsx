import { useEffect, useRef } from 'react';
import { DiagnosisForm } from '../diagnosis/diagnosis-form';
import { DiagnosisView } from '../diagnosis/diagnosis-view';
import { DiagnosisPlanReview, DiagnosisProgress } from '../diagnosis/plan';
import { IconButton, Note, Spinner } from '../parts';
import { ask, attempt, useStore } from '../store';
import { ActionButton } from '../toolbar/action-button';
import { PlanReview, ProofProgress } from './plan';
import { ProofForm } from './proof-form';
import { ReportView } from './report-view';

export function FindingsActions() {
  const diagnosis = useStore((state) => state.stage.name !== 'diagnosing' && state.diagnosis);
  const hasReport = useStore(({ report }) => Boolean(report ?? diagnosis));
  return (
    <div className="row tight">
      <ActionButton action="pastInvestigations" icon="history" label="Past investigations" />
      {diagnosis && (
        <IconButton
          icon="copy"
          label="Copy diagnosis as Markdown"
          onClick={() => attempt(() => ask('copy', { diagnosis: { id: diagnosis.run_id } }))}
        />
      )}
      {hasReport && <ActionButton action="exportReport" icon="export" label="Export report" />}
      {hasReport && <ActionButton action="clearFindings" icon="clear-all" label="Clear findings" />}
    </div>
  );
}

export function FindingsPane() {
  const stage = useStore((state) => state.stage.name);
  const summary = useStore(({ report, diagnosis }) => (report ?? diagnosis)?.summary);
  const body = useRef<HTMLDivElement>(null);
  const shown = useRef(stage);
  useEffect(() => {
    if (stage === shown.current) return;
    shown.current = stage;
    body.current?.scrollTo(0, 0);
    // The button that led here is gone, and the keyboard would be left at the top of the page.
    const isAdrift = document.hasFocus() && document.activeElement === document.body;
    if (isAdrift || stage === 'form' || stage === 'rubric')
      body.current?.focus({ preventScroll: true });
  }, [stage]);
  return (
    <div className="pane-body" ref={body} tabIndex={-1}>
      <output className="unseen">{stage === 'idle' && summary}</output>
      <Content />
    </div>
  );
}

function Content() {
  const stage = useStore((state) => state.stage);
  const report = useStore((state) => state.report);
  const diagnosis = useStore((state) => state.diagnosis);
  if (stage.name === 'diagnosing') return <DiagnosisProgress {...stage} />;
  if (stage.name === 'diagnosisPlan') return <DiagnosisPlanReview {...stage} />;
  if (stage.name === 'rubric') return <DiagnosisForm />;
  if (stage.name === 'running') return <ProofProgress {...stage} />;
  if (stage.name === 'plan') return <PlanReview {...stage} />;
  if (stage.name === 'ranking')
    return (
      <p className="muted">
        <Spinner /> Ranking suspects…
      </p>
    );
  if (diagnosis) return <DiagnosisView diagnosis={diagnosis} />;
  if (!report) return <NoFindings />;
  if (stage.name === 'form') return <ProofForm span={report.trigger.span_id} />;
  return <ReportView report={report} />;
}

function NoFindings() {
  const outdated = useStore((state) => state.outdated);
  return (
    <div className="stack">
      {outdated && (
        <Note>
          The run in this file has changed. This was found in the earlier one:
          <p className="text muted">{outdated}</p>
        </Note>
      )}
      <p className="muted">
        Right-click the span that went wrong and choose <b>Localize Cause</b>. If you do not know
        which one did, choose <b>Diagnose</b>.
      </p>
    </div>
  );
}
