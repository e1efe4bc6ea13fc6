import { CulpritError } from '../../../errors';
import { causeMarkdown, reportMarkdown, spanMarkdown } from '../../../library/markdown';
import type { JobHandler } from '../jobs';

export const markdown: JobHandler<'markdown'> = (
  { span, cause, report },
  { opened: { trace } },
) => {
  if (span !== undefined) return spanMarkdown(trace, span, report);
  if (!report) throw new CulpritError('usage', 'There is no report yet. Localize a cause first.');
  const finding = report.root_causes[cause ?? -1];
  return finding ? causeMarkdown(finding) : reportMarkdown(report);
};
