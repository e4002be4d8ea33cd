import type { Action, Failure } from '@watch-and-learn/contracts';
import type { Performed, ToolRequest } from '../../parts.ts';
import { within } from '../../waiting.ts';
import { copyRefusal } from '../secrets/copying.ts';
import type { Senses } from '../senses.ts';
import { nameOfHeld } from '../worlds/elements.ts';
import type { Recorder } from './recorder.ts';
import { type Seen, stepsOf } from './tool-steps.ts';

/** What has been judged harmless, or agreed to, must be what is done. */
function changeRefusal({ handles, arguments: given }: ToolRequest, seen: Seen[]): Failure | undefined {
  if (!handles) return undefined;
  const now = seen.flatMap(({ held }) => (held ? nameOfHeld(held) : []));
  const unseen = now.length === 0 && typeof (given.target ?? given.startTarget) === 'string';
  if (!unseen && now.join() === handles.join()) return undefined;
  return { code: 'stale_reference', message: 'That element is no longer on the page, or the focus has moved.' };
}

/** A tool may name an option by its value, where a step names it by its label. */
async function withLabels({ action, held }: Seen): Promise<Action> {
  const state = action.type === 'select' && held && (await within(500, held.world.call('stateOf', held.handle)));
  return state && state.selected ? { ...action, values: state.selected } : action;
}

export async function witness(
  request: ToolRequest,
  call: () => Promise<Performed>,
  senses: Senses,
  recorder: Recorder,
): Promise<Performed> {
  const { tabs, worlds, pictures, vault } = senses;
  const tab = tabs.current();
  await worlds.ready(tab);
  const frame = pictures.at(Date.now()).catch(() => undefined);
  const seen = await stepsOf(request, senses);
  for (const { action, secret } of seen) if (secret && action.type === 'type') vault.know(action.value);
  const failure =
    changeRefusal(request, seen) ??
    (await copyRefusal(
      seen.map(({ action }) => action),
      senses,
    ));
  if (failure) return { acted: false, failure, frame: await frame };
  await frame;
  const began = Date.now();
  const result = await recorder.asAgent(call);
  const opensTab = request.name.endsWith('tabs');
  const time = opensTab ? Date.now() : began;
  // A tool takes a while to get to its click, and what follows is timed from that.
  const actedAt = seen.length === 1 && !opensTab ? Math.max(time, senses.journal.promptedAt()) : time;
  const drafts = await Promise.all(seen.map(async (each) => ({ ...each, action: await withLabels(each) })));
  for (const { action, origin, secret } of result.failure ? [] : drafts) {
    recorder.record({
      action,
      origin,
      secret,
      frame,
      time: actedAt,
      since: time,
      tab: opensTab ? tabs.current() : tab,
      by: 'agent',
    });
  }
  const [first] = drafts;
  return { ...result, action: first && vault.withoutSecret(first), frame: await frame };
}
