import { type Action, type Demonstration, mapTexts, targetOf, withSecretSlots } from '@watch-and-learn/contracts';
import { chooseEffects } from '../effects/choose.ts';
import type { Happening } from '../effects/happenings.ts';
import type { Vault } from '../secrets/vault.ts';
import type { Entry, StepLog } from './step-log.ts';

function textsOfTarget(action: Action): string[] {
  const target = targetOf(action);
  return [target?.name, target?.text, target?.row?.identity].flatMap((text) => text ?? []);
}

/** Steps with their effects, and their description, as they may leave the process: with slots for secrets. */
export async function demonstrate(
  entries: Entry[],
  happenings: Happening[],
  { description, frames }: { description: string; frames: boolean },
  log: StepLog,
  vault: Vault,
): Promise<Pick<Demonstration, 'description' | 'steps'>> {
  const actions = entries.map((entry) => log.shown(entry));
  const effects = chooseEffects(entries, happenings);
  const redact = vault.redactor();
  const secrets = entries.flatMap((entry) => vault.typed(entry.id) ?? []);
  const names = new Map(secrets.map(({ name, value }) => [value, name]));
  const openTexts = actions.flatMap((action) => (action.type === 'type' ? action.value : textsOfTarget(action)));
  const steps = actions.map(async (action, index) => {
    const { id = '', frame } = entries[index] ?? {};
    // With a mask in it, an effect could never be seen again.
    const open = effects[index]?.filter(
      (effect) => JSON.stringify(mapTexts(effect, redact)) === JSON.stringify(effect),
    );
    return { step: { id, action, effects: open ?? [] }, frame: frames ? await frame : undefined };
  });
  return {
    description: withSecretSlots(description, names, openTexts).map((part) =>
      typeof part === 'string' ? redact(part) : part,
    ),
    steps: await Promise.all(steps),
  };
}
