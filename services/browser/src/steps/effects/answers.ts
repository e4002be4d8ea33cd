import { isDeadEnd } from './addresses.ts';

/** What an answer says beyond its status. */
export interface Verdict {
  /** Each way in which it says no, such as `ok: false`. */
  objections: string[];
  /** It says yes in so many words. */
  agrees?: boolean;
  /** Its own words for what is wrong. */
  reason?: string;
}

export const signIn = 'a sign-in or error page';

const flag = /^(is_?)?(ok|success|successful|succeeded|saved|valid|accepted|result|status)$/i;
const fault = /^(err|(has|is)_?errors?|(user|field|form|validation)?_?errors?|error_?(code|message|msg)|exception)$/i;
const outcome = /^(status|result|outcome|type|event|code|status_?code|__typename)$/i;
const badOutcome = /^(nok|ko|nack|fail|failed|failure|invalid|denied|rejected|refused|forbidden|unauthorized)$|error$/i;
const goodOutcome = /^(ok|success|saved|created|updated|ack)$/i;
/** Deeper than this lies the record, and no longer the answer about it. */
const deepest = 3;

function isEmpty(value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return Object.values(value).every(isEmpty);
  return !value || (typeof value === 'string' && /^(0|none|ok|false)$/i.test(value));
}

function objectionIn(key: string, value: unknown): string | undefined {
  if (flag.test(key) && value === false) return `${key}: false`;
  if (/^(ok|success)$/i.test(key) && value === 0) return `${key}: 0`;
  if (fault.test(key) && !isEmpty(value)) return key;
  if (!outcome.test(key)) return undefined;
  const isBad =
    typeof value === 'number' ? value >= 400 && value < 600 : typeof value === 'string' && badOutcome.test(value);
  return isBad ? `${key}: ${String(value)}` : undefined;
}

/** A list at the top is a batch of answers. Any other is data. */
function entriesOf(value: unknown, depth = 0): [string, unknown][] {
  if (typeof value !== 'object' || value === null || depth > deepest) return [];
  if (Array.isArray(value)) return depth > 0 ? [] : value.flatMap((each) => entriesOf(each, 1));
  return Object.entries(value).flatMap((entry) => [entry, ...entriesOf(entry[1], depth + 1)]);
}

/** Socket libraries put a packet number before their JSON. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\d+(?=[[{])/, ''));
  } catch {
    return undefined;
  }
}

/** A record that comes back with the "status: rejected" that it was just given is no refusal. */
export function verdictOf(answer: string, request: string): Verdict {
  const json = jsonIn(answer);
  if (json === undefined) {
    if (/<input[^>]+type=["']?password/i.test(answer)) return { objections: [signIn] };
    return { objections: /^\W*(error|failed|failure)\b/i.test(answer) ? ['error'] : [] };
  }
  const isEcho = ([key, value]: [string, unknown]): boolean =>
    typeof value === 'string' ? outcome.test(key) && request.includes(value) : request.includes(`"${key}"`);
  const event: [string, unknown][] = Array.isArray(json) ? [['event', json[0]]] : [['result', json]];
  const entries = [...event, ...entriesOf(json)].filter((entry) => !isEcho(entry));
  const objections = [...new Set(entries.flatMap(([key, value]) => objectionIn(key, value) ?? []))];
  const agrees = entries.some(
    ([key, value]) =>
      (flag.test(key) && value === true) || (outcome.test(key) && typeof value === 'string' && goodOutcome.test(value)),
  );
  const reason = /"(?:message|error|reason|detail|msg)":\s*"([^"\\]{1,200})"/.exec(answer)?.[1];
  return { objections, agrees, reason };
}

export function verdictOfRedirect(location: string): Verdict {
  const turnsAway = isDeadEnd(location) || /[?&](err|errors?|failed)=(?!0|false|&|$)/i.test(location);
  return { objections: turnsAway ? [signIn] : [] };
}
