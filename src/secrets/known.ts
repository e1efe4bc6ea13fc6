// The credentials that this process has seen. They are masked wherever they turn up.
import { couldBeSecret, credentialVariables, type Variables } from './names';
import { type SecretRange, rangesByRule } from './rules';

const known = new Set<string>();
let hasReadEnvironment = false;

export function rememberSecrets(values: (string | undefined)[]): void {
  for (const value of values.map((one) => one?.trim())) {
    if (!value || !couldBeSecret(value)) continue;
    known.add(value).add(JSON.stringify(value).slice(1, -1));
    if (!/\p{Cs}/u.test(value)) known.add(encodeURIComponent(value));
  }
}

/** Takes the credentials among these variables, and the passwords in their URLs. */
export function rememberVariables(...sets: Variables[]): void {
  for (const variables of sets) {
    rememberSecrets(credentialVariables(variables).map(([, value]) => value));
    for (const value of Object.values(variables)) {
      if (value?.includes('://'))
        rememberSecrets(rangesByRule(value).map((at) => value.slice(...at)));
    }
  }
}

export function knownRanges(text: string): SecretRange[] {
  if (!hasReadEnvironment) rememberVariables(process.env);
  hasReadEnvironment = true;
  const found: SecretRange[] = [];
  for (const secret of known) {
    for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length)) {
      found.push([at, at + secret.length]);
    }
  }
  return found;
}
