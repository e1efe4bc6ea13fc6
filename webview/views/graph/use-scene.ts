import ELK, { type ElkNode } from 'elkjs/lib/elk-api';
import { useEffect, useMemo, useState } from 'react';
import type { Outline } from '../../../src/editor/protocol';
import { failureOf } from '../../host';
import { buildTree, type Item, withStretches } from '../tree';
import { useFolds, useShown } from '../use-tree';
import { elkGraphOf, type Layout, layoutFrom } from './layout';
import { boxesBySpan, type Link, linksOf, skeletonOf } from './links';
import { untangled } from './untangle';
import { type Box, openAtFirst, visibleBoxes } from './visible';

export interface Scene extends Layout {
  boxes: Box[];
  links: Link[];
  standsFor: Map<string, Box>;
}

// A webview may not start a worker from its own resources, but may from a blob. This begins at
// once, so that the worker is ready by the time the trace has been read.
const elk = fetch(document.body.dataset.layoutWorker ?? '')
  .then((response) => response.blob())
  .then((script) => new ELK({ workerFactory: () => new Worker(URL.createObjectURL(script)) }));

let latest: { question: string; answer: Promise<ElkNode> } | undefined;

function layOut(graph: ElkNode): Promise<ElkNode> {
  const question = JSON.stringify(graph);
  if (latest?.question !== question) {
    latest = { question, answer: elk.then((engine) => engine.layout(graph)) };
  }
  return latest.answer;
}

/** The graph as it should be drawn. The last one stays until the next has been laid out. */
export function useScene(outline: Outline): { scene?: Scene; problem?: string } {
  const { isShown, pinned } = useShown(outline);
  const tree = useMemo(
    () => withStretches(untangled(buildTree(outline.spans, isShown), outline.edges)),
    [outline, isShown],
  );
  const byDefault = useMemo(() => {
    const open = openAtFirst(tree);
    return (item: Item) => open.has(item);
  }, [tree]);
  const isOpen = useFolds(tree, byDefault, pinned);
  const [result, setResult] = useState<{ scene?: Scene; problem?: string }>({});

  useEffect(() => {
    let isWanted = true;
    const boxes = visibleBoxes(tree, isOpen, pinned);
    const standsFor = boxesBySpan(outline, tree, boxes);
    const links = linksOf(outline, standsFor);
    const skeleton = skeletonOf(boxes, links);
    layOut(elkGraphOf(boxes, skeleton)).then(
      (answer) => {
        const scene = { boxes, links, standsFor, ...layoutFrom(answer, boxes, skeleton) };
        if (isWanted) setResult({ scene });
      },
      (error: unknown) => isWanted && setResult({ problem: failureOf(error).message }),
    );
    return () => void (isWanted = false);
  }, [outline, tree, isOpen, pinned]);

  return result;
}
