// How a report shows on the spans and pieces that it names.
import type { LocalizeReport, ReportedPiece, RootCause, Suspect } from '../src/editor/protocol';
import { confirmedIn, isWithin, leadingSuspects } from '../src/reports/verdicts';

/** They differ in words and in shape, so that colour is never the only sign. */
export const STANDINGS = {
  proven: { icon: 'target', label: 'Proven cause' },
  changes: { icon: 'arrow-swap', label: 'Changes it' },
  cleared: { icon: 'circle-slash', label: 'Not confirmed' },
  needed: { icon: 'link', label: 'Load-bearing' },
  guess: { icon: 'question', label: 'Guess' },
};
export type Standing = keyof typeof STANDINGS;

export interface Mark {
  standing: Standing;
  /** In place of the standing's own. */
  label?: string;
  rank?: number;
  /** Drawn faintly, so that the eye goes to the cause or to the first few guesses. */
  isMinor?: boolean;
  /** The guilty words of a confirmed cause. */
  piece?: ReportedPiece;
}

export const standingOfCause = ({ effect }: RootCause): Standing =>
  effect === 'fixes' ? 'proven' : 'changes';

export function standingOfSuspect(suspect: Suspect, report: LocalizeReport): Standing {
  if (suspect.verdict === 'untested') return 'guess';
  if (suspect.verdict === 'not_confirmed') return 'cleared';
  const cause = confirmedIn(suspect, report)?.cause;
  return cause ? standingOfCause(cause) : 'changes';
}

/** The strongest thing that the report says about each span. */
export function marksOf(report: LocalizeReport): Map<string, Mark> {
  const marks = new Map<string, Mark>();
  for (const cause of report.root_causes) {
    const standing = standingOfCause(cause);
    for (const piece of cause.pieces) {
      if (!marks.has(piece.span_id)) marks.set(piece.span_id, { standing, piece });
    }
  }
  // A cause's own mark already says what was confirmed.
  const leading = report.root_causes.length > 0 ? [] : leadingSuspects(report);
  for (const [index, suspect] of report.suspects.entries()) {
    const standing = standingOfSuspect(suspect, report);
    const mark = { standing, rank: index + 1, isMinor: !leading.includes(suspect) };
    if (!marks.has(suspect.span_id)) marks.set(suspect.span_id, mark);
  }
  return marks;
}

export const pointerAtSuspect = ({ focus, path }: Suspect) => ({ piece: focus.id, path });

/** Its path leads through the causes that follow from it, where a walk found any. */
export function pointerAtCause(
  cause: RootCause,
  { root_causes, suspects, trigger }: LocalizeReport,
) {
  const [piece] = cause.pieces;
  if (!piece) return undefined;
  const chain = new Set([cause]);
  for (const later of root_causes) {
    const before = root_causes[later.consequence_of ?? -1];
    if (before && chain.has(before)) chain.add(later);
  }
  const hops = [...chain].flatMap(({ pieces, at }) => [pieces[0]?.span_id ?? at, at]);
  const ranked = chain.size === 1 && suspects.find(({ id }) => isWithin(piece.id, id));
  return { piece: piece.id, path: ranked ? ranked.path : [...hops, trigger.span_id] };
}
