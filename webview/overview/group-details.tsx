import type { TriageGroup } from '../../src/editor/protocol';
import { fixGroup } from '../actions/fix';
import { showRow } from '../actions/load';
import { Button } from '../controls';
import { TallyLine } from '../findings/outcomes';
import { useSourcePlace } from '../findings/source-place';
import { quoted } from '../format';
import { Link, Note } from '../parts';
import { isUnfinished } from '../run/wording';
import { ask, attempt, useStore } from '../store';

/** The text that is blamed, as the search for its source takes it. */
function sourceOf({ cause, regression, rule }: TriageGroup) {
  // A parameter is no text, so the nearest thing to its source is that of its call.
  const piece = cause?.faults?.[0]?.kind === 'parameter' ? undefined : cause?.pieces[0];
  if (cause) return { piece, fixType: cause.fix_type };
  const text = rule?.text ?? regression?.differences.find(({ after }) => after)?.after;
  return text === undefined ? undefined : { text };
}

export function GroupDetails({ group, leads }: { group: TriageGroup; leads: boolean }) {
  const { cause, regression, rule, searched, runs } = group;
  const isNext = useStore(({ run }) => !run || !isUnfinished(run));
  const [first] = runs;
  const place = useSourcePlace({
    ...{ file: first?.file, trace: first?.trace, text: cause?.pieces[0]?.text },
    reported: (cause ?? regression ?? rule)?.location,
  });
  if (!first) return null;
  const { file, trace, name, span_id: span } = first;
  const evidence = (cause ?? regression)?.evidence;
  const source = sourceOf(group);
  return (
    <div className="stack details">
      {evidence && (
        <dl className="facts-table">
          <dt>Proven on</dt>
          <dd>
            <Link onClick={() => attempt(() => showRow(first))}>{name}</Link>
          </dd>
          <dt>{cause ? 'Without it' : 'Undone'}</dt>
          <dd>
            <TallyLine tally={evidence.changed} />
          </dd>
          <dt>As it is</dt>
          <dd>
            <TallyLine tally={evidence.unchanged} />
          </dd>
        </dl>
      )}
      {cause?.fidelity === 'approximate' && (
        <Note kind="warning">Confirmed on an approximation. {cause.approximations.join(' ')}</Note>
      )}
      {rule && <p>The rule that it may have broken: {quoted(rule.text, 280)}</p>}
      {searched && <p className="muted">Searched, and no cause was proven. {searched}</p>}
      <div className="row wrap actions">
        <Button
          primary={leads && isNext}
          icon="wrench"
          title="Find a change that cures these runs and breaks no good one. You see the plan first."
          onClick={() => attempt(() => fixGroup(group.id))}
        >
          Find a Fix
        </Button>
        {source && (
          <Button
            icon="go-to-file"
            title={place?.file}
            onClick={() => attempt(() => ask('openSource', { file, trace, span, ...source }))}
          >
            {place?.label ?? 'Find Source'}
          </Button>
        )}
      </div>
    </div>
  );
}
