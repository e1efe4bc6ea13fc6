import { type KeyboardEvent, useEffect, useMemo, useRef, useState } from 'react';
import type { Outline } from '../../src/editor/protocol';
import { duration } from '../format';
import { IconButton } from '../parts';
import { useStore } from '../store';
import { moveSelection, SpanButton, SpanIcon, SpanTags } from './span-button';
import { ancestorsOf, buildTree, type Item, type Tree } from './tree';
import { setOpen, useFolds, useShown } from './use-tree';

const ROW_HEIGHT = 26;
const INDENT = 14;
const openByDefault = () => true;

/** Each item before its children. Under a folded one, only the pinned are left. */
function rowsOf({ roots }: Tree, isOpen: (item: Item) => boolean, pinned: Set<string>): Item[] {
  const rows: Item[] = [];
  const pending = roots.toReversed().map((item) => ({ item, isFolded: false }));
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (!next.isFolded || pinned.has(next.item.id)) rows.push(next.item);
    const isFolded = next.isFolded || !isOpen(next.item);
    for (const item of next.item.children.toReversed()) pending.push({ item, isFolded });
  }
  return rows;
}

export function TimelineView({ outline }: { outline: Outline }) {
  const { isShown, pinned } = useShown(outline);
  const tree = useMemo(() => buildTree(outline.spans, isShown), [outline, isShown]);
  const isOpen = useFolds(tree, openByDefault, pinned);
  const rows = useMemo(() => rowsOf(tree, isOpen, pinned), [tree, isOpen, pinned]);
  const selected = useStore(({ selected = '' }) => tree.byId.get(selected));
  const [scrollTop, setScrollTop] = useState(0);
  const list = useRef<HTMLDivElement>(null);
  const isListed = selected !== undefined && rows.includes(selected);
  useEffect(() => {
    if (isListed)
      list.current?.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' });
  }, [selected, isListed]);

  // Only the rows that can be on the screen exist, and the selected one, which holds the focus.
  const first = Math.floor(scrollTop / ROW_HEIGHT) - 10;
  const last = first + window.screen.height / ROW_HEIGHT + 20;
  function onKeyDown(event: KeyboardEvent) {
    if (selected?.children.length && ['ArrowLeft', 'ArrowRight'].includes(event.key)) {
      setOpen([selected.id], event.key === 'ArrowRight');
    }
    moveSelection(
      event,
      rows.map(({ id }) => id),
    );
  }
  return (
    <div className="timeline">
      <Axis total={outline.durationMs} />
      <div
        className="scroll"
        role="presentation"
        ref={list}
        onScroll={({ currentTarget }) => setScrollTop(currentTarget.scrollTop)}
        onKeyDown={onKeyDown}
      >
        <div className="rows" style={{ height: rows.length * ROW_HEIGHT }}>
          {rows.flatMap((item, index) =>
            (index >= first && index <= last) || item === selected
              ? [<Row key={item.id} {...{ item, index, outline }} isOpen={isOpen(item)} />]
              : [],
          )}
        </div>
      </div>
    </div>
  );
}

function Axis({ total }: { total?: number }) {
  const ticks = total === undefined ? [] : [0, total / 2, total].map(duration);
  return (
    <div className="axis muted">
      <span>Span</span>
      <span className="ticks">
        {ticks.map((tick, index) => (
          <span key={index}>{tick}</span>
        ))}
        {total === undefined && <span className="line">In order: this file records no times</span>}
      </span>
    </div>
  );
}

interface RowProps {
  item: Item;
  index: number;
  outline: Outline;
  isOpen: boolean;
}

function Row({ item, index, outline: { durationMs: total, spans }, isOpen }: RowProps) {
  const { id, span, label, children, order, size } = item;
  if (!span) return null;
  const indent = ancestorsOf(item).length * INDENT;
  const [start, length] =
    total === undefined
      ? [order / spans.length, size / spans.length]
      : [(span.startMs ?? 0) / total, (span.durationMs ?? 0) / total];
  return (
    <div className="timeline-row" style={{ top: index * ROW_HEIGHT }}>
      <SpanButton span={span} className="list-row">
        <span className="name" style={{ paddingLeft: indent + 24 }}>
          <SpanIcon span={span} />
          <span className="line">{label}</span>
          <span className="muted line rest">{span.preview}</span>
          <SpanTags id={id} />
        </span>
        <span className="track">
          <span
            className={`bar kind-${span.kind}`}
            style={{ left: `${start * 100}%`, width: `${length * 100}%` }}
          />
        </span>
        <span className="facts">{span.durationMs !== undefined && duration(span.durationMs)}</span>
      </SpanButton>
      {children.length > 0 && (
        <span className="twistie" style={{ left: indent }}>
          <IconButton
            icon={isOpen ? 'chevron-down' : 'chevron-right'}
            label={`${isOpen ? 'Fold' : 'Unfold'} ${label}`}
            tabIndex={-1}
            onClick={() => setOpen([id], !isOpen)}
          />
        </span>
      )}
    </div>
  );
}
