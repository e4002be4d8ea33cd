import type { Effect } from '@watch-and-learn/contracts';
import { isListed, isShown, remarksIn, type Sight } from './evidence.ts';
import { type Happening, isSentWrite, isWrite, ofKind } from './happenings.ts';
import { confirms, isStatement, rewords, withoutValues } from './messages.ts';
import { isAffirmed } from './moved.ts';
import { objectionsIn, remarks, wasTaught } from './objections.ts';

/** How a step that has had its effects stands. */
export interface Outcome {
  effects: Effect[];
  values: string[];
  sight: Sight;
  /** Since it acted. */
  happenings: Happening[];
  /** No step follows it. */
  last?: boolean;
}

/** The step changed something, or said that it had. */
export function commits(effects: Effect[]): boolean {
  return effects.some((effect) =>
    effect.type === 'request'
      ? isWrite(effect) && (effect.objections !== undefined || effect.unopposed === true)
      : effect.type === 'text',
  );
}

/** Whether the page shows the taught confirmation, in whatever words. */
export function isConfirmed({ effects, values, sight }: Outcome): boolean {
  const wrote = effects.some((effect) => effect.type === 'request' && isSentWrite(effect));
  return effects.some((effect) => effect.type === 'text' && !effect.echo && isShown(effect, sight, values, wrote));
}

/** A page that says "Saved" at once may put something else in its place when the answer comes. */
function retraction(outcome: Outcome): string | undefined {
  const { effects, sight, happenings } = outcome;
  const writes = ofKind(happenings, 'request').filter(isSentWrite);
  const wasConfirmed = effects.some((effect) => effect.type === 'text' && !effect.echo);
  if (!wasConfirmed || writes.length === 0 || writes.some(isAffirmed) || isConfirmed(outcome)) return undefined;
  if (ofKind(happenings, 'navigation').length > 0) return undefined;
  const notices = sight.fresh.filter(({ place }) => place === 'notice');
  return notices.some(({ text }) => confirms(text)) ? undefined : notices[0] && 'the site took its confirmation back';
}

/** A page that took the taught write in silence now has something to say, and nothing shows that it is a yes. */
function brokenSilence({ effects, values, sight, happenings, last }: Outcome, taught: string[]): string | undefined {
  const wrote = effects.some((effect) => effect.type === 'request' && isSentWrite(effect) && !effect.optional);
  if (!last || !wrote || taught.includes(remarks) || effects.some(({ type }) => type === 'text')) return undefined;
  const writes = ofKind(happenings, 'request').filter(isSentWrite);
  if (writes.some((each) => isAffirmed(each) || (each.status ?? 0) >= 300) || isListed(values, sight)) return undefined;
  const said = remarksIn(sight).map(({ text, tone }) => ({ text, tone, own: withoutValues(text, values) }));
  if (said.some(({ own, tone }) => tone === 'success' || tone === 'green' || rewords('', own))) return undefined;
  const remark = said.find(({ own }) => isStatement(own));
  return remark && `the site said "${remark.text}", where it had said nothing`;
}

/** What the page holds against a step, beyond what it did when the step was taught. */
export function complaintAbout(outcome: Outcome): string | undefined {
  const { effects, values, sight, happenings } = outcome;
  const knowing = effects.filter((effect) => 'objections' in effect);
  const taught = knowing.flatMap((effect) => ('objections' in effect && effect.objections) || []);
  const known = new Set(sight.stale.map(({ text, tone }) => `${tone} ${text}`));
  const novel = sight.fresh.filter(({ text, tone }) => !known.has(`${tone} ${text}`));
  const raised = objectionsIn(novel, happenings, values).filter((each) => !wasTaught(each, taught));
  if (!commits(effects)) {
    return effects.length === 0 || knowing.length > 0 ? raised.find(({ grave }) => grave)?.told : undefined;
  }
  const isDoubted = knowing.some((effect) => effect.type === 'text' || (effect.type === 'request' && !effect.optional));
  // A page that refuses a value may show it too, so that does not make up for a confirmation.
  const wasConfirmed = effects.some((effect) => effect.type === 'text' && !effect.echo);
  const isBorneOut = !isDoubted || (wasConfirmed ? isConfirmed(outcome) : isListed(values, sight));
  return raised.find(({ sure }) => sure || !isBorneOut)?.told ?? retraction(outcome) ?? brokenSilence(outcome, taught);
}
