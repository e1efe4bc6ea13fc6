import type { LocalizeReport, ReportedPiece, RootCause } from '../../src/editor/protocol';
import { armsOf, causeTitle, REACHES } from '../../src/reports/verdicts';
import { showPiece } from '../actions/investigate';
import { pointerAtCause, standingOfCause, STANDINGS } from '../blame';
import { Button } from '../controls';
import { joined, quoted } from '../format';
import { Disclosure, Icon, IconButton, Note } from '../parts';
import { ask, attempt, useStore } from '../store';
import { CHOICES, OUTCOMES, TallyLine } from './outcomes';
import { FindFixButton } from '../fix/find-fix-button';
import { useSourcePlace } from './source-place';
import { VerifyButton } from './verify-button';

const MAX_QUOTE = 280;

export function CauseCard({ report, cause }: { report: LocalizeReport; cause: RootCause }) {
  const { pieces, evidence, location, intervention } = cause;
  const standing = standingOfCause(cause);
  const index = report.root_causes.indexOf(cause);
  const distinct = [...new Map(pieces.map((piece) => [piece.text, piece])).values()];
  const outcomes = cause.judged_on === 'choice' ? CHOICES : OUTCOMES;
  const callName = useStore(({ spans }) => spans.get(cause.at)?.name);
  const [changed, unchanged] = armsOf(cause).map(
    (arm) => arm.charAt(0).toUpperCase() + arm.slice(1),
  );
  // What is missing from the call can only be read where the run had it.
  const point = ({ id, span_id }: ReportedPiece) =>
    showPiece(intervention === 'remove' ? cause.at : span_id, {
      piece: id,
      path: pointerAtCause(cause, report)?.path ?? [],
    });
  // A parameter is no text, so the nearest thing to its source is that of its call.
  const written = cause.faults?.[0]?.kind === 'parameter' ? undefined : pieces[0];
  const place = useSourcePlace({ reported: location, text: pieces[0]?.text });
  const openSource = () =>
    ask('openSource', { span: cause.at, piece: written, fixType: cause.fix_type });
  return (
    <article className={`cause ${standing} stack`}>
      <div className="row">
        <h3>
          <Icon name={STANDINGS[standing].icon} />
          {report.root_causes.length > 1 && `${index + 1}. `}
          {causeTitle(cause)}
        </h3>
        <IconButton
          icon="copy"
          label="Copy finding as Markdown"
          onClick={() => attempt(() => ask('copy', { cause: index }))}
        />
      </div>
      {cause.faults?.map(({ sentence }) => (
        <p key={sentence}>{sentence}</p>
      ))}
      {distinct.map((piece) => (
        <button
          key={piece.id}
          className="quote"
          title="Show it in its span"
          onClick={() => point(piece)}
        >
          {quoted(piece.text, MAX_QUOTE)}
        </button>
      ))}
      <div className="row wrap evidence">
        <span>
          {changed}: <TallyLine outcomes={outcomes} tally={evidence.changed} />
        </span>
        <span>
          {unchanged}: <TallyLine outcomes={outcomes} tally={evidence.unchanged} />
        </span>
      </div>
      <p className="muted scope">
        {joined([
          [...new Set(pieces.map(({ label }) => label))].join(', '),
          cause.reach === 'call' && cause.judged_on === 'choice'
            ? `${callName} replayed`
            : REACHES[cause.reach],
          cause.consequence_of !== undefined && `follows from finding ${cause.consequence_of + 1}`,
        ])}
      </p>
      {cause.fidelity === 'approximate' && (
        <Note kind="warning">Confirmed on an approximation. {cause.approximations.join(' ')}</Note>
      )}
      <div className="row wrap actions">
        {index === 0 && <FindFixButton primary span={report.trigger.span_id} />}
        <Button icon="go-to-file" title={place?.file} onClick={() => attempt(openSource)}>
          {place?.label ?? 'Find Source'}
        </Button>
        <VerifyButton run={report.run_id} />
      </div>
      <Disclosure title={`Output ${changed?.toLowerCase()}`}>
        <p className="text">{cause.example_output}</p>
        <p className="muted">Kind of fix: {cause.fix_type.replace('_', ' ')}</p>
      </Disclosure>
    </article>
  );
}
