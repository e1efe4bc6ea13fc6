import { Fragment } from 'react';
import type { SpanDetail } from '../../src/editor/protocol';
import { Link, Pending } from '../parts';
import { ask, attempt } from '../store';
import { useAnswer } from '../use-answer';

export function Raw({ detail: { id: span, facts } }: { detail: SpanDetail }) {
  const { value: json, problem } = useAnswer('raw', { span });
  return (
    <>
      <dl className="facts-table">
        {facts.map(([label, value], index) => (
          <Fragment key={index}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
      <Link onClick={() => attempt(() => ask('openRaw', { span }))}>
        Open this JSON in an editor
      </Link>
      {json === undefined ? <Pending problem={problem} /> : <div className="text code">{json}</div>}
    </>
  );
}
