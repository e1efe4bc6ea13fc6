import { ViewportPortal } from '@xyflow/react';
import type { ElkPoint } from 'elkjs/lib/elk-api';
import { standingOfCause } from '../../blame';
import { classes } from '../../format';
import { useStore } from '../../store';
import type { Link } from './links';
import { detour, roundedPath } from './paths';
import type { Scene } from './use-scene';
import type { Box } from './visible';

const MAX_DETOURS = 4;

export function Edges({ scene }: { scene: Scene }) {
  const selected = useStore(({ selected = '' }) => scene.standsFor.get(selected));
  const pointed = useStore((state) => state.pointed);
  const cause = useStore(({ report }) =>
    report?.root_causes.find(({ pieces }) => pieces.some(({ id }) => id === pointed?.piece)),
  );
  const touches = ({ from, to }: Link) => from === selected || to === selected;
  const implied = scene.links.filter((link) => touches(link) && !scene.routes.has(link));
  const blame = cause ? standingOfCause(cause) : 'guess';
  return (
    <ViewportPortal>
      <svg className="edges" aria-hidden>
        <defs>
          <marker
            id="arrow"
            viewBox="0 0 8 8"
            refX="9"
            refY="4"
            markerWidth="8"
            markerHeight="8"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0,0 L8,4 L0,8 z" fill="context-stroke" />
          </marker>
        </defs>
        {[...scene.routes].map(([link, route], index) => (
          <Edge key={index} route={route} look={classes(link.kind, touches(link) && 'near')} />
        ))}
        {!pointed &&
          implied
            .slice(-MAX_DETOURS)
            .map(({ from, to, kind }, lane) => (
              <Edge key={lane} route={around(scene, from, to, lane)} look={`${kind} near`} />
            ))}
        {blameRoutes(scene, pointed?.path ?? []).map((route, index) => (
          <Edge key={index} route={route} look={`blame ${blame}`} />
        ))}
      </svg>
    </ViewportPortal>
  );
}

function Edge({ route, look }: { route: ElkPoint[]; look: string }) {
  return <path className={`edge ${look}`} d={roundedPath(route)} markerEnd="url(#arrow)" />;
}

function around({ places }: Scene, from: Box, to: Box, lane = 0): ElkPoint[] {
  const [start, end] = [places.get(from), places.get(to)];
  const cards = [...places].flatMap(([box, place]) => (box.children.length > 0 ? [] : [place]));
  return start && end ? detour(start, end, cards, lane) : [];
}

/** Follows drawn edges where the path does, and takes one detour past each stretch without. */
function blameRoutes(scene: Scene, path: string[]): ElkPoint[][] {
  const stops = [...new Set(path.flatMap((id) => scene.standsFor.get(id) ?? []))];
  const drawn = (from?: Box, to?: Box) =>
    [...scene.routes].find(
      ([link]) => link.from === from && link.to === to && link.kind !== 'order',
    )?.[1];
  const routes: ElkPoint[][] = [];
  let leftAt: Box | undefined;
  for (const [index, stop] of stops.entries()) {
    const next = stops[index + 1];
    const route = drawn(stop, next);
    if (leftAt && (route || !next)) routes.push(around(scene, leftAt, stop));
    if (route) routes.push(route);
    leftAt = route ? undefined : (leftAt ?? stop);
  }
  return routes;
}
