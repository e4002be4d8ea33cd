import type { Bounds } from '@watch-and-learn/contracts';
import sharp from 'sharp';
import type { View } from '../../page/protocol.ts';
import type { Frame, Screen, Tabs } from '../../parts.ts';
import { type Layout, onScreen } from '../worlds/layout.ts';
import type { Vault } from './vault.ts';
import { within } from '../../waiting.ts';
import type { World } from '../worlds/world.ts';
import type { Worlds } from '../worlds/worlds.ts';

/** How far the screen can be behind the page. */
const lag = 400;
const patience = 500;
/** For the page in front, once there is a secret that it might show. */
const longPatience = 5000;

interface Begun {
  frame: Promise<string | undefined>;
}

interface Seen {
  world: World;
  view: View;
}

interface Sighting {
  world: World;
  boxes: Bounds[];
  replacedAt?: number;
}

async function cover(jpeg: Buffer, boxes: Bounds[]): Promise<Buffer> {
  if (boxes.length === 0) return jpeg;
  const { width, height } = await sharp(jpeg).metadata();
  const rectangles = boxes.map(
    (box) => `<rect x="${box.x - 2}" y="${box.y - 2}" width="${box.width + 4}" height="${box.height + 4}"/>`,
  );
  const overlay = `<svg width="${width}" height="${height}" fill="#444">${rectangles.join('')}</svg>`;
  return sharp(jpeg)
    .composite([{ input: Buffer.from(overlay) }])
    .jpeg({ quality: 70 })
    .toBuffer();
}

/** Pictures of the screen with secret fields and echoes of secrets covered, where they are now and where they just were. */
export class Pictures {
  readonly #screen: Screen;
  readonly #worlds: Worlds;
  readonly #layout: Layout;
  readonly #tabs: Tabs;
  readonly #vault: Vault;
  #sightings: Sighting[] = [];
  #drawn: Promise<unknown> | undefined;

  constructor(
    screen: Screen,
    { tabs, worlds, layout, vault }: { tabs: Tabs; worlds: Worlds; layout: Layout; vault: Vault },
  ) {
    this.#tabs = tabs;
    this.#vault = vault;
    this.#screen = screen;
    this.#worlds = worlds;
    this.#layout = layout;
    // A click may leave the page before it can be asked, so it is told of an echo as soon as that appears.
    worlds.events.on('message', (world, message) => {
      if (message.kind !== 'texts' || vault.isEmpty()) return;
      const redact = vault.redactor();
      const texts = [world.page.url(), ...message.appeared.map(({ text }) => text)];
      if (texts.some((text) => redact(text) !== text)) this.pointOutEchoes(world).catch(() => undefined);
    });
  }

  async pointOutEchoes(world: World): Promise<void> {
    const texts = this.#vault.isEmpty() ? undefined : await world.call('allTexts');
    if (!texts) return;
    const redact = this.#vault.redactor();
    await world.call(
      'hideTexts',
      texts.filter((text) => redact(text) !== text),
    );
  }

  /** The next picture `now` waits until the page has drawn what was just done to it. Mostly it has by then. */
  noteChange(): void {
    const front = this.#worlds.top(this.#tabs.current());
    this.#drawn = front && within(patience, front.call('drawn'));
  }

  /** Resolves once the page may be changed again, which is before the picture has been encoded. */
  async now(): Promise<Begun> {
    await this.#drawn;
    await this.#screen.catchUp();
    const { frame } = await this.#begin(Date.now());
    return { frame: frame.catch(() => undefined) };
  }

  /** In base64; nothing if a secret may show in it uncovered. `seen` is a document's layout at that time, which it may no longer be there to tell. */
  async at(time: number, seen?: Seen): Promise<string | undefined> {
    return (await this.#begin(time, seen)).frame;
  }

  async #begin(time: number, seen?: Seen): Promise<Begun> {
    // Chosen first: a later frame could show a secret that came after the search.
    const encoded = this.#frameAt(time);
    const isSafe = await this.#findSecrets(seen);
    return { frame: isSafe ? this.#masked(time, encoded) : Promise.resolve(undefined) };
  }

  async #frameAt(time: number): Promise<Frame | undefined> {
    return (await this.#screen.frameAt(time)) ?? this.#screen.frameAt(Date.now());
  }

  /** Notes where they are. False if one may show that cannot be covered. */
  async #findSecrets(seen?: Seen): Promise<boolean> {
    const front = this.#vault.isEmpty() ? undefined : this.#worlds.top(this.#tabs.current());
    const said = this.#tabs.dialog()?.message ?? '';
    let unsafe = this.#vault.redactor()(said) !== said;
    const look = async (world: World): Promise<void> => {
      const viewing = this.pointOutEchoes(world).then(() => world.call('view'));
      const view = await within(world === front ? longPatience : patience, viewing);
      if (view) await this.#note(world, view);
      else if (world === front && world.endedAt === undefined && !this.#tabs.dialog()) unsafe = true;
    };
    await Promise.all([
      seen && this.#note(seen.world, seen.view),
      ...this.#worlds.all().flatMap((world) => (world === seen?.world ? [] : look(world))),
    ]);
    return !unsafe;
  }

  async #masked(time: number, encoded: Promise<Frame | undefined>): Promise<string | undefined> {
    const frame = await encoded;
    const lastShown = ({ world, replacedAt }: Sighting): number => replacedAt ?? world.endedAt ?? Infinity;
    this.#sightings = this.#sightings.filter((sighting) => lastShown(sighting) > Date.now() - 60_000);
    const boxes = this.#sightings.filter((each) => lastShown(each) > time - lag).flatMap((each) => each.boxes);
    return frame && (await cover(frame.jpeg, boxes)).toString('base64');
  }

  async #note(world: World, view: View): Promise<void> {
    const placement = view.secretBoxes.length > 0 && (await this.#layout.place(world, view));
    for (const sighting of this.#sightings) if (sighting.world === world) sighting.replacedAt ??= Date.now();
    if (placement) this.#sightings.push({ world, boxes: view.secretBoxes.map((box) => onScreen(box, placement)) });
  }
}
