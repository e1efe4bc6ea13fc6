import type { Diagnosis, LocalizeReport } from '../../src/editor/protocol';
import { type Mark, marksOf } from '../blame';
import { marksOfDiagnosis } from '../diagnosis/standing';
import { useStore } from '../store';

const NONE = new Map<string, Mark>();
const known = new WeakMap<LocalizeReport | Diagnosis, Map<string, Mark>>();

/** The marks that the findings on show put on spans, worked out once for all of them. */
export function useAllMarks(): Map<string, Mark> {
  const findings = useStore(({ report, diagnosis }) => report ?? diagnosis);
  if (!findings) return NONE;
  const marks =
    known.get(findings) ??
    ('culprits' in findings ? marksOfDiagnosis(findings) : marksOf(findings));
  known.set(findings, marks);
  return marks;
}
