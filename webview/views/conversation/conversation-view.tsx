import { useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { ConversationEntry, Outline } from '../../../src/editor/protocol';
import { Pending } from '../../parts';
import { useStore } from '../../store';
import { useAnswer } from '../../use-answer';
import { moveSelection } from '../span-button';
import { usePage } from '../use-page';
import { useRows } from '../use-tree';
import { Entry } from './entry';

/** How much of what led to a step stays above it, where there is room. */
const LEAD_IN = 0.4;

export function ConversationView({ outline }: { outline: Outline }) {
  const isRow = useRows(outline);
  const ids = useMemo(() => outline.spans.map(({ id }) => id).filter(isRow), [outline, isRow]);
  const selected = useStore((state) => state.selected ?? '');
  const match = useStore((state) => state.match);
  // The re-runs' pane takes the lower part of the view, where the step may have been.
  const hasReruns = useStore(({ records }) => records.length > 0);
  const savedRun = useStore(({ run }) => run?.id);
  const { page, earlier, later } = usePage(ids, ids.indexOf(selected), 'step');
  const { value, problem } = useAnswer('conversation', { spans: page });
  // The last page stays until the next has come, so that the reader keeps their place.
  const [entries, setEntries] = useState<ConversationEntry[]>();
  if (value && value !== entries) setEntries(value);

  const list = useRef<HTMLDivElement>(null);
  const isListed = entries?.some(({ span }) => span === selected);
  const wasClicked = useRef(false);
  const reveal = useEffectEvent(() => wasClicked.current || revealSelected(list.current));
  useLayoutEffect(() => {
    if (isListed) reveal();
    wasClicked.current = false;
  }, [selected, isListed, match, hasReruns, savedRun]);
  useEffect(() => {
    // A browser holds the reader's place as rows are added above, except at the very top.
    if (!value && list.current?.scrollTop === 0) list.current.scrollTop = 1;
  }, [value]);

  if (problem || !entries) return <Pending problem={problem} />;
  return (
    <div
      className="conversation scroll"
      role="presentation"
      ref={list}
      onPointerDown={() => (wasClicked.current = true)}
      onPointerLeave={() => (wasClicked.current = false)}
      onKeyDown={(event) => {
        wasClicked.current = false;
        moveSelection(event, ids);
      }}
    >
      {earlier}
      {entries.map((entry) => (
        <Entry key={entry.span} entry={entry} />
      ))}
      {later}
    </div>
  );
}

function revealSelected(list: HTMLElement | null): void {
  const entry = list?.querySelector('.entry.is-selected');
  const target = entry?.querySelector('mark.hit') ?? entry?.querySelector('.step') ?? entry;
  if (!list || !target) return;
  const [inner, outer] = [target.getBoundingClientRect(), list.getBoundingClientRect()];
  if (inner.top >= outer.top && inner.bottom <= outer.bottom) return;
  const above = Math.max(0, Math.min(outer.height * LEAD_IN, outer.height - inner.height - 8));
  list.scrollTop += inner.top - outer.top - above;
}
