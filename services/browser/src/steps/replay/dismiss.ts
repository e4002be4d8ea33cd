import { ActionFailure } from '../../action-failure.ts';
import { dismissals, type Notice, type NoticeControl } from '../../page/matching/notices.ts';
import type { Overlay } from '../../page/overlays.ts';
import type { Aim } from '../../page/protocol.ts';
import { within } from '../../waiting.ts';
import { type Held, nameOfHeld } from '../worlds/elements.ts';
import type { World } from '../worlds/world.ts';
import { type Attempt, pause, restClock } from './attempt.ts';

type Found = Notice<NoticeControl & Held>;

const mostDismissals = 4;
const framePatience = 1000;
/** How long a page must be quiet after a notice is answered, since an answer may load it again. */
const afterthought = 250;

async function withFrames(world: World, overlay: Overlay, attempt: Attempt): Promise<Found> {
  const notice = { ...overlay, controls: overlay.controls.map((control) => ({ ...control, world })) };
  for (const inner of overlay.frames.length > 0 ? attempt.worlds.of(attempt.page) : []) {
    const owner = await attempt.layout.owner(inner);
    if (owner?.parent !== world || !overlay.frames.includes(owner.handle)) continue;
    const content = await within(framePatience, inner.call('readAsOverlay'));
    if (!content) continue;
    notice.text = `${content.text} ${notice.text}`;
    notice.fields.push(...content.fields);
    notice.controls.push(...content.controls.map((control) => ({ ...control, world: inner })));
  }
  return notice;
}

/** In the element's own document, and over each frame around it. */
async function noticesOver({ world, handle }: Held, attempt: Attempt): Promise<Found[]> {
  const overlays = (await world.call('overlaysOver', handle)) ?? [];
  const here = await Promise.all(overlays.map((overlay) => withFrames(world, overlay, attempt)));
  const owner = attempt.worlds.isTop(world) ? undefined : await attempt.layout.owner(world);
  return owner ? [...(await noticesOver({ world: owner.parent, handle: owner.handle }, attempt)), ...here] : here;
}

function excerpt({ text }: Found): string {
  const words = text.trim();
  return words.length > 80 ? `${words.slice(0, 80)}…` : words;
}

/** Gets passing notices out of one step's way. None of its clicks counts as the step having acted. */
export class Dismisser {
  readonly #attempt: Attempt;
  readonly #pointAt: (control: Held) => Promise<Aim>;
  readonly #pressed = new Set<string>();
  /** The words of a notice that was left alone. */
  standing: string | undefined;

  constructor(attempt: Attempt, pointAt: (control: Held) => Promise<Aim>) {
    this.#attempt = attempt;
    this.#pointAt = pointAt;
  }

  /** Whether it pressed anything. */
  async uncover(target: Held): Promise<boolean> {
    return this.#dismiss(await noticesOver(target, this.#attempt), target.world);
  }

  async removeWall(): Promise<boolean> {
    const world = this.#attempt.worlds.top(this.#attempt.page);
    if (!world) return false;
    const walls = (await world.call('cookieWalls')) ?? [];
    const notices = await Promise.all(walls.map((wall) => withFrames(world, wall, this.#attempt)));
    return this.#dismiss(notices, world);
  }

  async #dismiss(notices: Found[], world: World): Promise<boolean> {
    this.standing = notices.map(excerpt).find(Boolean);
    if (this.#pressed.size >= mostDismissals) return false;
    for (const notice of notices) {
      // The next best is never taken just because the best is still sliding in, or its notice is fading out.
      const [control] = dismissals(notice);
      if (!control || this.#pressed.has(nameOfHeld(control))) continue;
      const held = await world.call('holdsEntries');
      if (!(await this.#press(control))) continue;
      const remark = `Dismissed the notice "${excerpt(notice)}" with "${control.caption}".`;
      this.#attempt.remark = [this.#attempt.remark, remark].filter(Boolean).join(' ');
      await this.#settle();
      if (held && world.endedAt !== undefined) {
        throw new ActionFailure(
          'target_blocked',
          `${remark} The page then loaded again and lost what had been entered.`,
        );
      }
      return true;
    }
    return false;
  }

  async #press(control: Held): Promise<boolean> {
    const { world, handle } = control;
    const { page, signal, journal } = this.#attempt;
    if (!('point' in (await this.#pointAt(control))) || !(await world.call('guardClick', handle))) return false;
    let missed: boolean | undefined;
    try {
      signal.throwIfAborted();
      journal.prompt();
      await Promise.all([page.mouse.down(), page.mouse.up()]);
    } finally {
      missed = await within(framePatience, world.call('endGuard'));
    }
    if (!missed) this.#pressed.add(nameOfHeld(control));
    return !missed;
  }

  async #settle(): Promise<void> {
    const rested = restClock(this.#attempt, Date.now() - afterthought);
    while (rested() < afterthought) await pause(this.#attempt, this.#attempt.signal);
  }
}
