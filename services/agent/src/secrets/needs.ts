/** Which saved secret a field needs, and how to ask for one that is lacking. */
import type { SavedSecret, SecretKind, Step, Target, WaitingFor } from '@watch-and-learn/contracts';
import { quote } from '../routines/step-summary.ts';

export interface Need {
  name: string;
  /** What the page calls the field. */
  label: string;
  origin: string | undefined;
  kind: SecretKind;
}

function asWords(texts: (string | undefined)[]): string {
  return texts
    .join(' ')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[-_]/g, ' ')
    .toLowerCase();
}

function wordsOf({ label, name, placeholder, attributes }: Target): string {
  return asWords([label, name, placeholder, attributes.name, attributes.id, attributes.autocomplete]);
}

export function kindFor(field: Target): SecretKind {
  const words = wordsOf(field);
  if (/\b(?:cc|card|cv[cv]2?|csc|pin|(?:security|access) code|backup|recovery|api)\b/.test(words)) return 'other';
  if (/one time|\b(?:t?otp|[2m]fa)\d*\b/.test(words)) return 'totp';
  // Sites mask a code's field, or name it as they do the password's, so what a person reads comes first.
  const shown = asWords([field.label, field.name, field.placeholder]);
  if (/\b(?:code|digits?|authenticator|two factor)\b/.test(shown) && !/pass ?(?:word|phrase)/.test(shown))
    return 'totp';
  if (field.attributes.type === 'password' || /pass|pwd/.test(words)) return 'password';
  return /\b(?:code|digit|verification|authenticat\w+|two factor)\d*\b|^\s*$/.test(words) ? 'totp' : 'other';
}

function takesNewPassword(field: Target): boolean {
  const words = wordsOf(field);
  const isCurrent = /\b(?:current|old)\b/.test(words) && !/\bnew\b/.test(words);
  return !isCurrent && /\b(?:new|confirm\w*|repeat|again|retype|choose|create)\b/.test(words);
}

/** Such a secret must never be the password that one signs in with. Often only its second field shows it. */
export function isNewPassword(name: string, steps: Step[]): boolean {
  return steps.some(
    ({ action }) => action.type === 'type' && action.secret?.name === name && takesNewPassword(action.target),
  );
}

export function savedByName(
  saved: SavedSecret[],
  { name, origin }: Pick<Need, 'name' | 'origin'>,
): SavedSecret | undefined {
  return saved.find((secret) => secret.origin === origin && secret.name.toLowerCase() === name.toLowerCase());
}

/** People name their secrets as they like, so a site's one password or one seed serves whatever it is called. */
export function savedByKind(saved: SavedSecret[], { kind, origin }: Need): SavedSecret | undefined {
  const fitting = saved.filter((secret) => secret.origin === origin && secret.kind === kind);
  return kind !== 'other' && fitting.length === 1 ? fitting[0] : undefined;
}

/** A sandboxed frame has no origin to save for, and a one-time code is of no use again. */
export function canBeSaved({ kind, origin }: Pick<Need, 'kind' | 'origin'>): boolean {
  return kind !== 'totp' && /^https?:/.test(origin ?? '');
}

/** `locked` is a saved one that would have served. */
export function askFor(need: Need, locked?: SavedSecret): WaitingFor {
  const { name, label, origin, kind } = need;
  const message = [
    ...(locked
      ? [
          `Your saved secret ${quote(locked.name)} is locked: its key is missing from WL_ENCRYPTION_KEYS, and an administrator can put it back.`,
        ]
      : []),
    `What should I type into ${quote(label)}${origin ? ` on ${origin}` : ''}?`,
    'Your answer is not shown, and is stored only if you choose to save it. You can also type it in Control and press Resume.',
  ].join(' ');
  const saveAs = canBeSaved(need) ? { name: locked?.name ?? name, kind } : undefined;
  return { reason: 'value', message, parameter: name, secret: true, origin, saveAs };
}
