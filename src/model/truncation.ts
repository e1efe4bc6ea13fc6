import { CulpritError } from '../errors';
import type { ModelRequest } from '../trace/conversation';
import { RAISE_CONTEXT } from './fault';
import { estimateTokens } from './tokens';

/** A word, or three characters of a script that is written without spaces. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,3}|[\p{L}\p{M}\p{N}]{1,24}/gu;
/** Tokenizers spend a token or more on nearly every word; this allows for the exceptions. */
const FEWEST_TOKENS_PER_WORD = 0.8;
const SLACK_TOKENS = 32;

/**
 * Throws when the server read fewer tokens than any tokenizer could make of the prompt. Only words
 * count, since whitespace, punctuation, images and schemas cost each server something different.
 */
export function refuseTruncation(request: ModelRequest, tokensRead: number, address: string): void {
  const estimate = estimateTokens(request);
  if (tokensRead >= estimate) return;
  const words = readableTexts(request).reduce((sum, text) => sum + countWords(text), 0);
  if (tokensRead + SLACK_TOKENS >= words * FEWEST_TOKENS_PER_WORD) return;
  throw new CulpritError(
    'model',
    `${address} truncated the prompt: it read ${tokensRead} tokens of about ${estimate}, ` +
      `so its replies prove nothing. ${RAISE_CONTEXT}`,
  );
}

function readableTexts({ messages, tools }: ModelRequest): string[] {
  const said = messages.flatMap(({ role, text, toolCalls = [] }) => [
    // Chat templates drop the thinking of earlier turns on purpose.
    role === 'assistant' ? (text.split('</think>').at(-1) ?? '') : text,
    ...toolCalls.map((call) => call.name),
  ]);
  return [...said, ...tools.map((tool) => tool.description ?? '')];
}

const countWords = (text: string) => text.match(WORD)?.length ?? 0;
