import { useEffect, useState } from 'react';
import type { Params, Result } from '../../src/editor/protocol';
import { baseName } from '../format';
import { ask, useStore } from '../store';

/** A run other than the one on show is named as in any request. */
type Blamed = Partial<Params<'sourcePlace'>> & { file?: string; trace?: string };

/** Where a blamed text stands now. A report only knows where it stood when it was made. */
export function useSourcePlace(blamed: Blamed) {
  const sourceChanges = useStore((state) => state.sourceChanges);
  const question = JSON.stringify(blamed);
  const [answer, setAnswer] = useState<{ question: string; place: Result<'sourcePlace'> }>();
  useEffect(() => {
    const params: Blamed = JSON.parse(question);
    const { reported } = params;
    if (!reported) return undefined;
    const stop = new AbortController();
    ask('sourcePlace', { ...params, reported }, { signal: stop.signal }).then(
      (place) => stop.signal.aborted || setAnswer({ question, place }),
      () => undefined,
    );
    return () => stop.abort();
  }, [question, sourceChanges]);
  const place = answer?.question === question ? answer.place : blamed.reported;
  return place ? { file: place.file, label: `${baseName(place.file)}:${place.line}` } : undefined;
}
