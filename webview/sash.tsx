// A separator that can be moved is a widget, which the linter does not know.
/* oxlint-disable jsx-a11y/no-noninteractive-tabindex, jsx-a11y/prefer-tag-over-role */
import type { KeyboardEvent, PointerEvent } from 'react';
import { update, useStore } from './store';

const [MIN, MAX] = [25, 75];
const KEY_STEPS: Record<string, number> = { ArrowLeft: 3, ArrowRight: -3 };

const resize = (percent: number) => update({ sideWidth: Math.min(MAX, Math.max(MIN, percent)) });

function drag({ currentTarget, pointerId, clientX }: PointerEvent) {
  if (currentTarget.hasPointerCapture(pointerId)) resize(100 - (100 * clientX) / window.innerWidth);
}

export function Sash() {
  const width = useStore((state) => state.sideWidth);
  return (
    <div
      className="sash"
      role="separator"
      aria-label="Width of the side panel"
      aria-orientation="vertical"
      aria-valuemin={MIN}
      aria-valuemax={MAX}
      aria-valuenow={Math.round(width)}
      tabIndex={0}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={drag}
      onKeyDown={({ key }: KeyboardEvent) => resize(width + (KEY_STEPS[key] ?? 0))}
    />
  );
}
