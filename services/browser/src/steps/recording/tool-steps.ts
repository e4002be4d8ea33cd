import { randomUUID } from 'node:crypto';
import type { Action, Target } from '@watch-and-learn/contracts';
import { selectors } from 'playwright-core';
import { z } from 'zod';
import type { PageMessage } from '../../page/protocol.ts';
import type { ToolRequest } from '../../parts.ts';
import { locatorOf } from '../../tools/references.ts';
import type { Senses } from '../senses.ts';
import type { Held } from '../worlds/elements.ts';
import { placed } from '../worlds/layout.ts';
import { within } from '../../waiting.ts';
import type { World } from '../worlds/world.ts';
import type { Draft } from './step-log.ts';

/** The arguments of all tools that act. The tool itself refuses those that it cannot use. */
const Arguments = z
  .object({
    url: z.string(),
    target: z.string(),
    text: z.string(),
    key: z.string(),
    submit: z.boolean(),
    doubleClick: z.boolean(),
    values: z.array(z.string()),
    fileIds: z.array(z.string()),
    fields: z.array(z.object({ target: z.string(), type: z.string(), value: z.string() })),
    startTarget: z.string(),
    endTarget: z.string(),
    accept: z.boolean(),
    promptText: z.string(),
    action: z.string(),
    deltaX: z.number(),
    deltaY: z.number(),
  })
  .partial();
type Arguments = z.infer<typeof Arguments>;

export type Seen = Pick<Draft, 'action' | 'origin' | 'secret'> & { held?: Held };

interface Subject extends Held {
  target: Target;
  secret: boolean;
  checked: boolean | undefined;
}

async function subjectOf(held: Held | undefined, { layout }: Senses): Promise<Subject | undefined> {
  if (!held) return undefined;
  const { world, handle } = held;
  const [target, state, placement] = await Promise.all([
    world.call('describe', handle),
    world.call('stateOf', handle),
    layout.place(world),
  ]);
  return (
    target && state && { ...held, target: placed(target, placement), secret: state.secret, checked: state.checked }
  );
}

const pointer = 'wl-point';
const pointPatience = 5000;

function pointerEngine(): object {
  const queryAll = (element: Element, event: string): Element[] => {
    element.dispatchEvent(new Event(event, { bubbles: true, composed: true }));
    return [element];
  };
  return { queryAll, query: (element: Element, event: string) => queryAll(element, event)[0] };
}

/** Playwright's own `dispatchEvent` runs among the page's scripts, which can replace it. A selector need not. */
export function registerPointer(): Promise<void> {
  return selectors.register(pointer, pointerEngine, { contentScript: true });
}

/** A snapshot's reference means something only to Playwright, so it is asked to point at the element. */
async function pointAt(reference: string | undefined, senses: Senses): Promise<Subject | undefined> {
  const { tabs, worlds } = senses;
  if (reference === undefined || tabs.dialog()) return undefined;
  const event = randomUUID();
  const pointed = Promise.withResolvers<Held>();
  const hear = (world: World, message: PageMessage): void => {
    if (message.kind === 'pointed' && message.event === event) pointed.resolve({ world, handle: message.handle });
  };
  worlds.events.on('message', hear);
  try {
    const locator = locatorOf(tabs.current(), reference);
    const listening = Promise.all(worlds.of(tabs.current()).map((world) => world.call('awaitPoint', event)));
    const [count] = await Promise.all([within(pointPatience, locator.count()), within(500, listening)]);
    if (count !== 1) return undefined;
    await within(pointPatience, locator.locator(`${pointer}=${event}`).count());
    return await subjectOf(await within(pointPatience, pointed.promise), senses);
  } catch {
    // The tool says what is wrong with the reference.
    return undefined;
  } finally {
    worlds.events.off('message', hear);
  }
}

export async function focusedSubject(senses: Senses): Promise<Subject | undefined> {
  for (const world of senses.worlds.of(senses.tabs.current())) {
    const handle = await world.call('focused');
    if (handle !== undefined) return subjectOf({ world, handle }, senses);
  }
  return undefined;
}

