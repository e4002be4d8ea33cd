import type { Parameter } from '@watch-and-learn/contracts';
import { currentName } from '../routines/editing/names.ts';
import type { Arguments } from '../routines/replay/plan.ts';
import type { Keyring } from '../secrets/keyring.ts';

export function splitSecrets<Value>(
  values: Record<string, Value>,
  parameters: Parameter[],
): Record<'open' | 'secret', Record<string, Value>> {
  const isSecret = ([name]: [string, Value]): boolean =>
    parameters.some((each) => each.secret && each.name === currentName(parameters, name));
  const entries = Object.entries(values);
  return {
    open: Object.fromEntries(entries.filter((entry) => !isSecret(entry))),
    secret: Object.fromEntries(entries.filter(isSecret)),
  };
}

/** It opens only for the row or batch with this id. */
export function seal(keyring: Keyring, id: string, secret: Arguments): string | undefined {
  return Object.keys(secret).length > 0 ? keyring.seal(JSON.stringify(secret), `batch ${id}`) : undefined;
}

export function unseal(keyring: Keyring, id: string, sealed: string | undefined): Arguments {
  return sealed ? (JSON.parse(keyring.open(sealed, `batch ${id}`).toString()) as Arguments) : {};
}
