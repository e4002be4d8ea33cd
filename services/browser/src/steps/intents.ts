import type { Action, Intent, PodAction, Trigger } from '@watch-and-learn/contracts';
import type { StepRequest } from '../parts.ts';
import { focusedSubject, type Seen, stepsOf } from './recording/tool-steps.ts';
import type { Player } from './replay/player.ts';
import type { Senses } from './senses.ts';
import { type Held, nameOfHeld } from './worlds/elements.ts';

async function triggerOf(action: Action, { world, handle }: Held): Promise<Trigger | undefined> {
  const key = action.type === 'press' ? action.key : '';
  // Typed key by key, a line break is Enter.
  const enters =
    /(Enter|[\r\n])$/.test(key) ||
    (action.type === 'type' && /[\r\n]/.test(action.value) && action.target.tag === 'input');
  if (enters) return world.call('triggerOf', handle, 'enter');
  const clicks = action.type === 'click' || action.type === 'upload' || /(Space| )$/.test(key);
  return clicks ? world.call('triggerOf', handle, 'click') : undefined;
}

async function stepAsSeen(request: StepRequest, senses: Senses, player: Player): Promise<Seen> {
  const { action } = request.step;
  if (action.type === 'dialog')
    return { action: { ...action, message: senses.tabs.dialog()?.message ?? action.message } };
  if (action.type === 'press' && !action.target) return { action, held: await focusedSubject(senses) };
  const found = await player.find(request);
  return found && 'target' in action ? { action: { ...action, target: found.target }, held: found } : { action };
}

/** What an action would do to the page as it is now. Nothing is done. */
export async function intentsOf(request: PodAction, senses: Senses, player: Player): Promise<Intent[]> {
  const { tabs, worlds, vault } = senses;
  if (!tabs.dialog()) await worlds.ready(tabs.current());
  const seen = request.kind === 'tool' ? await stepsOf(request, senses) : [await stepAsSeen(request, senses, player)];
  const url = tabs.current().url();
  return Promise.all(
    seen.map(async (each): Promise<Intent> => {
      const { held } = each;
      const action = vault.withoutSecret(each);
      if (!held) return { action, url };
      const [state, trigger] = await Promise.all([
        held.world.call('stateOf', held.handle),
        triggerOf(each.action, held),
      ]);
      const element = { handle: nameOfHeld(held), origin: held.world.origin, secret: state?.secret ?? false };
      return { action, url, element, trigger };
    }),
  );
}
