/** Checks that come before a step's first input. */
import { type Step, type Target, targetOf } from '@watch-and-learn/contracts';
import { ActionFailure } from '../../action-failure.ts';
import { within } from '../../waiting.ts';
import { isWrite } from '../effects/happenings.ts';
import type { Attempt } from './attempt.ts';
import { locate, nameOf, soughtIn } from './locate.ts';
import { refusalOf } from './stand-in.ts';

/** The attempt's step is a repair of `halted`. */
export async function vetStandIn(halted: Step, attempt: Attempt, opener: Target | undefined): Promise<void> {
  const [taught, chosen] = [targetOf(halted.action), targetOf(attempt.step.action)];
  if (!taught || !chosen) throw new ActionFailure('invalid_action', 'Only a step with a target can be repaired.');
  const { world, handle, target } = await locate(soughtIn(attempt, 'target', chosen), attempt);
  const secret = (await world.call('stateOf', handle))?.secret ?? false;
  const sought = soughtIn({ ...attempt, step: halted }, 'target', taught);
  const refusal = refusalOf(halted, sought, { target, secret, opener });
  if (refusal) throw new ActionFailure('invalid_action', `That cannot stand in for ${nameOf(sought)}: ${refusal}.`);
}

/** A form that is sent with its CAPTCHA unsolved is refused, and a step that writes gets no second try. */
export async function refuseBehindCaptcha(attempt: Attempt): Promise<void> {
  const { step, worlds, page, tabs } = attempt;
  const target = targetOf(step.action);
  const writes = step.effects.some((effect) => effect.type === 'request' && isWrite(effect) && !effect.incidental);
  if (!target || !writes || tabs.dialog() || !['click', 'press'].includes(step.action.type)) return;
  const asking = await Promise.all(worlds.of(page).map((world) => within(1000, world.call('hasCaptcha'))));
  if (!asking.includes(true)) return;
  const sought = soughtIn(attempt, 'target', target);
  const { world, handle } = await locate(sought, attempt);
  if (await world.call('isBehindCaptcha', handle)) {
    throw new ActionFailure('target_blocked', `Found ${nameOf(sought)}, but its form has a CAPTCHA.`);
  }
}
