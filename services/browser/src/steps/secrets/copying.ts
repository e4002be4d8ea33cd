import type { Action, Failure } from '@watch-and-learn/contracts';
import { within } from '../../waiting.ts';
import type { Senses } from '../senses.ts';

const patience = 2000;

/** Playwright takes a chord's keys in any order, and by name or by code. */
function copies(action: Action): boolean {
  if (action.type === 'read') return action.target === undefined;
  if (action.type !== 'press') return action.type === 'drag';
  const has = (key: RegExp): boolean => action.key.split('+').some((part) => key.test(part));
  return (
    (has(/^(Control|Meta)/) && has(/^((Key)?[cx]|Insert|Numpad0)$/i)) ||
    (has(/^Shift/) && has(/^(Delete|NumpadDecimal)$/))
  );
}

/**
 * Keeps the agent from carrying a secret to another site without seeing it. What secret fields hold before it acts is
 * noted, too: a password that it has changed by one letter must not come back readable on the next page.
 */
export async function copyRefusal(
  actions: Action[],
  { tabs, worlds, pictures, vault }: Senses,
): Promise<Failure | undefined> {
  if (actions.length === 0) return undefined;
  const documents = worlds.of(tabs.current());
  const values = await Promise.all(documents.map((world) => within(500, world.call('secretValues'))));
  for (const value of values.flatMap((each) => each ?? [])) vault.know(value);
  if (vault.isEmpty() || !actions.some(copies)) return undefined;

  const holding = await Promise.all(
    documents.map((world) =>
      within(
        patience,
        pictures.pointOutEchoes(world).then(() => world.call('holdsSecrets')),
      ),
    ),
  );
  if (holding.every((holds) => holds === false)) return undefined;
  return { code: 'invalid_action', message: 'Nothing may be copied, cut or dragged while this page holds a secret.' };
}
