import { randomUUID } from 'node:crypto';
import type {
  Action,
  ActionResult,
  Demonstration,
  Lesson,
  PageElement,
  RoutineTask,
  Target,
} from '@watch-and-learn/contracts';
import { afterAll, beforeAll, expect, vi } from 'vitest';
import { learnRoutine } from '../../services/agent/src/routines/learning/index.ts';
import { fillStep } from '../../services/agent/src/routines/replay/fill.ts';
import { type Pod, startPod } from '../support/pod.ts';
import { type Route, type Site, startSite } from '../support/site.ts';
import type { Point, VncClient } from '../support/vnc-client.ts';

const patience = { timeout: 20_000, interval: 25 };

export function middleOf({ bounds }: Target) {
  return { x: bounds!.x + bounds!.width / 2, y: bounds!.y + bounds!.height / 2 };
}

export function elementWhere(pod: Pod, fits: (target: Target) => boolean | undefined) {
  return vi.waitUntil(async () => {
    const elements = await pod.json<PageElement[]>('GET', '/elements');
    return elements.find(({ target }) => fits(target));
  }, patience);
}

/** Clicks a field and waits for it to have the focus, as a person does before typing. */
export async function enterField(pod: Pod, vnc: VncClient, point: Point) {
  await vnc.click(point);
  await vi.waitUntil(async () => {
    const elements = await pod.json<PageElement[]>('GET', '/elements');
    return elements.some(({ focused, target }) => {
      const middle = middleOf(target);
      return focused && Math.hypot(middle.x - point.x, middle.y - point.y) < 10;
    });
  }, patience);
}

export function readRecording(pod: Pod, description = '', final = false) {
  return pod.json<Demonstration>('POST', '/recording/read', { description, final });
}

/** An action in a few words, for comparing whole recordings at a glance. */
function brief(action: Action) {
  const target = 'target' in action && action.target ? (action.target.name ?? action.target.text) : undefined;
  const details = Object.entries(action).filter(([key]) => !['type', 'target', 'destination', 'title'].includes(key));
  const words = details.map(([, value]) => (typeof value === 'object' && 'name' in value ? `<${value.name}>` : value));
  return [action.type, target, ...words].filter((word) => word !== undefined && word !== '').join(' ');
}

export function briefly({ steps }: Demonstration) {
  return steps.map(({ step }) => brief(step.action));
}

/** Plays a lesson with the taught values that `changes` names replaced. Gives the first failure, or the last result. */
export async function replay(pod: Pod, lesson: Lesson, changes: Record<string, string> = {}) {
  expect(lesson.parameters.map(({ example }) => example)).toEqual(expect.arrayContaining(Object.keys(changes)));
  const plain = lesson.parameters.filter(({ secret }) => !secret);
  const values = plain.map(({ name, example = '' }) => [name, changes[example] ?? example]);
  const secretNames = lesson.parameters.filter(({ secret }) => secret).map(({ name }) => [name, name]);
  const task = {
    use: { arguments: Object.fromEntries(values), reused: {} },
    parameters: lesson.parameters,
    secretNames: Object.fromEntries(secretNames),
  } as RoutineTask;
  await pod.json('DELETE', '/control');
  let result: ActionResult | undefined;
  for (const [index, step] of lesson.steps.entries()) {
    result = await pod.act({ kind: 'step', step: fillStep(step, task), first: index === 0 });
    if (result.failure) break;
  }
  return result!;
}

/** One browser and one site for a test file. */
export function useClassroom(env?: Record<string, string>) {
  let path = '';
  const room = {
    pod: undefined as unknown as Pod,
    site: undefined as unknown as Site,
    vnc: undefined as unknown as VncClient,

    /** Serves the page under a path of its own and opens it. `/save` accepts whatever is sent to it. */
    async open(page: Route) {
      path = `/page-${randomUUID().replace(/[^a-f]/g, '')}`;
      room.site.requests.length = 0;
      room.site.route('/save', '<h1>Your details</h1>');
      room.change(page);
      await room.pod.request('DELETE', '/recording');
      await room.pod.open(room.site.url(path));
    },
    change: (page: Route) => room.site.route(path, page),
    evaluate: <Value>(code: string) => room.site.evaluate<Value>(path, code),
    pointOf: (...selectors: string[]) => room.site.pointOf(path, ...selectors),

    /** Opens the page, starts a recording and takes the controls. */
    async teach(page: Route) {
      await room.open(page);
      await room.pod.json('POST', '/recording');
      room.vnc = await room.pod.vnc();
    },
    /** Reading the recording waits for the click to arrive. */
    async click(...selectors: string[]) {
      await room.vnc.click(await room.pointOf(...selectors));
      await readRecording(room.pod);
    },
    enter: async (...selectors: string[]) => enterField(room.pod, room.vnc, await room.pointOf(...selectors)),

    /** Waits for the recording to be these steps. */
    async expectSteps(steps: string[]) {
      await expect.poll(async () => briefly(await readRecording(room.pod))).toEqual(steps);
    },

    /** Ends the recording once it has an effect of each of these types. */
    async learn(description: string, ...effects: string[]) {
      const demonstration = await vi.waitFor(async () => {
        const read = await readRecording(room.pod, description);
        expect(read.steps.flatMap(({ step }) => step.effects.map(({ type }) => type))).toEqual(
          expect.arrayContaining(effects),
        );
        return read;
      }, patience);
      await room.pod.json('DELETE', '/recording');
      return learnRoutine(demonstration);
    },
    replay: (lesson: Lesson, changes?: Record<string, string>) => replay(room.pod, lesson, changes),
    async expectReplay(lesson: Lesson, changes?: Record<string, string>) {
      expect((await room.replay(lesson, changes)).failure).toBeUndefined();
    },
    saved: () => room.site.requestsTo('/save').map(({ body }) => body),
  };
  beforeAll(async () => {
    [room.pod, room.site] = await Promise.all([startPod(env), startSite()]);
  });
  afterAll(() => Promise.all([room.pod.stop(), room.site.stop()]));
  return room;
}

/** For a fixture's own scripts. */
export const save = `<script>const save = (body) => fetch('/save', { method: 'POST', body })</script>`;
