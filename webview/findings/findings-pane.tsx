import { useEffect, useRef } from 'react';
import { Spinner } from '../parts';
import { useStore } from '../store';
import { ActionButton } from '../toolbar/action-button';
import { PlanReview, ProofProgress } from './plan';
import { ProofForm } from './proof-form';
import { ReportView } from './report-view';

export function FindingsActions() {
  const hasReport = useStore(({ report }) => report !== undefined);
  return (
    <div className="row tight">
      <ActionButton action="pastInvestigations" icon="history" label="Past investigations" />
      {hasReport && <ActionButton action="exportReport" icon="export" label="Export report" />}
      {hasReport && <ActionButton action="clearFindings" icon="clear-all" label="Clear findings" />}
    </div>
  );
}

export function FindingsPane() {
  const stage = useStore((state) => state.stage.name);
  const summary = useStore(({ report }) => report?.summary);
  const body = useRef<HTMLDivElement>(null);
  const shown = useRef(stage);
  useEffect(() => {
    if (stage === shown.current) return;
    shown.current = stage;
    body.current?.scrollTo(0, 0);
    // The button that led here is gone, and the keyboard would be left at the top of the page.
    const isAdrift = document.hasFocus() && document.activeElement === document.body;
    if (isAdrift || stage === 'form') body.current?.focus({ preventScroll: true });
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
  if (stage.name === 'running') return <ProofProgress {...stage} />;
  if (stage.name === 'plan') return <PlanReview plan={stage.plan} />;
  if (stage.name === 'ranking')
    return (
      <p className="muted">
        <Spinner /> Ranking suspects…
      </p>
    );
  if (!report) {
    return (
      <p className="muted">
        Right-click the span that went wrong and choose <b>Localize Cause</b>.
      </p>
    );
  }
  if (stage.name === 'form') return <ProofForm span={report.trigger.span_id} />;
  return <ReportView report={report} />;
}
