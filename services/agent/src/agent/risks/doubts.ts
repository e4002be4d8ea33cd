import { hash } from 'node:crypto';
import { type Intent, type RoutineTask, targetOf, type Trigger } from '@watch-and-learn/contracts';
import { captionOf, quote, summarizeStep } from '../../routines/step-summary.ts';
import { clausesOf, looksUp, ordersIn } from './clauses.ts';
import type { Declaration } from './declaration.ts';
import type { Deed } from './leave.ts';
import { findRisk } from './on-page.ts';
import { risksCalledFor } from './words.ts';

/** Something risky that the agent is about to do. */
export interface Doubt {
  deeds: Deed[];
  /** Exactly what, in the page's words and never the model's. */
  lines: string[];
  /** Changes if the page comes to offer something else. */
  fingerprint: string;
}

const shownFields = 8;
const amount = /\p{Sc} ?\d(?:[\d.,]*\d)?|\d(?:[\d.,]*\d)? ?(?:\p{Sc}|USD|EUR|GBP|CHF)/gu;

function fingerprintOf(facts: unknown): string {
  return hash('sha256', JSON.stringify(facts));
}

function sentenceFor({ action, trigger }: Intent): string {
  if (action.type === 'dialog') return `Accept the dialog “${action.message?.slice(0, 500) ?? ''}”`;
  if (action.type !== 'press' || !action.target) return summarizeStep(action);
  const [field, button] = [captionOf(action.target), trigger?.captions[0]];
  const effect = button && button !== field ? `, which stands for ${quote(button)}` : '';
  return `${summarizeStep(action)} in ${field ? quote(field) : 'a field'}${effect}`;
}

function detailsOf({ fields, inDialog, around }: Trigger): string[] {
  const filled = fields.filter(({ value, kind }) => value.trim() || kind === 'emptied');
  const values = filled
    .slice(0, shownFields)
    .map(({ label, value, kind }) => `${label} ${kind === 'emptied' ? '(emptied)' : quote(value)}`.trim());
  const amounts = [...new Set(around.match(amount))].slice(0, shownFields);
  return [
    ...(inDialog ? [`The dialog says “${around.slice(0, 300)}”`] : []),
    ...(values.length > 0 ? [`With: ${values.join(', ')}`] : []),
    ...(amounts.length > 0 ? [`Amounts shown: ${amounts.join(', ')}`] : []),
  ];
}

function circumstancesOf({ action, trigger }: Intent): Pick<Deed, 'subjects' | 'caption'> {
  const target = targetOf(action);
  const caption = action.type === 'dialog' ? (action.message ?? '') : (trigger?.captions.join(' ') ?? '');
  const row = target?.row?.identity;
  return { caption, subjects: row && target && row !== captionOf(target) && action.type === 'click' ? [row] : [] };
}

export function doubtAbout(intents: Intent[], { risk }: Declaration = {}): Doubt | undefined {
  const last = intents.at(-1);
  if (!last) return undefined;
  const deeds = intents.flatMap((intent): Deed[] => {
    const found = findRisk(intent);
    return found ? [{ ...found, ...circumstancesOf(intent) }] : [];
  });
  if (risk && !deeds.some((deed) => deed.risk === risk && !deed.mayBeQuery))
    deeds.push({ risk, vague: risk === 'send', ...circumstancesOf(last) });
  if (deeds.length === 0) return undefined;

  const lines = [
    intents.map(sentenceFor).join(', then '),
    `On ${last.url.slice(0, 200)}`,
    ...(last.trigger ? detailsOf(last.trigger) : []),
  ];
  const values = intents.map(({ action, trigger }) => [action.type === 'type' && action.value, trigger?.fields]);
  return { deeds, lines, fingerprint: fingerprintOf([lines, last.url, values]) };
}

/** A routine's description says what it is for, which its last click may not. */
export function doubtAboutRoutine({ use }: RoutineTask): Doubt | undefined {
  // A word that may be a noun counts as a verb here, unless the routine looks something up.
  const all = clausesOf(use.description);
  const clauses = all.some(looksUp) ? ordersIn(use.description) : all;
  const subjects = Object.values(use.arguments);
  const deeds = [...new Set(clauses.flatMap(risksCalledFor))].map((risk) => ({ risk, subjects, caption: '' }));
  if (deeds.length === 0) return undefined;
  const values = Object.entries({ ...use.reused, ...use.arguments }).map(([name, value]) => `${name} ${quote(value)}`);
  const lines = [
    `Run the routine taught as ${quote(use.description)}`,
    ...(values.length > 0 ? [`With: ${values.join(', ')}`] : []),
  ];
  return { deeds, lines, fingerprint: fingerprintOf(use) };
}
