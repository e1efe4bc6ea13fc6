// The search as a picture: a row for each re-run, with what it left out and what came of that.
import { useEffect, useRef, useState } from 'react';
import type { RerunRecord } from '../../src/editor/protocol';
import { CHOICES, OUTCOMES } from '../findings/outcomes';
import { shortened } from '../format';
import { groupBy } from '../group-by';
import { Icon, Note } from '../parts';
import { useStore } from '../store';
import { useAnswer } from '../use-answer';
import { type Column, isRestoration, restoredColumns } from './columns';

const NO_VERDICT = { icon: 'warning', label: 'no verdict', tint: 'muted' };
const MAX_LISTED = 12;

export function RerunsLegend() {
  const restores = useStore(({ records }) => isRestoration(records));
  const verb = restores ? 'put back' : 'removed';
  const hasFix = useStore(({ records }) =>
    records.some(({ outcome, new_choice }) => outcome === 'fixed' && !new_choice),
  );
  return (
    <div className="row muted strip-legend">
      <span className="kept">{restores ? 'not sent' : 'sent'}</span>
      <span className="removed">{verb}</span>
      {hasFix && <span className="fixing">{verb}, judged fixed</span>}
    </div>
  );
}

export function RerunsPane() {
  const records = useStore((state) => state.records);
  const body = useRef<HTMLDivElement>(null);
  const isRunning = useStore(({ stage }) => stage.name === 'running');
  const count = records.length;
  useEffect(() => {
    if (isRunning && count > 0) body.current?.scrollTo(0, body.current.scrollHeight);
  }, [count, isRunning]);
  const searches = groupBy(records.entries(), ([, { at }]) => at);
  return (
    <div className="pane-body" ref={body}>
      {[...searches].map(([at, rows]) => (
        <Search key={at} at={at} rows={rows} isNamed={searches.size > 1} />
      ))}
    </div>
  );
}

function Search({
  at,
  rows,
  isNamed,
}: {
  at: string;
  rows: [number, RerunRecord][];
  isNamed: boolean;
}) {
  const { value: sent } = useAnswer('pieces', { span: at });
  const suspects = useStore(({ report }) => report?.suspects);
  const records = rows.map(([, record]) => record);
  const pieces = isRestoration(records) ? restoredColumns(records, suspects) : sent;
  const name = useStore(({ spans }) => spans.get(at)?.name);
  const byId = new Map(pieces?.map((piece) => [piece.id, piece]));
  const sections = pieces?.filter(({ depth }) => depth === 0) ?? [];
  const outcomes = records.some((record) => record.new_choice) ? CHOICES : OUTCOMES;
  const total = sections.at(-1)?.to ?? 0;
  return (
    <div className="search">
      <div className="rerun head muted">
        <span className="line">{isNamed && name}</span>
        <span className="sections">
          {sections.slice(0, 200).map(({ id, label, from, to }) => (
            <span key={id} title={label} style={{ width: `${(100 * (to - from)) / total}%` }}>
              <span className="line">{label}</span>
            </span>
          ))}
        </span>
      </div>
      {rows.map(([index, record]) => (
        <Rerun key={index} {...{ index, record, byId, total, outcomes }} />
      ))}
    </div>
  );
}

interface RerunProps {
  index: number;
  record: RerunRecord;
  byId: Map<string, Column>;
  total: number;
  outcomes: typeof OUTCOMES;
}

function Rerun({ index, record, byId, total, outcomes }: RerunProps) {
  const [isOpen, setIsOpen] = useState(false);
  const { purpose, outcome, output, problem, restored } = record;
  const { icon, label, tint } = outcome ? outcomes[outcome] : NO_VERDICT;
  const ids = [...record.removed, ...restored];
  const changed = ids.flatMap((id) => byId.get(id) ?? []);
  const isPutBack = restored.length > 0;
  const verb = isPutBack ? 'put back' : 'removed';
  const percent = (leaves: number) => `${(100 * leaves) / total}%`;
  return (
    <>
      <button className="rerun" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
        <span className="muted line">
          <span className="index">{index + 1}</span> {purpose}
        </span>
        <span className="strip">
          <span className="unseen">
            {ids.length} {verb}
          </span>
          {changed.map(({ id, from, to }) => (
            <i key={id} style={{ left: percent(from), width: percent(to - from) }} />
          ))}
        </span>
        <span className={`outcome ${tint}`}>
          <Icon name={icon} />
          {label}
        </span>
        <span className="line muted">{shortened(problem ?? output, 160)}</span>
      </button>
      {isOpen && (
        <div className="rerun-detail stack tight">
          {problem && <Note kind="warning">{problem}</Note>}
          {output && <p className="text output">{output}</p>}
          {ids.length === 0 && <p className="muted">Nothing was changed.</p>}
          {changed.slice(0, MAX_LISTED).map(({ id, label: name, text }) => (
            <p key={id} className="line">
              <span className="muted">
                {isPutBack ? 'With' : 'Without'} {name}
                {text && ':'}
              </span>{' '}
              {isPutBack ? shortened(text, 200) : <s>{shortened(text, 200)}</s>}
            </p>
          ))}
          {ids.length > Math.min(changed.length, MAX_LISTED) && (
            <p className="muted">
              {ids.length} pieces were {verb} in all.
            </p>
          )}
        </div>
      )}
    </>
  );
}
