import { Fragment, useEffect, useRef } from 'react';
import type { TriageGroup, TriageReport } from '../../src/editor/protocol';
import { causesShare, GROUP_BASES, otherRuns, untestedOn } from '../../src/reports/verdicts';
import { list, openTriageForm } from '../actions/overview';
import { classes, counted, number } from '../format';
import { Link, Note } from '../parts';
import { attempt, useStore } from '../store';
import { GroupDetails } from './group-details';
import { NO_FILTER } from './listing';

/** The strongest evidence first, since that is what can be acted on. */
const BASES = ['proof', 'model', 'step'] as const;

export function Groups({ report }: { report: TriageReport }) {
  const { groups, failed, good, unknown, runs, stopped } = report;
  const largest = groups[0]?.runs.length ?? 1;
  return (
    <>
      {stopped === 'budget_spent' && (
        <Note>The budget ran out before every group was searched.</Note>
      )}
      {failed === 0 && unknown < runs && <p>No run is known to have failed.</p>}
      {BASES.map((basis) => {
        const alike = groups.filter((group) => group.basis === basis);
        return (
          alike.length > 0 && (
            <Fragment key={basis}>
              <h2>{GROUP_BASES[basis]}</h2>
              <ol className="groups">
                {alike.map((group, index) => (
                  <Group
                    key={group.id}
                    {...{ group, failed, good, largest }}
                    leads={basis === 'proof' && index === 0}
                  />
                ))}
              </ol>
            </Fragment>
          )
        );
      })}
      {unknown > 0 && (
        <p className="muted">
          No score, expectation or error shows how {counted(unknown, 'run')} ended.{' '}
          <Link onClick={() => attempt(openTriageForm)}>Say what a failure looks like…</Link>
        </p>
      )}
    </>
  );
}

interface GroupProps {
  group: TriageGroup;
  failed: number;
  good: number;
  largest: number;
  /** It is the one to fix first. */
  leads: boolean;
}

function Group({ group, failed, good, largest, leads }: GroupProps) {
  const { id, title, basis, runs, shared, untested } = group;
  const isChosen = useStore(({ listing }) => listing.group === id);
  const item = useRef<HTMLLIElement>(null);
  const wasChosen = useRef(isChosen);
  useEffect(() => {
    if (isChosen && !wasChosen.current) item.current?.scrollIntoView({ block: 'nearest' });
    wasChosen.current = isChosen;
  }, [isChosen]);
  return (
    <li className={classes('group', `by-${basis}`, isChosen && 'chosen')} ref={item}>
      <button
        aria-pressed={isChosen}
        onClick={() => list({ ...NO_FILTER, group: isChosen ? undefined : id })}
      >
        <span className="title">{title}</span>
        {basis === 'proof' ? (
          <span className="claim">{causesShare(runs.length, failed)}</span>
        ) : (
          <b>
            {number(runs.length)}
            <span className="unseen"> of {counted(failed, 'failure')}</span>
          </b>
        )}
        <span className="share" style={{ width: `${(100 * runs.length) / largest}%` }} />
        {!!untested && <span className="muted shared">{untestedOn(untested)}</span>}
        {shared
          .slice(0, isChosen ? undefined : 1)
          .map(({ text, runs: count, others, of_others }) => (
            <span key={text} className="muted shared">
              {text}: {count} of {runs.length} here, {others} of {of_others} {otherRuns(good)}
            </span>
          ))}
      </button>
      {(isChosen || basis === 'proof') && <GroupDetails group={group} leads={leads} />}
    </li>
  );
}
