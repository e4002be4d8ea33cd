import type { Target } from '@watch-and-learn/contracts';
import { ActionFailure } from '../../action-failure.ts';
import { type Choice, choose, chooseRecorded } from '../../page/matching/choose.ts';
import { captionOf, isWordingSlotted, rowConditions, type Sought, wordingsOf } from '../../page/matching/conditions.ts';
import { fold, wordsOf } from '../../page/matching/words.ts';
import { type Held, heldBy } from '../worlds/elements.ts';
import { placed } from '../worlds/layout.ts';
import { within } from '../../waiting.ts';
import type { World } from '../worlds/world.ts';
import { type Attempt, patience, pause, restClock } from './attempt.ts';
import { hoverRevealer } from './hovering.ts';
import { locateDay } from './seek/days.ts';
import { Pages } from './seek/pages.ts';
import { locateByPosition } from './seek/positions.ts';
import { locateSuggestion } from './seek/suggestions.ts';

export interface Located extends Held {
  target: Target;
}

/** How long a page must be at rest before a match that is only similar is taken, or a tie is given up on. */
const secondThoughts = 400;
const tiePatience = 1500;
/** Without a value or a row, the target may be no entry at all, so only a list just like the taught one is searched. */
const surelyItsList = 0.7;
const framePatience = 3000;

export function soughtIn({ step }: Attempt, field: 'target' | 'destination', target: Target): Sought {
  const prefix = `action.${field}.`;
  const paths = (step.slots ?? []).map((slot) => slot.path);
  const slotted = paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  return { target: slotted.includes('row.cell') ? inGivenColumn(target) : target, slotted };
}

/** A column that a value picks, spelled as a description has it, takes the place of the taught one. */
function inGivenColumn(target: Target): Target {
  if (!target.row?.cell) return target;
  const marks = target.row.marks?.filter((mark) => !mark.startsWith('column '));
  return { ...target, row: { ...target.row, cell: wordsOf(target.row.cell).join(' '), marks } };
}

export function nameOf(sought: Sought): string {
  const { role, tag, attributes } = sought.target;
  const caption = wordingsOf(sought.target)[0] ?? sought.target.nearLabel ?? attributes.name ?? attributes.id;
  const rows = rowConditions(sought).flatMap(({ text }) => (text === caption ? [] : ` in the row of "${text}"`));
  return `the ${role ?? tag}${caption ? ` "${caption}"` : ''}${rows.join('')}`;
}

async function candidatesIn(world: World, sought: Sought, { layout, worlds }: Attempt): Promise<Located[]> {
  const finder = sought.target.recorded ? 'findRecorded' : 'findCandidates';
  const search = Promise.all([layout.place(world), world.call(finder, sought)]);
  const [placement, found] = (await (worlds.isTop(world) ? search : within(framePatience, search))) ?? [];
  if (!placement?.visible || !found) return [];
  return found.map(({ handle, target }) => ({ world, handle, target: placed(target, placement) }));
}

async function notFound(sought: Sought, { worlds, page }: Attempt, extent: string): Promise<ActionFailure> {
  const near = await Promise.all(worlds.of(page).map((world) => within(1000, world.call('nearMisses', sought))));
  const texts = near.flatMap((each) => each ?? []).slice(0, 5);
  const found =
    texts.length > 0 ? `The closest were ${texts.map((text) => `"${text}"`).join(', ')}` : 'Nothing there is like it';
  return new ActionFailure('target_not_found', `Could not find ${nameOf(sought)} on ${page.url()}. ${found}.${extent}`);
}

function ambiguous(sought: Sought, tied: Located[]): ActionFailure {
  const places = tied.map(({ target }) => target.row?.texts.join(' ') ?? target.neighbours?.heading ?? target.path);
  const where = places.map((place) => `at "${place?.slice(0, 80)}"`).join(' and ');
  return new ActionFailure('target_ambiguous', `More than one element fits ${nameOf(sought)}: ${where}.`);
}

async function takeHandle(handle: string, { page, worlds, layout }: Attempt): Promise<Located> {
  const held = heldBy(handle, page, worlds);
  const target = await held?.world.call('describe', held.handle);
  if (!held || !target) throw new ActionFailure('stale_reference', 'That element is no longer on the page.');
  return { ...held, target: placed(target, await layout.place(held.world)) };
}

/** With no waiting and no seeking. */
export async function lookOnce(sought: Sought, attempt: Attempt): Promise<Choice<Located>> {
  const worlds = attempt.worlds.of(attempt.page);
  const candidates = await Promise.all(worlds.map((world) => candidatesIn(world, sought, attempt)));
  return (sought.target.recorded ? chooseRecorded : choose)(sought, candidates.flat());
}

/** An entry of a list that is not here, or is here only under other words, may be on another of its pages. */
function mayBeElsewhere(sought: Sought, choice: Choice<Located>): boolean {
  const inRow = rowConditions(sought).length > 0;
  if (sought.target.dismisses) return false;
  if ('missing' in choice) return inRow || sought.target.item !== undefined || isWordingSlotted(sought);
  if (!('found' in choice) || inRow || isWordingSlotted(sought) || !sought.target.item) return false;
  return fold(captionOf(choice.found.target)) !== fold(captionOf(sought.target));
}

/** Waits for the one element that is the target, in any frame of the tab. It never guesses. */
export async function locate(sought: Sought, attempt: Attempt): Promise<Located> {
  if (attempt.handle !== undefined) return takeHandle(attempt.handle, attempt);
  const { target, slotted } = sought;
  if (slotted.includes('item.position')) return locateByPosition(target, attempt);
  if (target.date !== undefined || target.calendar !== undefined) return locateDay(target, attempt);
  if (target.suggestion) {
    return locateSuggestion(sought, attempt, async () => {
      const choice = await lookOnce(sought, attempt);
      return 'found' in choice ? choice.found : undefined;
    });
  }
  const pages = new Pages(target, attempt, slotted.length > 0 || rowConditions(sought).length > 0 ? 0 : surelyItsList);
  let rested = restClock(attempt, attempt.previousAt);
  let turning = false;
  const reveal = hoverRevealer(sought, attempt);
  for (;;) {
    const choice = await lookOnce(sought, attempt);
    if ('missing' in choice && (await reveal())) {
      await pause(attempt, attempt.signal);
      continue;
    }
    const rest = rested();
    turning = (turning || rest > secondThoughts) && mayBeElsewhere(sought, choice) && (await pages.turn());
    if (turning) {
      rested = restClock(attempt, attempt.previousAt);
      continue;
    }
    if ('found' in choice && (choice.certain || rest > secondThoughts)) return choice.found;
    if ('tied' in choice && rest > tiePatience) throw ambiguous(sought, choice.tied);
    if (rest > (pages.extent() ? tiePatience : patience) || attempt.page.isClosed()) {
      throw await notFound(sought, attempt, pages.extent());
    }
    await pause(attempt, attempt.signal, Math.min(25 + rest / 10, 200));
  }
}
