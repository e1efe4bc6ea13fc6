import {
  Background,
  MiniMap,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
  useViewportStore,
} from '@xyflow/react';
import { type KeyboardEvent, useMemo } from 'react';
import type { Outline } from '../../../src/editor/protocol';
import { IconButton, Link, Note, Pending } from '../../parts';
import { current, update, useStore } from '../../store';
import { ActionButton } from '../../toolbar/action-button';
import { moveSelection } from '../span-button';
import { setOpen } from '../use-tree';
import { useAllMarks } from '../use-marks';
import { type BoxNode, BoxView } from './box-node';
import { Edges } from './edges';
import { widened } from './layout';
import { MARGIN, useCamera } from './use-camera';
import { type Scene, useScene } from './use-scene';

const NODE_TYPES = { box: BoxView };
/** The map needs a wide pane, and a strip of it that no card is stretched into. */
const MAP_SHOWN_FROM = 720;
const MAP_ROOM = 104;

export function GraphView({ outline }: { outline: Outline }) {
  const { scene, problem } = useScene(outline);
  if (scene) {
    return (
      <ReactFlowProvider>
        <Canvas scene={scene} />
      </ReactFlowProvider>
    );
  }
  if (!problem) return <Pending />;
  return (
    <Note kind="error">
      The graph cannot be laid out: {problem}{' '}
      <Link onClick={() => update({ view: 'timeline' })}>Show the timeline</Link>
    </Note>
  );
}

function nodesOf({ places, standsFor }: Scene): BoxNode[] {
  return [...places].map(([box, { x, y, width, height }]) => ({
    id: box.item.id,
    type: 'box',
    data: { box, standsFor },
    position: { x, y },
    width,
    height,
  }));
}

function onKeyDown(event: KeyboardEvent, { boxes, standsFor }: Scene) {
  const box = standsFor.get(current().selected ?? '');
  if (box?.item.children.length && ['ArrowLeft', 'ArrowRight'].includes(event.key)) {
    setOpen([box.item.id], event.key === 'ArrowRight');
  }
  moveSelection(
    event,
    boxes.flatMap(({ item }) => (item.span ? [item.id] : [])),
  );
}

function Canvas({ scene: laidOut }: { scene: Scene }) {
  const room = useViewportStore(
    ({ width }) => width - 2 * (width < MAP_SHOWN_FROM ? MARGIN.x : MAP_ROOM),
  );
  const scene = useMemo(() => ({ ...laidOut, ...widened(laidOut, room) }), [laidOut, room]);
  const nodes = useMemo(() => nodesOf(scene), [scene]);
  const takeOver = useCamera(scene);
  const { zoomIn, zoomOut } = useReactFlow();
  // A map of a graph that is on the screen whole would only cover it.
  const needsNoMap = useViewportStore(
    ({ width, height, transform: [, , zoom] }) =>
      width < MAP_SHOWN_FROM ||
      (scene.bounds.width * zoom <= width && scene.bounds.height * zoom <= height),
  );
  const zoomBy = (zoom: () => Promise<unknown>) => () => {
    takeOver();
    void zoom();
  };
  return (
    <div className="graph">
      <ReactFlow
        aria-label="Graph of the run"
        nodes={nodes}
        nodeTypes={NODE_TYPES}
        minZoom={0.02}
        maxZoom={1.6}
        panOnScroll
        zoomOnDoubleClick={false}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        elementsSelectable={false}
        disableKeyboardA11y
        deleteKeyCode={null}
        selectionKeyCode={null}
        panActivationKeyCode={null}
        paneDragThreshold={4}
        onMove={(event) => event && takeOver()}
        onKeyDown={(event) => onKeyDown(event, scene)}
      >
        <Background gap={20} />
        <Edges scene={scene} />
        {!needsNoMap && <GraphMap />}
      </ReactFlow>
      <div className="graph-bar row">
        {' '}
        <div className="row tight">
          <IconButton icon="add" label="Zoom in" onClick={zoomBy(zoomIn)} />
          <IconButton icon="remove" label="Zoom out" onClick={zoomBy(zoomOut)} />
          <ActionButton action="fitGraph" icon="screen-full" label="Fit the whole graph" />
        </div>
        <div className="legend muted">
          <span className="data">data</span>
          <span className="control">control</span>
          {[...scene.routes.keys()].some(({ kind }) => kind === 'order') && (
            <span className="order">next</span>
          )}
        </div>
      </div>
    </div>
  );
}

function GraphMap() {
  const wrong = useStore(({ wrongOutput, outline }) => wrongOutput ?? outline?.wrongStep?.span);
  const marks = useAllMarks();
  const lookOf = ({ id, data: { box } }: BoxNode) => {
    if (box.children.length > 0) return 'map-frame';
    const isWrong = id === wrong || box.item.span?.status === 'error';
    const mark = marks.get(id);
    return `map-${mark && !mark.isMinor ? mark.standing : isWrong ? 'proven' : 'card'}`;
  };
  return (
    <MiniMap
      pannable
      zoomable
      width={84}
      height={132}
      position="top-right"
      nodeClassName={lookOf}
    />
  );
}
