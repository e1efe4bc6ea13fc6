import type { RetrievedDocument } from '../../trace/model';
import { decode, decodeObject } from '../text/json';
import { isOpaqueRepr, leadingField } from '../text/reprs';
import {
  at,
  field,
  idOf,
  listOf,
  nonEmpty,
  numberOf,
  objectOf,
  stringOf,
  type Value,
} from '../values';

/** A retrieved passage, as LangChain, LlamaIndex, MLflow or OpenInference write it. */
export function documentOf(value: Value): RetrievedDocument | undefined {
  if (typeof value === 'string') {
    if (value === '' || isOpaqueRepr(value)) return undefined;
    return { text: leadingField(value, 'page_content')?.text ?? value };
  }
  const fields = objectOf(at(value, 'kwargs') ?? at(value, 'node') ?? value);
  const text = stringOf(field(fields, 'pageContent') ?? fields.content ?? fields.text);
  if (text === undefined) return undefined;
  const metadata = decodeObject(fields.metadata);
  const score = numberOf(at(value, 'score') ?? metadata?.score);
  return { id: idOf(fields.id ?? fields.id_), text, score, metadata };
}

/** Whether an output is only a list of strings, which for documents are most often reprs. */
export function listsStrings(output: Value): boolean {
  const items = at(output, 'documents') ?? output;
  return Array.isArray(items) && items.every((item) => typeof item === 'string');
}

/** The passages in a retriever's output. */
export function documentsIn(output: Value): RetrievedDocument[] | undefined {
  const value = decode(output);
  const holder = ['documents', 'nodes', 'results', 'output'].find((key) => at(value, key));
  const items = listOf(holder ? at(value, holder) : value);
  return nonEmpty(items.flatMap((item) => documentOf(item) ?? []));
}
