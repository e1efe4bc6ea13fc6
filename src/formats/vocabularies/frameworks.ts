// What Haystack's and Mastra's own tracers write.
import type { SpanKind } from '../../trace/model';
import { stringOf } from '../values';
import type { Vocabulary } from './vocabulary';

/** By the end of a component's class name. */
const COMPONENTS: [RegExp, SpanKind][] = [
  [/Generator$/, 'llm'],
  [/(Retriever|Ranker|WebSearch)$/, 'retrieval'],
  [/Agent$/, 'agent'],
];

export const haystack: Vocabulary = (span) => {
  const { attributes } = span;
  const type = stringOf(attributes.get('haystack.component.type'));
  if (type === undefined) return undefined;
  // Every component's span has the same name.
  span.name = stringOf(attributes.get('haystack.component.name')) ?? span.name;
  return {
    kind: COMPONENTS.find(([pattern]) => pattern.test(type))?.[1],
    input: attributes.take('haystack.component.input'),
    output: attributes.take('haystack.component.output'),
  };
};

/** Its model calls speak GenAI, and its other spans keep content under the name of their type. */
export const mastra: Vocabulary = ({ attributes }) => {
  const type = stringOf(attributes.get('mastra.span.type'));
  if (type === undefined) return undefined;
  return {
    input: attributes.take(`mastra.${type}.input`),
    output: attributes.take(`mastra.${type}.output`),
  };
};
