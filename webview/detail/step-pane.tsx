import type { ComponentType } from 'react';
import type { SpanDetail, SpanSummary } from '../../src/editor/protocol';
import { factsOf } from '../format';
import { Pending, Tabs } from '../parts';
import { update, useStore } from '../store';
import { ActionButton } from '../toolbar/action-button';
import { useAnswer } from '../use-answer';
import { SpanIcon } from '../views/span-button';
import { ByHand } from './by-hand';
import { Content } from './content';
import { Raw } from './raw';
import { Tools } from './tools';

interface Tab {
  id: string;
  title: string;
  Body: ComponentType<{ detail: SpanDetail }>;
  onlyForCalls?: boolean;
}

const TABS: [Tab, ...Tab[]] = [
  { id: 'content', title: 'Content', Body: Content },
  { id: 'tools', title: 'Tools', Body: Tools, onlyForCalls: true },
  { id: 'hand', title: 'By Hand', Body: ByHand, onlyForCalls: true },
  { id: 'raw', title: 'Raw', Body: Raw },
];

export function StepActions() {
  return (
    <div className="row tight">
      <ActionButton action="goToSource" icon="go-to-file" label="Go to source" />
      <ActionButton action="copySpan" icon="copy" label="Copy span as Markdown" />
    </div>
  );
}

export function StepPane() {
  const span = useStore(({ spans, selected = '' }) => spans.get(selected));
  if (!span) return <p className="pane-body muted">Select a span to read it.</p>;
  return <Step key={span.id} span={span} />;
}

function Step({ span }: { span: SpanSummary }) {
  // Shading is a guess. It comes with a ranking, and gives way to a confirmed cause.
  const scoredFor = useStore(({ report }) =>
    report?.root_causes.length === 0 ? report.trigger.span_id : undefined,
  );
  const { value: detail, problem } = useAnswer('detail', { span: span.id, scoredFor });
  const chosen = useStore((state) => state.tab);
  const tabs = TABS.filter(({ onlyForCalls }) => !onlyForCalls || span.kind === 'llm');
  const { id, title, Body } = tabs.find((tab) => tab.id === chosen) ?? TABS[0];
  return (
    <>
      <div className="step-head">
        <div className="row">
          <SpanIcon span={span} />
          <h3 className="line" title={span.name}>
            {span.name}
          </h3>
          <span className="muted line rest">{factsOf(span)}</span>
        </div>
        <Tabs
          label="Parts of the span"
          tabs={tabs}
          active={id}
          onChange={(tab) => update({ tab })}
        />
      </div>
      <div className="pane-body stack" key={id} role="tabpanel" aria-label={title} tabIndex={0}>
        {detail ? <Body detail={detail} /> : <Pending problem={problem} />}
      </div>
    </>
  );
}