function typing(subject: Subject, value: string): Seen {
  const { target, secret, world } = subject;
  return { action: { type: 'type', target, value }, secret, origin: world.origin, held: subject };
}

function selecting(subject: Subject, values: string[]): Seen {
  return { action: { type: 'select', target: subject.target, values }, held: subject };
}

function clicking({ target, checked }: Subject, twice: boolean | undefined): Action {
  if (checked === undefined || twice) return { type: 'click', target, count: twice ? 2 : undefined };
  return { type: 'check', target, checked: target.role === 'radio' || !checked };
}

async function filling(fields: NonNullable<Arguments['fields']>, senses: Senses): Promise<Seen[]> {
  const seen: Seen[] = [];
  for (const { target, type, value } of fields) {
    const subject = await pointAt(target, senses);
    if (!subject) continue;
    if (type === 'checkbox' || type === 'radio') {
      seen.push({ action: { type: 'check', target: subject.target, checked: value === 'true' } });
    } else {
      seen.push(type === 'combobox' ? selecting(subject, [value]) : typing(subject, value));
    }
  }
  return seen;
}

function scrolling({ deltaX = 0, deltaY = 0 }: Arguments): Action {
  const [across, down] = [deltaX < 0 ? 'left' : 'right', deltaY < 0 ? 'up' : 'down'] as const;
  const distance = Math.max(Math.abs(deltaX), Math.abs(deltaY));
  const amount = distance < 400 ? 'little' : distance < 2000 ? 'page' : 'all';
  return { type: 'scroll', direction: Math.abs(deltaX) > Math.abs(deltaY) ? across : down, amount };
}

/** The steps that a tool call stands for, described before it changes the page. Tabs are followed by the recorder. */
export async function stepsOf({ name, ...request }: ToolRequest, senses: Senses): Promise<Seen[]> {
  const given = Arguments.safeParse(request.arguments).data ?? {};
  const tool = name.replace(/^browser_/, '');
  const subject = tool === 'snapshot' ? undefined : await pointAt(given.target ?? given.startTarget, senses);
  const only = (action: Action | undefined, held = subject): Seen[] => (action ? [{ action, held }] : []);
  switch (tool) {
    case 'navigate':
    case 'tabs':
      return only(
        given.url ? { type: 'navigate', url: URL.canParse(given.url) ? given.url : `https://${given.url}` } : undefined,
      );
    case 'navigate_back':
      return only({ type: 'history', move: 'back' });
    case 'click':
      return only(subject && clicking(subject, given.doubleClick));
    case 'upload_file': {
      const files = (given.fileIds ?? []).map((id) => ({ id, name: senses.files.uploads.get(id)?.name ?? id }));
      return only(subject && { type: 'upload', target: subject.target, files });
    }
    case 'hover':
      return only(subject && { type: 'hover', target: subject.target });
    case 'type': {
      const enter = subject && given.submit ? only({ type: 'press', key: 'Enter', target: subject.target }) : [];
      return subject ? [typing(subject, given.text ?? ''), ...enter] : [];
    }
    case 'fill_form':
      return filling(given.fields ?? [], senses);
    case 'select_option':
      return subject ? [selecting(subject, given.values ?? [])] : [];
    case 'press_key': {
      const focused = await focusedSubject(senses);
      return only({ type: 'press', key: given.key ?? '', target: focused?.target }, focused);
    }
    case 'drag': {
      const end = await pointAt(given.endTarget, senses);
      return only(subject && end && { type: 'drag', target: subject.target, destination: end.target });
    }
    case 'handle_dialog':
      return only({
        type: 'dialog',
        accept: given.accept ?? true,
        message: senses.tabs.dialog()?.message,
        value: given.promptText,
      });
    case 'mouse_wheel':
      return only(scrolling(given));
    default:
      return [];
  }
}
