import { ActionFailure } from '../../action-failure.ts';
import { type Attempt, commit } from './attempt.ts';
import type { Reached } from './reach.ts';

/** A place along the track, and the value that the slider has there. */
interface Reading {
  at: number;
  value: number;
}

type Probe = (at: number) => Promise<Reading>;

const mostKeys = 100;

/** `near`: the value lies between two pixels, or the slider takes no drag, so keys may still reach it. */
async function search(wanted: number, ends: [number, number], probe: Probe): Promise<'found' | 'near' | 'lacking'> {
  let low = await probe(ends[0]);
  if (low.value === wanted) return 'found';
  let high = await probe(ends[1]);
  if (high.value === wanted) return 'found';
  if (Object.is(low.value, high.value)) return 'near';
  if (!((wanted - low.value) * (wanted - high.value) < 0)) return 'lacking';
  const perPixel = Math.abs((high.value - low.value) / (high.at - low.at));
  while (Math.abs(high.at - low.at) > 0.5) {
    const middle = await probe((low.at + high.at) / 2);
    if (middle.value === wanted) return 'found';
    if (middle.value < wanted === low.value < wanted) low = middle;
    else high = middle;
  }
  return Math.abs(high.value - low.value) > 2.5 * perPixel ? 'lacking' : 'near';
}

/** Sets a slider that the page draws itself. It is one drag, since many pages save at each release or key. */
export async function slide(slider: Reached, text: string, name: string, attempt: Attempt): Promise<void> {
  const { world, handle, point } = slider;
  const { mouse, keyboard } = attempt.page;
  const wanted = Number(/^[^\d-]*(-?\d+(?:\.\d+)?)\D*$/.exec(text.replace(/,(?=\d{3})/g, ''))?.[1]);
  const refusal = new ActionFailure('invalid_action', `"${text}" is not a value that ${name} can be set to.`);
  const state = await world.call('gaugeSlider', handle);
  if (!state || !point) throw new ActionFailure('target_blocked', `Found ${name}, but it cannot be moved.`);
  const { track, now, min = -Infinity, max = Infinity } = state;
  if (!(wanted >= min && wanted <= max)) throw refusal;
  if (now === wanted) {
    attempt.remark = `It was already at ${text}.`;
    return;
  }
  const { offset } = await attempt.layout.place(world);
  const across = track.width >= track.height;
  const [start, length] = across
    ? [track.x + offset.x, track.width]
    : [track.y + offset.y + track.height, -track.height];
  const read = async (): Promise<number> => (await world.call('readSlider', handle)) ?? NaN;
  const probe: Probe = async (at) => {
    attempt.signal.throwIfAborted();
    await mouse.move(across ? at : point.x, across ? point.y : at);
    return { at, value: await read() };
  };
  const estimate = start + length * (Number.isFinite(max - min) ? (wanted - min) / (max - min) : 1);
  let outcome: Awaited<ReturnType<typeof search>> = 'lacking';
  commit(attempt);
  await mouse.down();
  try {
    // The first move also shows which number is the value of a slider that declares none.
    const guess = await probe(estimate);
    if (Number.isNaN(guess.value)) await probe(start);
    const ends: [number, number] = [start - length * 0.05, start + length * 1.05];
    outcome = guess.value === wanted ? 'found' : await search(wanted, ends, probe);
  } finally {
    if (outcome === 'lacking') await mouse.move(point.x, point.y);
    else if (outcome === 'near' && Object.is(await read(), now ?? NaN)) await probe(estimate);
    attempt.journal.prompt();
    await mouse.up();
  }
  if (outcome === 'lacking') throw refusal;
  let value = await read();
  const [more, less] = across ? ['ArrowRight', 'ArrowLeft'] : ['ArrowUp', 'ArrowDown'];
  const rising = value < wanted;
  for (
    let keys = 0;
    outcome === 'near' && value !== wanted && value < wanted === rising && keys < mostKeys;
    keys += 1
  ) {
    await world.call('focus', handle);
    commit(attempt);
    await keyboard.press(rising ? more : less);
    value = await read();
  }
  if (value !== wanted) throw new ActionFailure('effect_missing', `Moved ${name} to ${text}, but it is at ${value}.`);
}
