import { setTimeout as sleep } from 'node:timers/promises';
import type { Point, VncClient } from '../../support/vnc-client.ts';
import type { Stage } from './stage.ts';

/** CSS, which reaches into shadow roots and frames. `text` is the element's whole text, or else a part of it. */
export type Place = string | { css: string; text?: string; within?: Place; index?: number };

interface Box extends Point {
  width: number;
  height: number;
  edge?: number;
  inFrame?: string;
}

/** Calls the recording's routes, under `/sessions/:id/recording`. The peer has none. */
export type RecordingCall = (method: string, path: string, body?: unknown) => Promise<any>;

const patience = 30_000;

function spelledOut(place: Place): object {
  return typeof place === 'string' ? { css: place } : { ...place, within: place.within && spelledOut(place.within) };
}

/** Someone at the controls: looks at the page, and gives all input over VNC. */
export class Person {
  readonly vnc: VncClient;
  readonly stage: Stage;
  readonly recording: RecordingCall | undefined;
  #pointer: Point = { x: 640, y: 10 };

  constructor(vnc: VncClient, stage: Stage, recording?: RecordingCall) {
    this.vnc = vnc;
    this.stage = stage;
    this.recording = recording;
  }

  /** Where it is on the screen, once it shows and stands still. It is scrolled into view. */
  async see(place: Place): Promise<Box> {
    for (const deadline = Date.now() + patience; Date.now() < deadline; await sleep(30)) {
      const box = await this.glance(place);
      if (box) return box;
    }
    throw new Error(`The person could not see ${JSON.stringify(place)}.`);
  }

  async glance(place: Place): Promise<Box | undefined> {
    const box: Box | undefined = (await this.stage.ask({ place: spelledOut(place) })).find(Boolean);
    if (!box?.inFrame) return box;
    const frame = await this.see(`iframe[src^="${box.inFrame}"]`);
    return { ...box, x: box.x + frame.x + frame.edge!, y: box.y + frame.y + frame.edge! };
  }

  /** `at` is a share of its width and height. */
  async pointOf(place: Place, at: Point = { x: 0.5, y: 0.5 }) {
    const { x, y, width, height } = await this.see(place);
    return { x: x + width * at.x, y: y + height * at.y };
  }

  /** In a few steps, as a hand does. `buttons` is 1 while dragging. */
  async moveTo(to: Point, buttons = 0, steps = 2) {
    const from = this.#pointer;
    for (let step = 1; step <= steps; step += 1) {
      const [x, y] = [from.x + ((to.x - from.x) * step) / steps, from.y + ((to.y - from.y) * step) / steps];
      await this.vnc.pointer({ x, y }, buttons);
      await sleep(buttons ? 40 : 10);
    }
    this.#pointer = to;
  }

  async hover(place: Place) {
    await this.moveTo(await this.pointOf(place));
    await sleep(300);
  }

  async click(place: Place, { at, ...how }: Parameters<VncClient['click']>[1] & { at?: Point } = {}) {
    await this.moveTo(await this.pointOf(place, at));
    await this.#act(() => this.vnc.click(this.#pointer, how));
  }

  async drag(from: Place, to: Place, at: { from?: Point; to?: Point } = {}) {
    const end = await this.pointOf(to, at.to);
    await this.moveTo(await this.pointOf(from, at.from));
    await this.vnc.pointer(this.#pointer, 1);
    const start = this.#pointer;
    const way = [0.25, 0.5, 1].map((share) => ({
      x: start.x + (end.x - start.x) * share,
      y: start.y + (end.y - start.y) * share,
    }));
    for (const point of [...way, { x: end.x + 1, y: end.y }]) {
      await this.moveTo(point, 1, 3);
      // A person sees the page follow the pointer before going on.
      await this.stage.ask({
        code: 'new Promise((drawn) => document.hidden ? drawn() : requestAnimationFrame(drawn))',
      });
    }
    await this.#act(() => this.vnc.pointer(this.#pointer, 0));
  }

  type(text: string) {
    return this.#act(() => this.vnc.type(text));
  }

  async press(...keys: (string | number)[]) {
    for (const key of keys) await this.#act(() => this.vnc.press(key));
  }

  /** Types over what the field holds. */
  async fill(place: Place, text: string) {
    await this.click(place);
    await this.vnc.press('Control+a');
    await this.type(text);
  }

  /** In a native select, whose menu is outside the page. */
  async choose(place: Place, label: string) {
    await this.click(place);
    await sleep(400);
    await this.type(`${label}\n`);
  }

  /** For what Chromium draws outside the page, which these eyes cannot see. */
  pause(milliseconds: number) {
    return sleep(milliseconds);
  }

  /** Turns the wheel over `area` until `sought` shows. */
  async scrollTo(sought: Place, area: Place) {
    const point = await this.pointOf(area);
    for (let turns = 0; turns < 200 && !(await this.glance(sought)); turns += 1) {
      await this.vnc.wheel(point, 2);
      await sleep(120);
    }
  }

  /** The first answer of any open document. */
  async read(code: string) {
    return (await this.stage.ask({ code })).find((value) => value !== undefined && value !== null);
  }

  /** A person waits until the page has had the input, and the site has answered. */
  async #act(input: () => Promise<unknown>) {
    const inputs = async () => JSON.stringify(await this.stage.ask({}));
    let seen = await inputs();
    const before = seen;
    await input();
    for (let looks = 0; looks < 100; looks += 1) {
      await sleep(40);
      const now = await inputs();
      // Input to a menu, a dialog or the toolbar never reaches a page.
      if (now === seen && (now !== before || looks >= 12)) break;
      seen = now;
    }
    await this.stage.quiet(100);
  }
}
