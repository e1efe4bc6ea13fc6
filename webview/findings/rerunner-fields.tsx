import { Dropdown, TextField } from '../controls';
import { Link, Note } from '../parts';
import { ask, attempt, useStore } from '../store';
import type { Draft } from './draft';
import { useDraft } from './use-draft';

const RERUNNERS: [Draft['rerunner'], string][] = [
  ['replay', 'Replay this call'],
  ['agent', 'Run my agent’s command'],
  ['runner', 'Call a runner file'],
];

export function RerunnerFields() {
  const field = useDraft();
  const { value: rerunner } = field('rerunner');
  return (
    <>
      <Dropdown label="How to re-run" options={RERUNNERS} {...field('rerunner')} />
      {rerunner === 'agent' && (
        <TextField
          label="Command, run in the workspace"
          placeholder="python agent.py"
          {...field('command')}
        />
      )}
      {rerunner === 'runner' && (
        <TextField
          label="Runner file, from the workspace"
          placeholder="runner.py"
          {...field('runnerFile')}
        />
      )}
    </>
  );
}

export function TrustNote() {
  const trusted = useStore(({ environment }) => environment.trusted);
  if (trusted) return null;
  return (
    <Note kind="warning">
      In Restricted Mode nothing is run or sent.{' '}
      <Link onClick={() => attempt(() => ask('setUp', { what: 'trust' }))}>
        Manage Workspace Trust
      </Link>
    </Note>
  );
}
