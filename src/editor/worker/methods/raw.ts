import type { Trace } from '../../../trace/model';
import { requireSpan } from '../../../trace/lookup';
import type { JobHandler } from '../jobs';
import { withoutBase64 } from '../rich-text';

const MAX_CHARACTERS = 100_000;

const jsonOf = (trace: Trace, id: string) => JSON.stringify(requireSpan(trace, id), null, 2);

export const wholeSpan: JobHandler<'wholeSpan'> = ({ span }, { opened }) =>
  jsonOf(opened.trace, span);

export const raw: JobHandler<'raw'> = ({ span }, { opened }) => {
  const text = withoutBase64(jsonOf(opened.trace, span));
  if (text.length <= MAX_CHARACTERS) return text;
  return `${text.slice(0, MAX_CHARACTERS)}\n… The rest is left out here. Open it in an editor.`;
};
