import { assess } from './assess';
import { chainsFor } from './chains';
import type { Chain } from './chains';
import type { Letters } from './letters';
import type { Segment } from './segments';
import type { Occurrence } from './surroundings';

export interface ScoredChain {
  chain: Chain;
  score: number;
}

/** A docstring mostly quotes, and raw text is a looser reading of strings already decoded. */
const KIND_WEIGHT = { docstring: 0.97, raw: 0.9 };

/** The believable ways that these segments wrote the query, best first. */
export function bestChains(query: Letters, segments: Segment[], sent: Occurrence[]): ScoredChain[] {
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
