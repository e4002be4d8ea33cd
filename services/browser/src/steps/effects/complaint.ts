import type { Effect } from '@watch-and-learn/contracts';
import { isListed, isShown, type Sight } from './evidence.ts';
import { type Happening, isSentWrite, isWrite, ofKind } from './happenings.ts';
import { confirms } from './messages.ts';
import { isAffirmed } from './moved.ts';
import { objectionsIn, wasTaught } from './objections.ts';

/** How a step that has had its effects stands. */
export interface Outcome {
  effects: Effect[];
  values: string[];
  sight: Sight;
  /** Since it acted. */
  happenings: Happening[];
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
  const isBorneOut = !isDoubted || isConfirmed(outcome) || isListed(values, sight);
  return raised.find(({ sure }) => sure || !isBorneOut)?.told ?? retraction(outcome);
}
