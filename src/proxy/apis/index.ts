import { anthropic } from './anthropic';
import type { Api } from './api';
import { chat } from './chat';
import { responses } from './responses';

/** Assistants threads also have a `/messages`, which is not a model call. */
export function apiAt(pathname: string): Api | undefined {
  if (pathname.includes('/threads/')) return undefined;
  return [chat, responses, anthropic].find(({ path }) =>
    pathname.replace(/\/$/, '').endsWith(path),
  );
}
