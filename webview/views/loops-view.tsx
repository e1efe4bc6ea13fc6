import { useEffect, useMemo, useRef, useState } from 'react';
import type { Outline } from '../../src/editor/protocol';
import { counted } from '../format';
import { Link } from '../parts';
import { update, useStore } from '../store';
import { moveSelection, SpanButton, SpanIcon, SpanTags } from './span-button';
import { SpanCard } from './span-card';
import { useAllMarks } from './use-marks';
import { useShown } from './use-tree';

type Frame = Outline['frames'][number];

const PAGE = 40;

export function LoopsView({ outline }: { outline: Outline }) {
  const { isShown } = useShown(outline);
  const selected = useStore((state) => state.selected ?? '');
  const frames = useMemo(() => {
    const calls = new Set(outline.frames.map(({ call }) => call));
    const isStep = (id: string) => isShown(id) && !calls.has(id);
    return outline.frames
      .filter(({ call }) => isShown(call))
      .map((frame) => ({
        ...frame,
        fedBy: frame.fedBy.filter(isStep),
        ran: frame.ran.filter(isStep),
      }));
  }, [outline, isShown]);
  const marks = useAllMarks();
  // A step that no call is known to have read or run may still be blamed.
  const strays = useMemo(() => {
    const inTurns = new Set(frames.flatMap(membersOf));
    return [...marks].flatMap(([id, { isMinor }]) => (isMinor || inTurns.has(id) ? [] : [id]));
  }, [frames, marks]);
  const home = frames.findIndex((frame) => membersOf(frame).includes(selected));
  const [paged, setPaged] = useState({ selected, start: 0, isByHand: false });
  const wasPaged = paged.isByHand && paged.selected === selected;
  const start = wasPaged || home < 0 ? paged.start : home - (home % PAGE);
  const page = frames.slice(start, start + PAGE);
  const turnPage = (by: number) => setPaged({ selected, start: start + by, isByHand: true });
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    list.current
      ?.querySelector(`[data-span="${CSS.escape(selected)}"]`)
      ?.scrollIntoView({ block: 'nearest' });
  }, [selected]);

  if (frames.length === 0) {
    return (
      <p className="centered muted">
        <span>
          There is no model call here, so there are no turns.{' '}
          <Link onClick={() => update({ view: 'graph' })}>Show the graph</Link>
        </span>
      </p>
    );
  }
  const later = frames.length - start - PAGE;
  return (
    <div
      className="loops scroll"
      role="presentation"
      ref={list}
      onKeyDown={(event) =>
        moveSelection(event, [...new Set([...strays, ...frames.flatMap(membersOf)])])
      }
    >
      <Steps verb="Other" ids={strays} />
      {start > 0 && <Link onClick={() => turnPage(-PAGE)}>{counted(start, 'earlier turn')}</Link>}
      {page.map((frame) => (
        <Turn key={frame.call} frame={frame} />
      ))}
      {later > 0 && <Link onClick={() => turnPage(PAGE)}>{counted(later, 'later turn')}</Link>}
    </div>
  );
}

const membersOf = ({ fedBy, call, ran }: Frame) => [...fedBy, call, ...ran];

function Turn({ frame: { index, call, fedBy, ran, asked } }: { frame: Frame }) {
  const span = useStore(({ spans }) => spans.get(call));
  return (
    <section className="turn" aria-label={`Turn ${index + 1}`}>
      <h3>{index + 1}</h3>
      <div className="stack">
        {asked && (
          <div className="steps">
            <span className="muted">User</span>
            <span className="line asked" title={asked}>
              {asked}
            </span>
          </div>
        )}
        <Steps verb="Read" ids={fedBy} />
        {span && <SpanCard span={span} />}
        <Steps verb="Ran" ids={ran} />
      </div>
    </section>
  );
}

function Steps({ verb, ids }: { verb: string; ids: string[] }) {
  const spans = useStore((state) => state.spans);
  if (ids.length === 0) return null;
  return (
    <div className="steps">
      <span className="muted">{verb}</span>
      <div>
        {ids
          .flatMap((id) => spans.get(id) ?? [])
          .map((span) => (
            <SpanButton key={span.id} span={span} className="list-row">
              <SpanIcon span={span} />
              <span className="line">{span.name}</span>
              <span className="muted line rest">{verb === 'Read' && span.preview}</span>
              <SpanTags id={span.id} />
            </SpanButton>
          ))}
      </div>
    </div>
  );
}
