import { setTimeout as sleep } from 'node:timers/promises';
import type { ActionOf } from '@watch-and-learn/contracts';
import { ActionFailure } from '../../action-failure.ts';
import type { Attempt } from './attempt.ts';

function unavailable(message: string): ActionFailure {
  return new ActionFailure('secret_unavailable', message);
}

/** The value to type into this field now, if it may go there. `origin` is that of the field's own document. */
export async function secretFor(
  wanted: NonNullable<ActionOf<'type'>['secret']>,
  field: { origin: string; secret: boolean },
  { vault, signal }: Attempt,
): Promise<string> {
  const kept = vault.kept(wanted.name);
  if (!kept) throw unavailable(`No value was given for "${wanted.name}".`);
  const home = [kept.origin, wanted.origin].find((origin) => origin !== undefined && origin !== field.origin);
  if (home) throw unavailable(`This secret may be typed only on ${home}, and the field is on ${field.origin}.`);
  if (kept.secretFieldsOnly && !field.secret) {
    throw unavailable('This secret may be typed only into a password, code or card field, and that is none.');
  }
  if (!kept.codes) return kept.value;

  const elapsed = Date.now() - kept.keptAt;
  const code = kept.codes.find(({ until }) => until > elapsed);
  if (!code) throw unavailable('The one-time codes ran out before the field was ready.');
  await sleep(Math.max(0, code.from - elapsed), undefined, { signal });
  return code.value;
}
