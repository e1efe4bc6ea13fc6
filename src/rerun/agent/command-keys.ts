import { keysIn } from '../../proxy/secrets';

const ASSIGNMENT = /(?<=^|[\s;&(])([A-Z][A-Z\d_]*)=(["']?)([^\s"'$`;&|]+)\2/g;

/** The variables that a shell line sets for its own program. */
export function assignmentsIn(command: string): Record<string, string> {
  return Object.fromEntries(
    Array.from(command.matchAll(ASSIGNMENT), ([, name = '', , value = '']) => [name, value]),
  );
}

const referenceTo = (name: string) => (process.platform === 'win32' ? `%${name}%` : `\${${name}}`);

/** A command that may be saved: it takes from the environment each key that it spelled out. */
export function withoutKeys(command: string, env = process.env): string {
  const unassigned = command.replace(ASSIGNMENT, (whole, name: string, _, value: string) =>
    keysIn({ [name]: value }).length > 0 ? `${name}=${referenceTo(name)}` : whole,
  );
  return keysIn(env).reduce(
    (rest, [name, value]) => rest.replaceAll(value, () => referenceTo(name)),
    unassigned,
  );
}

export function savable<Choice extends object>(choice: Choice): Choice {
  return 'command' in choice && typeof choice.command === 'string'
    ? { ...choice, command: withoutKeys(choice.command) }
    : choice;
}
