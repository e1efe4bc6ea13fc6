import { assess } from './assess';
import { chainsFor, type Chain } from './chains';
import type { Letters } from './letters';
import type { TemplateSegment } from './segments';
import type { Occurrence } from './surroundings';

interface ScoredChain {
  chain: Chain;
  score: number;
}

/** A docstring usually only quotes a prompt, and raw text repeats strings that were also decoded. */
const KIND_WEIGHT = { docstring: 0.97, raw: 0.9 };

/** The believable ways that these segments wrote the query, best first. */
export function bestChains(
  query: Letters,
  segments: TemplateSegment[],
  sent: Occurrence[],
): ScoredChain[] {
  const scoreOf = (chain: Chain) => {
    const { kind } = chain.first.segment.template;
    const scores = (sent.length > 0 ? sent : [undefined]).map((occurrence) =>
      assess(query, chain, segments, occurrence),
    );
    return Math.max(...scores) * (kind ? KIND_WEIGHT[kind] : 1);
  };
  return chainsFor(query, segments)
    .filter(({ matched }) => matched >= Math.min(4, query.key.length))
    .map((chain) => ({ chain, score: scoreOf(chain) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}
