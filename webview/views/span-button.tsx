// A span in any view: the same selection, menu, keys and marks.
import { type KeyboardEvent, type ReactNode } from 'react';
import type { SpanSummary } from '../../src/editor/protocol';
import { type Mark, STANDINGS } from '../blame';
import { classes, factsOf, KINDS, STATUSES } from '../format';
import { Icon } from '../parts';
import { current, update, useStore } from '../store';
import { useWrongStep } from '../wrong-step';
import { useAllMarks } from './use-marks';

export function useMarks(id: string) {
  const report = useStore((state) => state.report);
  const marks = useAllMarks();
  const hasReport = report !== undefined || marks.size > 0;
  const isWrong = useStore(({ wrongOutput }) => wrongOutput === id);
  const wrongStep = useWrongStep(id);
  return { mark: marks.get(id), isWrong, wrongStep: isWrong ? undefined : wrongStep, hasReport };
}

interface SpanButtonProps {
  span: SpanSummary;
  className: string;
  children: ReactNode;
}

/** The classes that say what is known about a span. */
export function useLook({ id, status }: SpanSummary, hasBlame = true): string {
  const isHit = useStore((state) => state.hits?.includes(id));
  const isOnPath = useStore((state) => state.pointed?.path.includes(id));
  const { mark, isWrong, wrongStep, hasReport } = useMarks(id);
  const isAside = hasReport && !isWrong && !wrongStep && !isOnPath && (!mark || mark.isMinor);
  return classes(
    hasBlame && mark && !mark.isMinor && `is-${mark.standing}`,
    (isWrong || wrongStep?.isCertain) && 'is-wrong',
    wrongStep && !wrongStep.isCertain && 'is-guess',
    isAside && 'is-aside',
    isHit && 'is-hit',
    status === 'error' && 'is-failed',
  );
}

export const menuOf = (span: string) =>
  JSON.stringify({ webviewSection: 'span', span, preventDefaultContextMenuItems: true });

export function SpanButton({ span, className, children }: SpanButtonProps) {
  const { id, name, preview } = span;
  const isSelected = useStore((state) => state.selected === id);
  const look = useLook(span);
  const select = () => update({ selected: id });
  return (
    <button
      className={classes('span', className, look)}
      data-span={id}
      data-vscode-context={menuOf(id)}
      aria-current={isSelected}
      title={`${name}\n${factsOf(span)}\n${preview}`}
      tabIndex={isSelected ? 0 : -1}
      onClick={select}
      onContextMenu={select}
    >
      {children}
    </button>
  );
}

export function SpanIcon({ span: { kind, status } }: { span: SpanSummary }) {
  const icon = STATUSES[status]?.icon ?? KINDS[kind].icon;
  return <Icon name={icon} tint={status === 'error' ? 'wrong' : `kind-${kind}`} />;
}

const labelOf = ({ standing, rank, label = STANDINGS[standing].label }: Mark) =>
  rank === undefined ? label : `#${rank} ${label}`;

export function MarkTag({ mark }: { mark: Mark }) {
  return (
    <span className={classes('tag', mark.standing, mark.isMinor && 'minor')}>
      {mark.rank === undefined && <Icon name={STANDINGS[mark.standing].icon} />}
      {labelOf(mark)}
    </span>
  );
}

export function SpanTags({ id }: { id: string }) {
  const { mark, isWrong } = useMarks(id);
  return (
    <span className="tags">
      {mark && !(isWrong && mark.isMinor) && <MarkTag mark={mark} />}
      <WrongTags id={id} />
    </span>
  );
}

export function WrongTags({ id }: { id: string }) {
  const { isWrong, wrongStep } = useMarks(id);
  if (wrongStep?.isCertain === false) return <span className="tag guess">Likely wrong step</span>;
  if (!isWrong && !wrongStep) return null;
  return (
    <span className="tag wrong">
      <Icon name="close" />
      {isWrong ? 'Wrong output' : wrongStep?.isOmission ? 'Missing action' : 'Wrong step'}
    </span>
  );
}

/** A trace opens with nothing focused. The keys of its views then go to the selected span. */
export function adoptStrayKey(event: globalThis.KeyboardEvent): void {
  const { key, target, altKey, ctrlKey, metaKey } = event;
  const isMove = /^(Arrow|Home$|End$)/.test(key);
  const isMenu = key === 'ContextMenu' || (key === 'F10' && event.shiftKey);
  if (target !== document.body || altKey || ctrlKey || metaKey || !(isMove || isMenu)) return;
  const span = document.querySelector<HTMLElement>('.span[aria-current=true]');
  span?.focus({ preventScroll: true });
  if (!isMove) return;
  event.preventDefault();
  span?.dispatchEvent(new window.KeyboardEvent('keydown', { key, bubbles: true }));
}

/** Arrow keys, Home and End move the selection through `ids`, and the focus with it. */
export function moveSelection(event: KeyboardEvent, ids: string[]): void {
  const position = ids.indexOf(current().selected ?? '');
  const targets: Record<string, number> = {
    ArrowUp: Math.max(position - 1, 0),
    ArrowDown: position + 1,
    Home: 0,
    End: ids.length - 1,
  };
  const selected = ids[targets[event.key] ?? -1];
  if (selected === undefined) return;
  event.preventDefault();
  update({ selected });
  const view = event.currentTarget;
  requestAnimationFrame(() =>
    view.querySelector<HTMLElement>('.span[aria-current=true]')?.focus({ preventScroll: true }),
  );
}
