import type { ComponentType } from 'react';
import { StepActions, StepPane } from './detail/step-pane';
import { FindingsActions, FindingsPane } from './findings/findings-pane';
import { classes } from './format';
import { Icon } from './parts';
import { RerunsLegend, RerunsPane } from './reruns/reruns-pane';
import type { State } from './state';
import { update, useStore } from './store';

interface Pane {
  id: string;
  title: string;
  place: 'side' | 'bottom';
  Body: ComponentType;
  /** Stands at the right of the title. */
  Actions: ComponentType;
  when?: (state: State) => boolean;
}

const PANES: Pane[] = [
  {
    id: 'findings',
    title: 'Findings',
    place: 'side',
    Body: FindingsPane,
    Actions: FindingsActions,
  },
  { id: 'step', title: 'Span', place: 'side', Body: StepPane, Actions: StepActions },
  {
    id: 'reruns',
    title: 'Re-runs',
    place: 'bottom',
    Body: RerunsPane,
    Actions: RerunsLegend,
    when: ({ records }) => records.length > 0,
  },
];

export function Panes({ place }: Pick<Pane, 'place'>) {
  const here = PANES.filter((pane) => pane.place === place);
  return here.map((pane) => <PaneFrame key={pane.id} {...pane} />);
}

function PaneFrame({ id, title, Body, Actions, when }: Pane) {
  const closed = useStore((state) => state.closedPanes);
  const isShown = useStore((state) => when?.(state) ?? true);
  if (!isShown) return null;
  const isOpen = !closed.includes(id);
  const toggled = isOpen ? [...closed, id] : closed.filter((other) => other !== id);
  return (
    <section className={classes('pane', `pane-${id}`, isOpen && 'open')} aria-label={title}>
      <header>
        <h2>
          <button aria-expanded={isOpen} onClick={() => update({ closedPanes: toggled })}>
            <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
            {title}
          </button>
        </h2>
        {isOpen && <Actions />}
      </header>
      {isOpen && <Body />}
    </section>
  );
}
