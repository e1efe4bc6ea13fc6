import { useEffect, useMemo } from 'react';
import type { Outline } from '../../src/editor/protocol';
import { current, update, useStore } from '../store';
import { upstreamOf } from './filter';
import { ancestorsOf, type Item, type Tree } from './tree';
import { useAllMarks } from './use-marks';

/** Which spans the filters leave, and the suspects that neither plumbing nor a fold may hide. */
export function useShown(outline: Outline) {
  const report = useStore((state) => state.report);
  const marks = useAllMarks();
  const focus = useStore((state) => state.focus);
  const showPlumbing = useStore((state) => state.showPlumbing);
  const plumbing = useStore((state) => state.plumbing);
  const fed = useMemo(
    () => (focus === undefined ? focus : upstreamOf(outline, focus)),
    [outline, focus],
  );
  const pinned = useMemo(
    () => new Set([...marks.keys(), ...(report ? [report.trigger.span_id] : [])]),
    [marks, report],
  );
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
