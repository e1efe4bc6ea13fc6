import { useState } from 'react';
import type { LocalizeReport, Suspect } from '../../src/editor/protocol';
import { isWithin, totalOf } from '../../src/reports/verdicts';
import { showPiece } from '../actions/investigate';
import { pointerAtSuspect, standingOfSuspect, STANDINGS } from '../blame';
import { counted, joined, excerpt } from '../format';
import { IconButton, Link } from '../parts';
import { inputOf } from '../run/input';
import { ask, attempt, useStore } from '../store';

const SHOWN_AT_FIRST = 5;

export function SuspectList({ report }: { report: LocalizeReport }) {
  const [showsAll, setShowsAll] = useState(false);
  const { suspects, suspects_omitted: omitted } = report;
  const shown = showsAll ? suspects : suspects.slice(0, SHOWN_AT_FIRST);
  const more = suspects.length - shown.length;
  return (
    <div className="stack tight">
      <ol className="suspects">
        {shown.map((suspect, index) => (
          <Row key={suspect.id} {...{ suspect, report }} rank={index + 1} />
        ))}
      </ol>
      {more > 0 && <Link onClick={() => setShowsAll(true)}>Show {more} more</Link>}
      {more === 0 && omitted > 0 && (
        <p className="muted">
          The list leaves out {counted(omitted, 'lower-ranked suspect')}. A proof searches those
          too.
        </p>
      )}
    </div>
  );
}

function Row({
  suspect,
  report,
  rank,
}: {
  suspect: Suspect;
  report: LocalizeReport;
  rank: number;
}) {
  const { id, label, focus, score, without } = suspect;
  const standing = standingOfSuspect(suspect, report);
  // Between two of a framework's steps, a piece is easier to read where it was made. So is one
  // that was never sent.
  const span = useStore(({ spans, run }) =>
    spans.get(suspect.given_to)?.kind === 'llm' && !inputOf(run, 'localize')?.available
      ? suspect.given_to
      : suspect.span_id,
  );
  const isPointed = useStore(({ pointed }) => isWithin(pointed?.piece ?? '', id));
  const reruns = totalOf(without);
  const verdict = joined([
    standing === 'guess' ? 'guess' : STANDINGS[standing].label.toLowerCase(),
    standing === 'guess' ? report.mode === 'causal' && 'untested' : counted(reruns, 're-run'),
  ]);
  return (
    <li>
      <button
        className="suspect"
        aria-current={isPointed}
        onClick={() => showPiece(span, pointerAtSuspect(suspect))}
      >
        <span className={`tag ${standing}`}>#{rank}</span>
        <span className="row">
          <b className="line">{label}</b>
          <span className="muted verdict">{verdict}</span>
          <meter
            value={score}
            aria-label="Score"
            title={`Score ${score.toFixed(2)}: a guess, not evidence`}
          />
        </span>
        <span className="line excerpt" title={excerpt(focus.text, 400)}>
          {excerpt(focus.text, 200)}
        </span>
      </button>
      <IconButton
        icon="go-to-file"
        label={`Go to the source of suspect ${rank}`}
        onClick={() =>
          attempt(() => ask('openSource', { span, piece: { ...suspect, text: focus.text } }))
        }
      />
    </li>
  );
}
