import type { ActionOf } from '@watch-and-learn/contracts';
import { ActionFailure } from '../../action-failure.ts';
import type { Held } from '../worlds/elements.ts';
import { type Attempt, commit, pause } from './attempt.ts';

/** An editor draws its text a moment after it has taken it. */
const drawPatience = 2000;

function withoutSpace(text: string): string {
  return text.replace(/\s/g, '');
}

export async function typeCode(
  { world, handle }: Held,
  { value, placement, separator = '' }: ActionOf<'type'>,
  name: string,
  attempt: Attempt,
): Promise<void> {
  const { keyboard } = attempt.page;
  const before = await world.call('stateOf', handle);
  if (before?.partlyDrawn && !placement) {
    const message = `Found ${name}, but it holds more than it shows, which would be lost if it were typed over.`;
    throw new ActionFailure('invalid_action', message);
  }
  if (!(await world.call('focus', handle))) {
    throw new ActionFailure('target_blocked', `Found ${name}, but it does not take the keyboard.`);
  }
  const kept = placement ? (before?.value ?? '') : '';
  const atEnd = placement !== 'before';
  const gap = kept.trim() === '' || (atEnd ? kept.endsWith(separator) : kept.startsWith(separator)) ? '' : separator;
  commit(attempt);
  await keyboard.press(placement ? `Control+${atEnd ? 'End' : 'Home'}` : 'Control+a');
  if (!placement) await keyboard.press('Delete');
  if (value) await world.call('paste', handle, atEnd ? gap + value : value + gap);
  const [added, whole] = [value, atEnd ? kept + value : value + kept].map(withoutSpace) as [string, string];
  for (const deadline = Date.now() + drawPatience; ; await pause(attempt, attempt.signal)) {
    const state = await world.call('stateOf', handle);
    const held = withoutSpace(state?.value ?? '');
    const inPart = state?.partlyDrawn && (held.includes(added) || whole.includes(held));
    if (held === whole || inPart) return;
    if (Date.now() > deadline) {
      const instead = attempt.done.secret ? 'something else' : `"${state?.value?.slice(0, 200)}"`;
      throw new ActionFailure('effect_missing', `Typed into ${name}, but it holds ${instead}.`);
    }
  }
}
