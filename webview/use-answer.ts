import { useEffect, useState } from 'react';
import type { Method, Params, Result } from '../src/editor/protocol';
import { failureOf } from './host';
import { ask, useStore } from './store';

interface Answer<Value> {
  value?: Value;
  problem?: string;
}

/** Asks again when the parameters or the file change. Empty while the answer is on its way. */
export function useAnswer<M extends Method>(method: M, params: Params<M>): Answer<Result<M>> {
  const outline = useStore((state) => state.outline);
  const question = JSON.stringify(params);
  const key = `${method} ${outline?.run.id} ${question}`;
  const [answer, setAnswer] = useState<Answer<Result<M>> & { key: string }>();
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    ask(method, JSON.parse(question), { signal }).then(
      (value) => signal.aborted || setAnswer({ key, value }),
      (error: unknown) => signal.aborted || setAnswer({ key, problem: failureOf(error).message }),
    );
    return () => controller.abort();
  }, [method, question, key, outline]);
  return answer?.key === key ? answer : {};
}
