import { useEffect, useRef, useState } from 'react';
import type { Culprit } from '../../src/editor/protocol';
import { FAULT_KIND_LABELS, SPAN_VERDICTS } from '../../src/reports/verdicts';
import { perform } from '../actions';
import { examine, showQuote } from '../actions/diagnose';
import { Button } from '../controls';
import { useSourcePlace } from '../findings/source-place';
import { FindFixButton } from '../fix/find-fix-button';
import { classes, joined, quoted } from '../format';
import { Disclosure, Icon, Link } from '../parts';
import { ask, attempt, update, useStore } from '../store';
import { isOnlyNeeded, STANDING_OF } from './standing';

const SHOWN_AT_FIRST = 5;
const MAX_QUOTE = 200;

/** `firstRank` is unset for spans that nothing blames. */
export function CulpritList({ culprits, firstRank }: { culprits: Culprit[]; firstRank?: number }) {
  const [showsAll, setShowsAll] = useState(false);
  const examined = useStore((state) => culprits.findIndex((c) => c.node_id === state.examined));
  const shown = showsAll ? culprits : culprits.slice(0, Math.max(SHOWN_AT_FIRST, examined + 1));
  const more = culprits.length - shown.length;
  return (
    <div className="stack tight">
      <ol className="culprits">
        {shown.map((culprit, index) => (
          <Row
            key={culprit.node_id}
            culprit={culprit}
            rank={firstRank && firstRank + index}
            isOpen={index === examined}
          />
        ))}
      </ol>
      {more > 0 && <Link onClick={() => setShowsAll(true)}>Show {more} more</Link>}
    </div>
  );
}

function Row({ culprit, rank, isOpen }: { culprit: Culprit; rank?: number; isOpen: boolean }) {
  const { node_id: id, verdict, confidence, fault_kind } = culprit;
  const name = useStore(({ spans }) => spans.get(id)?.name ?? culprit.node_name);
  const standing = STANDING_OF[verdict];
  const { label } = SPAN_VERDICTS[verdict];
  const row = useRef<HTMLLIElement>(null);
  const wasOpen = useRef(isOpen);
  useEffect(() => {
    if (isOpen && !wasOpen.current) row.current?.scrollIntoView({ block: 'nearest' });
    wasOpen.current = isOpen;
  }, [isOpen]);
  const gist = [
    fault_kind && FAULT_KIND_LABELS[fault_kind],
    !isOpen && culprit.opinions[0]?.reasoning,
  ];
  const line = isOnlyNeeded(culprit) ? 'The run needs it' : joined(gist);
  return (
    <li ref={row} className={classes('culprit', `is-${standing}`)}>
      <button
        className="suspect"
        aria-expanded={isOpen}
        onClick={() => (isOpen ? update({ examined: undefined }) : examine(id))}
      >
        <span className={`tag ${standing}`}>{rank ? `#${rank}` : <Icon name="link" />}</span>
        <span className="row">
          <b className="line">
            {fault_kind === 'user_error' ? `The user's turn at ${name}` : name}
          </b>
          <span className="muted verdict">{label.toLowerCase()}</span>
          {rank && (
            <meter
              value={confidence}
              aria-label="Confidence"
              title={`Confidence ${confidence.toFixed(2)}`}
            />
          )}
        </span>
        <span className="line excerpt muted">{line}</span>
      </button>
      {isOpen && <Grounds culprit={culprit} />}
    </li>
  );
}

function Grounds({ culprit }: { culprit: Culprit }) {
  const { node_id: span, fix_type: fixType, opinions, evidence } = culprit;
  return (
    <div className="stack grounds">
      {evidence.map((quote, index) => (
        <button
          key={index}
          className="evidence-quote"
          title="Show it in the span"
          onClick={() => showQuote(quote)}
        >
          {quoted(quote.text, MAX_QUOTE)}
        </button>
      ))}
      {culprit.broken_rule && <BrokenRule rule={culprit.broken_rule} />}
      {opinions.map(({ method, reasoning }) => (
        <p key={method} className="opinion">
          {reasoning}
        </p>
      ))}
      <div className="row wrap actions">
        {!isOnlyNeeded(culprit) && <FindFixButton primary span={span} />}
        <Button
          icon="go-to-file"
          onClick={() => attempt(() => ask('openSource', { span, fixType }))}
        >
          Go to Source
        </Button>
        <Link
          title="Find the sentence behind what this span did"
          onClick={() => perform('localize', span)}
        >
          Localize from Here
        </Link>
      </div>
      <Weights culprit={culprit} />
    </div>
  );
}

function Weights({ culprit }: { culprit: Culprit }) {
  const { verdict, severity, fix_type, opinions } = culprit;
  // Severity and a kind of fix would speak of a fault, and only the blame is a guess.
  const facts = isOnlyNeeded(culprit)
    ? ['causal']
    : [SPAN_VERDICTS[verdict].mode ?? culprit.mode, severity, `fix: ${fix_type.replace('_', ' ')}`];
  const scores = opinions.map(({ method, confidence }) => `${method} ${confidence.toFixed(2)}`);
  return (
    <Disclosure title="How it was weighed">
      <p className="muted">{joined([...facts, ...scores])}</p>
    </Disclosure>
  );
}

function BrokenRule({ rule }: { rule: NonNullable<Culprit['broken_rule']> }) {
  const { span_id, text, location } = rule;
  const place = useSourcePlace({ reported: location });
  return (
    <p className="opinion">
      <b className="muted">the rule</b> {quoted(text, 2 * MAX_QUOTE)}{' '}
      <Link
        title={place?.file}
        onClick={() => attempt(() => ask('openSource', { span: span_id, piece: rule }))}
      >
        {place?.label ?? 'Find its source'}
      </Link>
    </p>
  );
}
