import type { Outline } from '../../src/editor/protocol';
import { useStore } from '../store';
import { GraphView } from './graph/graph-view';
import { LoopsView } from './loops-view';
import { TimelineView } from './timeline-view';

export const VIEWS = [
  { id: 'graph', title: 'Graph', View: GraphView },
  { id: 'timeline', title: 'Timeline', View: TimelineView },
  { id: 'loops', title: 'Loops', View: LoopsView },
] as const;

export function ActiveView({ outline }: { outline: Outline }) {
  const name = useStore((state) => state.view);
  const { View, title } = VIEWS.find(({ id }) => id === name) ?? VIEWS[0];
  return (
    <div className="view" role="tabpanel" aria-label={title}>
      <View outline={outline} />
    </div>
  );
}
