import type { CommonOptions } from '../library/options';
import type { Flags, FlagValues } from './flags';

export const sharedFlags: Flags = {
  trace: { value: 'ID', help: 'one run in a file of many' },
  workspace: { value: 'DIR', help: "where the agent's source is (default: the current folder)" },
  'run-dir': { value: 'DIR', help: 'where runs are saved (default: .culprit)' },
  'base-url': { value: 'URL', help: "the agent's model endpoint" },
  model: { value: 'NAME', help: 'a model, or provider/model (default: the recorded one)' },
  'judge-base-url': { value: 'URL', help: "the critic and judge's endpoint (default: --base-url)" },
  'judge-model': { value: 'NAME', help: 'the critic and judge (default: --model)' },
  'request-timeout': { value: 'SECONDS', help: 'the deadline for one model request' },
  json: { help: 'print one JSON document' },
  output: { value: 'FILE', help: 'also write the result: .md for Markdown, otherwise JSON' },
  help: { help: 'show this text' },
};

export function commonOptions(flags: FlagValues, signal: AbortSignal): CommonOptions {
  const baseUrl = flags.text('base-url') ?? 'https://api.openai.com/v1';
  return {
    trace: flags.text('trace'),
    workspace: flags.text('workspace'),
    runDir: flags.text('run-dir'),
    endpoint: { baseUrl, model: flags.text('model'), apiKey: process.env.OPENAI_API_KEY },
    signal,
  };
}
