import { useCallback, useEffect, useMemo } from 'react';
import type { Outline, SpanSummary } from '../../src/editor/protocol';
import { current, update, useStore } from '../store';
import { upstreamOf } from './filter';
import { ancestorsOf, type Item, type Tree } from './tree';
import { useAllMarks } from './use-marks';

/** Which spans the filters leave, and the suspects that neither plumbing nor a fold may hide. */
export function useShown(outline: Outline) {
  const wrongOutput = useStore((state) => state.wrongOutput);
  const marks = useAllMarks();
  const focus = useStore((state) => state.focus);
  const showPlumbing = useStore((state) => state.showPlumbing);
  const plumbing = useStore((state) => state.plumbing);
  const fed = useMemo(
    () => (focus === undefined ? focus : upstreamOf(outline, focus)),
    [outline, focus],
  );
  const pinned = useMemo(() => {
    const wrong = [wrongOutput, outline.wrongStep?.span];
    return new Set([...marks.keys(), ...wrong.filter((id) => id !== undefined)]);
  }, [marks, wrongOutput, outline]);
  const isFilteredOut = (id: string) => plumbing.has(id) || (fed !== undefined && !fed.has(id));
  // Null for most selections, so that selecting a span seldom rebuilds the view.
  const revealed = useStore(({ selected = '' }) => (isFilteredOut(selected) ? selected : null));
  return useMemo(() => {
    const isShown = (id: string) =>
      id === revealed ||
      ((fed?.has(id) ?? true) && (showPlumbing || !plumbing.has(id) || pinned.has(id)));
    return { isShown, pinned };
  }, [revealed, fed, showPlumbing, plumbing, pinned]);
}

/** Which spans a flat list shows. One that only holds others is left out, unless it matters. */
export function useRows(outline: Outline): (id: string) => boolean {
  const { isShown, pinned } = useShown(outline);
  const spans = useStore((state) => state.spans);
  const showPlumbing = useStore((state) => state.showPlumbing);
  const holders = useMemo(() => {
    const parents = outline.spans.flatMap(({ parentId }) => spans.get(parentId ?? '') ?? []);
    const isBare = ({ kind, status }: SpanSummary) =>
      (kind === 'agent' || kind === 'other') && status !== 'error';
    return new Set(parents.filter(isBare).map(({ id }) => id));
  }, [outline, spans]);
  const revealed = useStore(({ selected = '' }) => (holders.has(selected) ? selected : null));
  return useCallback(
    (id) => isShown(id) && (showPlumbing || !holders.has(id) || id === revealed || pinned.has(id)),
    [isShown, showPlumbing, holders, revealed, pinned],
  );
}

export function setOpen(ids: string[], isOpen: boolean): void {
  const changes = ids.map((id) => [id, isOpen] as const);
  update({ folds: [...new Map([...current().folds, ...changes])] });
}

/** Whether each group is open. A newly selected span opens the groups that would hide it. */
export function useFolds(tree: Tree, byDefault: (item: Item) => boolean, pinned?: Set<string>) {
  const folds = useStore((state) => state.folds);
  const selected = useStore((state) => state.selected);
  useEffect(() => {
    if (selected === undefined || pinned?.has(selected)) return;
    const chosen = new Map(current().folds);
    const around = ancestorsOf(tree.byId.get(selected));
    const closed = around.filter((item) => !(chosen.get(item.id) ?? byDefault(item)));
    if (closed.length > 0)
      setOpen(
        closed.map(({ id }) => id),
        true,
      );
  }, [selected, tree, byDefault, pinned]);
  return useMemo(() => {
    const chosen = new Map(folds);
    return (item: Item) => chosen.get(item.id) ?? byDefault(item);
  }, [folds, byDefault]);
}
