import { createHash } from 'node:crypto';
import path from 'node:path';
import * as v from 'valibot';
import { CulpritError } from '../errors';
import { addressOf, isLoopback } from '../apis/address';
import { connect } from '../apis/connect';
import { connectEmbeddings } from '../apis/embeddings';
import { endpointFor } from '../apis/endpoints';
import type { ChatModel, Embedder, Endpoint } from '../apis/port';
import { charge } from '../apis/prices';
import { takeFrom } from '../experiment/investigation';
import { append, readLines } from '../store/files';
import { ensureRunDir } from '../store/runs';
import type { CommonOptions } from './options';

export { connect } from '../apis/connect';
export { connectEmbeddings } from '../apis/embeddings';
export { listModels } from '../apis/list-models';
export { estimateTokens } from '../apis/tokens';

/** The critic and judge. Where the user names no model, the agent's own is used. */
export function analysisModelOf(options: CommonOptions, recordedModel?: string): ChatModel {
  const model = chooseAnalysisModel(options, recordedModel);
  const isHosts = model === options.analysis;
  return {
    description: model.description,
    maxInputTokens: model.maxInputTokens,
    async complete(request, how) {
      takeFrom(options.allowance);
      const completion = await model.complete(request, how);
      // An endpoint's model charges for itself.
      if (isHosts) await charge(completion.tokens);
      return completion;
    },
  };
}

function chooseAnalysisModel(options: CommonOptions, recordedModel?: string): ChatModel {
  const chosen = options.analysis ?? options.endpoint;
  if (!chosen) {
    throw new CulpritError(
      'usage',
      'This needs a model, and none is set. Give PROVIDER/MODEL (such as ollama/qwen3), ' +
        'or a URL and a model, or set OPENAI_API_KEY.',
      { options: ['model', 'baseUrl'] },
    );
  }
  if ('complete' in chosen) return chosen;
  const model = chosen.model ?? recordedModel;
  // A local server often has one model, and needs no name for it.
  if (model === undefined && !isLoopback(chosen.baseUrl)) {
    const problem = `The trace names no model to use at ${addressOf(chosen.baseUrl)}.`;
    throw new CulpritError('usage', `${problem} Name one.`, { options: ['model', 'judgeModel'] });
  }
  return connect(endpointFor({}, { ...chosen, model }));
}

const CACHE_VERSION = 1;
/** Vectors are saved this often, so that a failure or Cancel wastes little. */
const TEXTS_PER_SAVE = 128;

const entrySchema = v.object({
  format_version: v.literal(CACHE_VERSION),
  text_hash: v.string(),
  vector: v.array(v.number()),
});

const hashOf = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 32);

/** Embeds each text once for an endpoint and model. The cache holds hashes, never the texts. */
export function cachedEmbedder(endpoint: Endpoint, runDir: string): Embedder {
  const embed = connectEmbeddings(endpoint);
  const name = hashOf(`${addressOf(endpoint.baseUrl)} ${endpoint.model ?? ''}`);
  const file = path.join(runDir, 'embeddings', `${name}.jsonl`);
  let cache: Map<string, number[]> | undefined;

  return async (texts, signal) => {
    const vectors = (cache ??= new Map(
      readLines(file, entrySchema).map((one) => [one.text_hash, one.vector]),
    ));
    const missing = [...new Set(texts)].filter((text) => !vectors.has(hashOf(text)));
    for (let start = 0; start < missing.length; start += TEXTS_PER_SAVE) {
      const batch = missing.slice(start, start + TEXTS_PER_SAVE);
      const embedded = await embed(batch, signal);
      const entries = batch.map((text, index) => ({
        format_version: CACHE_VERSION,
        text_hash: hashOf(text),
        vector: embedded[index] ?? [],
      }));
      for (const entry of entries) vectors.set(entry.text_hash, entry.vector);
      ensureRunDir(runDir, path.relative(runDir, path.dirname(file)));
      append(file, entries.map((entry) => `\n${JSON.stringify(entry)}`).join(''));
    }
    return texts.map((text) => vectors.get(hashOf(text)) ?? []);
  };
}
