import type { Action } from '../../src/editor/protocol';
import { perform } from '../actions';
import { IconButton } from '../parts';

interface ActionButtonProps {
  action: Action;
  icon: string;
  label: string;
  pressed?: boolean;
}

/** Does what the command of the same name does. */
export function ActionButton({ action, ...rest }: ActionButtonProps) {
  return <IconButton {...rest} onClick={() => perform(action)} />;
}
