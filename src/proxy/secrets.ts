import type { JsonObject } from '../trace/json';
import { objectAt, objectsAt, textAt } from './wire-json';

const SECRET_VARIABLE = /(API_?KEY|_KEY|TOKEN|SECRET|PASSWORD)$/i;

/** Words such as "ollama" stand in for keys, and hiding them would spoil the trace. */
const couldBeSecret = (value: string) =>
  value.length >= 16 || (value.length >= 7 && /\d/.test(value) && /[a-z]/i.test(value));

/** The names and values of the variables that hold keys. */
export function keysIn(env: NodeJS.ProcessEnv): [string, string][] {
  return Object.entries(env).flatMap(([name, value = '']): [string, string][] =>
    SECRET_VARIABLE.test(name) && couldBeSecret(value) ? [[name, value]] : [],
  );
}

export type Secrets = ReturnType<typeof createSecrets>;

/**
 * Headers are never recorded, but a key can also turn up in an error, a tool's result or the
 * command's output. Only known keys are hidden, so that all other text stays exact.
 */
export function createSecrets(...environments: NodeJS.ProcessEnv[]) {
  const known = new Set<string>();
  const add = (values: (string | undefined)[]) => {
    for (const value of values) {
      if (!value || !couldBeSecret(value)) continue;
      const escaped = JSON.stringify(value).slice(1, -1);
      known.add(value).add(escaped);
    }
  };
  add(environments.flatMap(keysIn).map(([, value]) => value));
  return {
    add,
    hide: (text: string) =>
      [...known].reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text),
  };
}

/** The credentials that a request gives the provider for remote tool servers. */
export function toolCredentialsIn({ tools, mcp_servers }: JsonObject): string[] {
  return [...objectsAt(tools), ...objectsAt(mcp_servers)]
    .flatMap((server) => [
      server.authorization,
      server.authorization_token,
      ...Object.entries(objectAt(server.headers))
        .filter(([name]) => /auth|key|token|secret/i.test(name))
        .map(([, value]) => value),
    ])
    .map(textAt);
}
